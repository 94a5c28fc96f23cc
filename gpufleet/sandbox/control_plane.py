"""Starts and stops etcd, kube-apiserver, the controller manager and the scheduler, on loopback."""

import base64
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from gpufleet.live.kube import Api
from gpufleet.merging import Json
from gpufleet.problems import FailedError
from gpufleet.sandbox.processes import run, wait_until
from gpufleet.sandbox.tools import CONTROL_PLANE, program

LOOPBACK = "127.0.0.1"


class ControlPlane:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"
        self._supervisor: subprocess.Popen[bytes] | None = None

    def access(self) -> Json:
        """The server, its certificate and the token."""
        config = json.loads(self.kubeconfig.read_text())
        access: Json = config["clusters"][0]["cluster"] | config["users"][0]["user"]
        return access

    def _processes(self) -> list[int]:
        """By session and by command line, since the recorded ID may have been used again."""
        pid_file, found = self.folder / "supervisor.pid", []
        session = int(pid_file.read_text()) if pid_file.exists() else None
        for entry in Path("/proc").glob("[0-9]*") if session else ():
            with suppress(OSError):
                ours = os.getsid(int(entry.name)) == session
                if ours and bytes(self.folder) in (entry / "cmdline").read_bytes():
                    found.append(int(entry.name))
        return found

    def is_running(self) -> bool:
        return len(self._processes()) > len(CONTROL_PLANE)

    def start(self) -> None:
        etcd, peer, server = _free_ports(3)
        self._write_credentials(server)
        (self.folder / "control-plane.json").write_text(
            json.dumps(self._commands(etcd, peer, server))
        )
        log = self.folder / "supervisor.log"
        command = [sys.executable, "-m", "gpufleet.sandbox.supervisor", str(self.folder)]
        with log.open("w") as output:
            self._supervisor = supervisor = subprocess.Popen(
                [*command, str(os.getpid())],
                env=os.environ | {"PYTHONPATH": python_path()},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        (self.folder / "supervisor.pid").write_text(str(supervisor.pid))
        api = self.connect()

        def is_up() -> bool:
            if supervisor.poll() is not None:
                raise FailedError(f"The control plane did not start:\n{log.read_text()[-2500:]}")
            with suppress(FailedError):
                # The controller manager creates it, so this shows that both are up.
                return bool(api.get("/api/v1/namespaces/default/serviceaccounts/default"))
            return False

        wait_until(is_up, "the control plane", timeout=180)

    def connect(self) -> Api:
        """Only this sandbox's API server can answer: the certificate is made for it alone."""
        api = Api(str(self.kubeconfig))
        ours = base64.b64encode((self.folder / "server.crt").read_bytes()).decode()
        is_local = api.host.startswith(f"https://{LOOPBACK}:")
        if not is_local or self.access().get("certificate-authority-data") != ours:
            raise FailedError(f"{self.kubeconfig} does not lead to this sandbox's own API server.")
        return api

    def stop(self) -> None:
        for how, patience in ((signal.SIGTERM, 5), (signal.SIGKILL, 30)):
            # The supervisor first, which ends and reaps the others.
            for pid in self._processes():
                with suppress(ProcessLookupError):
                    if how == signal.SIGKILL or pid == os.getsid(pid):
                        os.kill(pid, how)
            with suppress(FailedError):
                wait_until(lambda: not self._processes(), "the sandbox to stop", patience)
        if self._supervisor:
            self._supervisor.wait()

    def _write_credentials(self, port: int) -> None:
        folder, token = self.folder, secrets.token_hex(24)
        certificate = ["req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "365"]
        certificate += ["-subj", "/CN=sandbox", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
        certificate += ["-addext", "keyUsage=digitalSignature,keyEncipherment,keyCertSign"]
        run(
            [program("openssl"), *certificate, "-keyout", "server.key", "-out", "server.crt"],
            cwd=folder,
        )
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        cluster = {
            "server": f"https://{LOOPBACK}:{port}",
            "certificate-authority-data": base64.b64encode(
                (folder / "server.crt").read_bytes()
            ).decode(),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "sandbox", "cluster": cluster}],
            "users": [{"name": "sandbox", "user": {"token": token}}],
            "contexts": [{"name": "sandbox", "context": {"cluster": "sandbox", "user": "sandbox"}}],
            "current-context": "sandbox",
        }
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(config))

    def _commands(self, etcd: int, peer: int, server: int) -> list[list[str]]:
        folder = self.folder
        client_url, peer_url = (f"http://{LOOPBACK}:{port}" for port in (etcd, peer))
        as_client = {
            "kubeconfig": self.kubeconfig,
            "secure-port": 0,
            "leader-elect": "false",
            "kube-api-qps": 200,
            "kube-api-burst": 400,
        }
        flags: list[Json] = [
            {
                "data-dir": folder / "etcd",
                "listen-client-urls": client_url,
                "advertise-client-urls": client_url,
                "listen-peer-urls": peer_url,
                "initial-advertise-peer-urls": peer_url,
                "initial-cluster": f"default={peer_url}",
            },
            {
                "etcd-servers": client_url,
                "bind-address": LOOPBACK,
                "advertise-address": LOOPBACK,
                "endpoint-reconciler-type": "none",
                "secure-port": server,
                "tls-cert-file": folder / "server.crt",
                "tls-private-key-file": folder / "server.key",
                "token-auth-file": folder / "tokens.csv",
                "authorization-mode": "RBAC",
                "service-account-issuer": "https://sandbox.invalid",
                "service-account-key-file": folder / "server.key",
                "service-account-signing-key-file": folder / "server.key",
                "service-cluster-ip-range": "10.96.0.0/16",
                "allow-privileged": "true",
                # No kubelet reports in, and these two would taint the Nodes for it.
                "disable-admission-plugins": "TaintNodesByCondition",
            },
            as_client | {"controllers": "*,-node-lifecycle-controller"},
            as_client,
        ]
        return [
            [str(program(name)), *(f"--{flag}={value}" for flag, value in settings.items())]
            for name, settings in zip(CONTROL_PLANE, flags, strict=True)
        ]


def python_path() -> str:
    """Lets a child process import this very copy of gpufleet, installed or not."""
    return str(Path(__file__).parents[2])


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]
