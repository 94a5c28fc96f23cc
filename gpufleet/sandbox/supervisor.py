"""The sandbox's one background process: it owns the control plane and runs the stand-ins."""

import json
import os
import signal
import ssl
import subprocess
import sys
import time
import traceback
from contextlib import closing, suppress
from http.client import HTTPException, HTTPSConnection
from pathlib import Path

from gpufleet.live.kube import Api
from gpufleet.problems import FailedError
from gpufleet.sandbox import kubelet, operators
from gpufleet.sandbox.node_agents import NodeAgents
from gpufleet.sandbox.nodes import NODES

# Files in the sandbox's folder that steer it.
KEEP, NO_OPERATORS, PAUSED = "keep", "no-operators", "paused"
INTERVAL_SECONDS = 0.25


def _revision(api: Api, folder: Path) -> object:
    """Returns a value that changes with any write to the cluster, and with the steering files."""
    listing = api.request("GET", "/api/v1/namespaces?limit=1")
    steering = [(folder / name).exists() for name in (NO_OPERATORS, PAUSED)]
    return listing["metadata"]["resourceVersion"], steering


def _stand_in(api: Api, folder: Path) -> None:
    if (folder / PAUSED).exists():
        return
    nodes, pods = api.items(NODES), api.items("/api/v1/pods")
    kubelet.run_pods(api, nodes, pods)
    agents = NodeAgents(api, pods)
    for node in nodes:
        agents.visit(node)
    operators.release_applications(api)
    if not (folder / NO_OPERATORS).exists():
        operators.reconcile(api, nodes, pods)


def _is_ready(api: Api, folder: Path) -> bool:
    trust = ssl.create_default_context(cafile=folder / "server.crt")
    server = HTTPSConnection(api.host.removeprefix("https://"), timeout=10, context=trust)
    with closing(server), suppress(OSError, HTTPException):
        server.request("GET", "/readyz")
        return server.getresponse().status == 200
    return False


def supervise(folder: Path, parent: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    children: dict[str, subprocess.Popen[bytes]] = {}

    def start(*commands: list[str]) -> None:
        for command in commands:
            name = Path(command[0]).name
            with open(folder / f"{name}.log", "w") as log:
                children[name] = subprocess.Popen(command, stdout=log, stderr=log, env={})

    try:
        etcd, server, *clients = json.loads((folder / "control-plane.json").read_text())
        start(etcd, server)
        api, passes, handled = Api(str(folder / "kubeconfig")), 0, None
        # Until told to stay, it goes with whoever started it, even after a kill -9.
        while folder.exists() and (os.getppid() == parent or (folder / KEEP).exists()):
            time.sleep(INTERVAL_SECONDS)
            if dead := [name for name, child in children.items() if child.poll() is not None]:
                print((folder / f"{dead[0]}.log").read_text()[-2000:], f"{dead[0]} has stopped.")
                return
            if clients:
                # The controller manager gives up after 10 s, which a busy machine can exceed.
                if _is_ready(api, folder):
                    start(*clients)
                    clients = []
                continue
            try:
                if (revision := _revision(api, folder)) != handled:
                    _stand_in(api, folder)
                    handled = revision
                passes += 1
                (folder / "passes.new").write_text(str(passes))
                (folder / "passes.new").replace(folder / "passes")
            except FailedError as error:
                print(error, flush=True)  # an object went meanwhile
            except Exception:
                traceback.print_exc()  # an object that a user made, and we do not understand
    finally:
        for child in children.values():
            child.kill()
            child.wait()


if __name__ == "__main__":
    supervise(Path(sys.argv[1]), int(sys.argv[2]))
