"""A Pulumi provider plugin that stands in for all three clouds."""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from gpufleet.live.kube import Api
from gpufleet.merging import Json, dig
from gpufleet.sandbox import nodes
from gpufleet.testing.cloud import StandInCloud


def _struct(values: Json) -> Struct:
    return ParseDict(values, Struct())


def _identity(urn: str) -> tuple[str, str]:
    _, _, qualified_type, name = urn.split("::", 3)
    return qualified_type.rpartition("$")[2], name


class CloudPlugin(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, folder: Path, version: str) -> None:
        self._folder, self._version = folder, version
        account = json.loads((folder / "account.json").read_text())
        self._cloud, self._claims = StandInCloud(**account["cloud"]), account["claims"]

    @cached_property
    def _api(self) -> Api:
        return Api(str(self._folder / "kubeconfig"))

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=self._version)

    def Configure(self, request: Any, context: Any) -> Any:
        return provider_pb2.ConfigureResponse(supportsPreview=True)

    def Invoke(self, request: Any, context: Any) -> Any:
        answer = self._cloud.look_up(request.tok, MessageToDict(request.args))
        result: Any = {"return": _struct(answer)}
        return provider_pb2.InvokeResponse(**result)

    def Check(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def Diff(self, request: Any, context: Any) -> Any:
        """No opinion, so the engine compares inputs, and only the program's options replace."""
        return provider_pb2.DiffResponse()

    def Create(self, request: Any, context: Any) -> Any:
        if request.preview:
            return provider_pb2.CreateResponse(properties=request.properties)
        id_, outputs = self._cloud.create(
            *_identity(request.urn), MessageToDict(request.properties)
        )
        self._realise(request.urn, id_, outputs)
        return provider_pb2.CreateResponse(id=id_, properties=_struct(outputs))

    def Read(self, request: Any, context: Any) -> Any:
        return provider_pb2.ReadResponse(
            id=request.id, properties=request.properties, inputs=request.inputs
        )

    def Update(self, request: Any, context: Any) -> Any:
        _, outputs = self._cloud.create(*_identity(request.urn), MessageToDict(request.news))
        if "latestVersion" in outputs:
            outputs["latestVersion"] = MessageToDict(request.olds)["latestVersion"] + 1
        if not request.preview:
            self._realise(request.urn, request.id, outputs)
        return provider_pb2.UpdateResponse(properties=_struct(outputs))

    def Delete(self, request: Any, context: Any) -> Any:
        if group := self._group(request.urn, MessageToDict(request.properties)):
            nodes.remove(self._api, group.name)
        return Empty()

    def Cancel(self, request: Any, context: Any) -> Any:
        return Empty()

    def _realise(self, urn: str, id_: str, outputs: Json) -> None:
        if _identity(urn)[0].endswith(":LaunchTemplate"):
            (self._folder / f"template-{id_}.json").write_text(json.dumps(outputs))
        elif group := self._group(urn, outputs):
            nodes.register(self._api, group)

    def _group(self, urn: str, state: Json) -> nodes.Group | None:
        template = self._folder / f"template-{dig(state, 'launchTemplate', 'id')}.json"
        launch = json.loads(template.read_text()) if template.exists() else {}
        return nodes.group_of(_identity(urn)[0], state, launch, self._claims)


def serve(folder: Path, version: str) -> None:
    server = grpc.server(ThreadPoolExecutor(8))
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(CloudPlugin(folder, version), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)  # the engine reads it from here
    engine = os.getppid()
    while os.getppid() == engine:  # a killed engine cannot stop its plugins
        time.sleep(1)
    server.stop(0)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2])
