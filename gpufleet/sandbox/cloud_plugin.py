"""A Pulumi provider plugin that stands in for all three clouds."""

import json
import sys
from functools import cached_property
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import provider_pb2

from gpufleet.live.kube import Api
from gpufleet.merging import Json, dig
from gpufleet.sandbox import nodes
from gpufleet.sandbox.plugin import Plugin, identity, struct
from gpufleet.testing.cloud import StandInCloud


class CloudPlugin(Plugin):
    def __init__(self, folder: str, version: str) -> None:
        super().__init__(folder, version)
        account = json.loads((self._folder / "account.json").read_text())
        self._cloud, self._claims = StandInCloud(**account["cloud"]), account["claims"]

    @cached_property
    def _api(self) -> Api:
        return Api(str(self._folder / "kubeconfig"))

    def Invoke(self, request: Any, context: Any) -> Any:
        answer = self._cloud.look_up(request.tok, MessageToDict(request.args))
        result: Any = {"return": struct(answer)}
        return provider_pb2.InvokeResponse(**result)

    def Diff(self, request: Any, context: Any) -> Any:
        """No opinion, so the engine compares inputs, and only the program's options replace."""
        return provider_pb2.DiffResponse()

    def Create(self, request: Any, context: Any) -> Any:
        if request.preview:
            return provider_pb2.CreateResponse(properties=request.properties)
        id_, outputs = self._cloud.create(*identity(request.urn), MessageToDict(request.properties))
        self._realise(request.urn, id_, outputs)
        return provider_pb2.CreateResponse(id=id_, properties=struct(outputs))

    def Read(self, request: Any, context: Any) -> Any:
        return provider_pb2.ReadResponse(
            id=request.id, properties=request.properties, inputs=request.inputs
        )

    def Update(self, request: Any, context: Any) -> Any:
        _, outputs = self._cloud.create(*identity(request.urn), MessageToDict(request.news))
        if "latestVersion" in outputs:
            outputs["latestVersion"] = MessageToDict(request.olds)["latestVersion"] + 1
        if not request.preview:
            self._realise(request.urn, request.id, outputs)
        return provider_pb2.UpdateResponse(properties=struct(outputs))

    def Delete(self, request: Any, context: Any) -> Any:
        if group := self._group(request.urn, MessageToDict(request.properties)):
            nodes.remove(self._api, group.name)
        return Empty()

    def _realise(self, urn: str, id_: str, outputs: Json) -> None:
        if identity(urn)[0].endswith(":LaunchTemplate"):
            (self._folder / f"template-{id_}.json").write_text(json.dumps(outputs))
        elif group := self._group(urn, outputs):
            nodes.register(self._api, group)

    def _group(self, urn: str, state: Json) -> nodes.Group | None:
        template = self._folder / f"template-{dig(state, 'launchTemplate', 'id')}.json"
        launch = json.loads(template.read_text()) if template.exists() else {}
        return nodes.group_of(identity(urn)[0], state, launch, self._claims)


if __name__ == "__main__":
    CloudPlugin(*sys.argv[1:]).serve()
