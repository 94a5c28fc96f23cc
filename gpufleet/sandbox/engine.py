"""The Pulumi engine, cut off from the user's state, plugins and credentials."""

import json
import os
import re
import shlex
import sys
from importlib import metadata
from pathlib import Path

from gpufleet.clouds import provider_keys
from gpufleet.merging import Json
from gpufleet.problems import FailedError
from gpufleet.progress import say, step
from gpufleet.sandbox.control_plane import ControlPlane, python_path
from gpufleet.sandbox.processes import kill_all, run, started
from gpufleet.sandbox.tools import KUBERNETES_PROVIDER, program
from gpufleet.spec.config import StackConfig

CLOUD_PACKAGES = ("azure-native", "gcp", "aws")
LOGIN_HELPERS = ("kubelogin", "gke-gcloud-auth-plugin", "aws")
# A warning for each plugin on PATH, where we put them, and advice that would hit the real stack.
_MISLEADING = ("using pulumi-", "pulumi stack rm")
# The bar shows that work goes on.
_BUSY = re.compile(r"^@ \w+ing\.|ing( replacement| original)? \(\d+s\) *$")
_FINISHED = re.compile(r" (created|updated|deleted|replaced) \(\d")
# In the environment of the engine and all that it starts, so that they can be found again.
_MARK = "GPUFLEET_SANDBOX_ENGINE"
PROGRAM = """\
from pathlib import Path

from gpufleet.testing.render import run_project

run_project({project})
"""


class PulumiError(FailedError):
    def __init__(self, verb: str, output: str, shown: bool) -> None:
        super().__init__(f"pulumi {verb} failed" + ("; see above." if shown else f":\n{output}"))
        self.output = output


class Engine:
    def __init__(self, folder: Path, stack: str) -> None:
        self._folder, self._stack = folder, stack
        self.project = folder / "project"

    def install(self, token: str, provider: Path | None) -> None:
        """Puts the stand-ins on the engine's PATH, where they win over any real plugin.

        `provider` is the real Kubernetes provider. Without it, that too is a stand-in.
        """
        programs = self._folder / "bin"
        for folder in (programs, self.project, self._folder / "state", self._folder / "home"):
            folder.mkdir(exist_ok=True)
        credential = {
            "apiVersion": "client.authentication.k8s.io/v1beta1",
            "kind": "ExecCredential",
            "status": {"token": token},
        }
        commands = {name: ["echo", json.dumps(credential)] for name in LOGIN_HELPERS}
        plugins = dict.fromkeys(CLOUD_PACKAGES, "cloud_plugin") | {
            "kubernetes": "kubernetes_plugin"
        }
        for package, module in plugins.items():
            version = next(
                (found.version for found in metadata.distributions(name=f"pulumi-{package}")),
                "0.0.0",
            )
            plugin = [sys.executable, "-m", f"gpufleet.sandbox.{module}", str(self._folder)]
            commands[f"pulumi-resource-{package}"] = [*plugin, version]
        commands |= {name: [str(program(name))] for name in ("helm", "kubectl")}
        if provider:
            commands[KUBERNETES_PROVIDER] = [str(provider)]
        for name, command in commands.items():
            # Only a real program gets the caller's arguments.
            line = shlex.join(command) + (' "$@"' if len(command) == 1 else "")
            (programs / name).write_text(f"#!/bin/sh\nexec {line}\n")
            (programs / name).chmod(0o700)

    def kill(self) -> None:
        """Kills the engine and plugins that a killed caller has left running."""
        mark = os.fsencode(f"{_MARK}={self._folder}")
        kill_all(lambda pid: mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"))

    def write_project(self, config: StackConfig, replaced: dict[str, Json]) -> None:
        """A copy of the stack, with `replaced` keys and without the providers' credentials."""
        settings: Json = {
            key: value
            for key, value in config.values.items()
            if key.partition(":")[0] not in (*CLOUD_PACKAGES, "kubernetes")
            or key in provider_keys()
        }
        settings |= {key: json.dumps(value) for key, value in replaced.items()}
        source = f"Path({str(config.project_dir)!r})" if config.project_dir else "None"
        files = {
            "Pulumi.yaml": json.dumps({"name": config.project, "runtime": "python"}),
            "__main__.py": PROGRAM.format(project=source),
        }
        for name, text in files.items():
            (self.project / name).write_text(text)

        stack_file = self.project / f"Pulumi.{self._stack}.yaml"
        if not stack_file.exists():
            self.run("stack", "init", "--secrets-provider", "passphrase")
        salt = next(
            line for line in stack_file.read_text().splitlines() if "encryptionsalt" in line
        )
        stack_file.write_text(f"{salt}\nconfig: {json.dumps(settings, ensure_ascii=False)}\n")

    @property
    def environment(self) -> dict[str, str]:
        """Built from nothing, so that no credential of the user's gets in.

        Pulumi's Automation API would merge the user's environment into it.
        """
        folder = self._folder
        path = [folder / "bin", program("pulumi").resolve().parent, os.defpath]
        # The API server is no proxy, so whatever tries to leave this machine fails at once.
        dead_end = ControlPlane(folder).access()["server"].replace("https:", "http:")
        return {
            **dict.fromkeys(("http_proxy", "https_proxy"), dead_end),
            _MARK: str(folder),
            "no_proxy": "127.0.0.1,localhost",
            "PATH": os.pathsep.join(map(str, path)),
            "HOME": str(folder / "home"),
            "USER": "sandbox",
            "KUBECONFIG": str(folder / "kubeconfig"),
            "PYTHONPATH": python_path(),
            "PULUMI_PYTHON_CMD": sys.executable,
            "PULUMI_HOME": str(folder / "home" / ".pulumi"),
            "PULUMI_BACKEND_URL": f"file://{folder / 'state'}",
            "PULUMI_CONFIG_PASSPHRASE": "",
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def command(self, *words: str) -> list[str | Path]:
        return [program("pulumi"), *words, "--stack", self._stack, "--non-interactive"]

    def run(self, *words: str) -> str:
        return run(self.command(*words), self.environment, self.project)

    def stream(self, *words: str, show: bool) -> str:
        lines, finished = [], 0
        with (
            step(f"Running pulumi {words[0]}") as update,
            started(self.command(*words), self.environment, self.project) as process,
        ):
            for line in process.stdout or ():
                lines.append(line)
                finished += bool(_FINISHED.search(line))
                update(f"{finished} resources done")
                is_hidden = _BUSY.search(line) or any(part in line for part in _MISLEADING)
                if show and not is_hidden:
                    say(line.rstrip().expandtabs())
            if process.wait():
                raise PulumiError(words[0], "".join(lines), show)
        return "".join(lines)
