"""Stands in for the Kubernetes provider, with the real kubectl and helm.

It serves only where the real provider is neither cached nor downloadable. It waits for a Helm
release and for a deletion, and for nothing else.
"""

import json
import subprocess
import sys
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import provider_pb2

from gpufleet.merging import Json, dig, digest, merge
from gpufleet.sandbox.plugin import Plugin, identity, struct

RELEASE = "kubernetes:helm.sh/v3:Release"
NEEDS_THE_REAL_ONE = "This needs the real Kubernetes provider. Run: gpufleet sandbox install"


def _tool(context: Any, *command: str, document: Json | None = None) -> str:
    done = subprocess.run(command, input=json.dumps(document), capture_output=True, text=True)
    if done.returncode:
        context.abort(grpc.StatusCode.UNKNOWN, done.stderr[-4000:])
    return done.stdout


def _plain(values: Any) -> Json:
    """Converts the engine's values, in which every number is a float."""
    text = json.dumps(MessageToDict(values))
    whole: Json = json.loads(
        text, parse_float=lambda n: int(n[:-2]) if n[-2:] == ".0" else float(n)
    )
    return whole


def _id(inputs: Json) -> str:
    """Returns NAMESPACE/NAME, or NAME alone, for an object or a release."""
    place = inputs.get("metadata", inputs)
    return "/".join(filter(None, (place.get("namespace"), place["name"])))


def _helm_flags(release: Json) -> list[str]:
    return [f"--namespace={release.get('namespace', 'default')}", "--", release["name"]]


class KubernetesPlugin(Plugin):
    def Check(self, request: Any, context: Any) -> Any:
        """Names what has no name."""
        kind, name = identity(request.urn)
        named: Json = {"name": f"{name}-{digest(request.urn)[:8]}"}
        inputs = merge(named if kind == RELEASE else {"metadata": named}, _plain(request.news))
        return provider_pb2.CheckResponse(inputs=struct(inputs))

    def Diff(self, request: Any, context: Any) -> Any:
        """A new name replaces. For the rest the engine compares the inputs."""
        if _id(_plain(request.news)) == request.id:
            return provider_pb2.DiffResponse()
        some = provider_pb2.DiffResponse.DIFF_SOME
        return provider_pb2.DiffResponse(changes=some, replaces=["metadata"])

    def Create(self, request: Any, context: Any) -> Any:
        inputs = _plain(request.properties)
        if request.preview:
            return provider_pb2.CreateResponse(properties=request.properties)
        self._apply(request.urn, inputs, context)
        return provider_pb2.CreateResponse(id=_id(inputs), properties=request.properties)

    def Update(self, request: Any, context: Any) -> Any:
        if not request.preview:
            self._apply(request.urn, _plain(request.news), context)
        return provider_pb2.UpdateResponse(properties=request.news)

    def Read(self, request: Any, context: Any) -> Any:
        """Reads an object of someone else's. A refresh of our own is not supported."""
        if request.inputs:
            context.abort(grpc.StatusCode.UNKNOWN, NEEDS_THE_REAL_ONE)
        _, api, kind = identity(request.urn)[0].split(":")
        group, _, version = api.partition("/")
        namespace, _, name = request.id.rpartition("/")
        resource = kind if group == "core" else f"{kind}.{version}.{group}"
        found = _tool(context, "kubectl", "get", "-ojson", f"-n={namespace}", "--", resource, name)
        return provider_pb2.ReadResponse(id=request.id, properties=struct(json.loads(found)))

    def Delete(self, request: Any, context: Any) -> Any:
        kind, old = identity(request.urn)[0], _plain(request.properties)
        if kind == RELEASE:
            _tool(context, "helm", "uninstall", "--wait", "--ignore-not-found", *_helm_flags(old))
        elif kind.endswith("Patch"):
            # Applying no field gives up those that the patch had set.
            place = {key: dig(old, "metadata", key) for key in ("name", "namespace")}
            bare = {"apiVersion": old["apiVersion"], "kind": old["kind"], "metadata": place}
            self._apply(request.urn, bare, context)
        else:
            _tool(context, "kubectl", "delete", "--ignore-not-found", "-f-", document=old)
        return Empty()

    def Construct(self, request: Any, context: Any) -> Any:
        context.abort(grpc.StatusCode.UNKNOWN, NEEDS_THE_REAL_ONE)

    Invoke = Construct

    def _apply(self, urn: str, inputs: Json, context: Any) -> None:
        if identity(urn)[0] != RELEASE:
            flags = ("--server-side", "--force-conflicts", f"--field-manager={digest(urn)}")
            _tool(context, "kubectl", "apply", *flags, "-f-", document=inputs)
            return
        if "valueYamlFiles" in inputs:
            context.abort(grpc.StatusCode.UNKNOWN, NEEDS_THE_REAL_ONE)
        command = ["helm", "upgrade", "--install", "--wait", "--values=-"]
        command += [f"--create-namespace={bool(inputs.get('createNamespace'))}"]
        command += [*_helm_flags(inputs), inputs["chart"]]
        _tool(context, *command, document=inputs.get("values", {}))


if __name__ == "__main__":
    KubernetesPlugin(*sys.argv[1:]).serve()
