"""What the sandbox's stand-ins for Pulumi provider plugins share."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import ParseDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from gpufleet.merging import Json


def struct(values: Json) -> Struct:
    return ParseDict(values, Struct())


def identity(urn: str) -> tuple[str, str]:
    """Returns a resource's type and name."""
    _, _, qualified_type, name = urn.split("::", 3)
    return qualified_type.rpartition("$")[2], name


class Plugin(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, folder: str, version: str) -> None:
        self._folder, self._version = Path(folder), version

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=self._version)

    def Configure(self, request: Any, context: Any) -> Any:
        return provider_pb2.ConfigureResponse(supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def Cancel(self, request: Any, context: Any) -> Any:
        return Empty()

    def serve(self) -> None:
        server = grpc.server(ThreadPoolExecutor(8))
        provider_pb2_grpc.add_ResourceProviderServicer_to_server(self, server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        print(port, flush=True)  # the engine reads it from here
        engine = os.getppid()
        while os.getppid() == engine:  # a killed engine cannot stop its plugins
            time.sleep(1)
        server.stop(0)
