"""Runs the commands that gpufleet prints, against a sandbox."""

import re
import subprocess

from gpufleet.sandbox.tools import program


def follow(sandbox, advice):
    """Runs the advice in a shell, from its first kubectl or helm on."""
    command = re.search(r"\b(kubectl|helm) .*", advice)[0]
    folders = ":".join(str(program(name).parent) for name in ("kubectl", "helm"))
    environment = sandbox.engine.environment | {"PATH": folders}
    done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
