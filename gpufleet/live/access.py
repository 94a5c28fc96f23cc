"""Finds the stack's own cluster, and never whichever one kubectl happens to point at."""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from gpufleet.merging import Json
from gpufleet.plan.model import Plan
from gpufleet.problems import FailedError
from gpufleet.spec.fields import is_opaque

UP_FIRST = "Run pulumi up first, or pass --kubeconfig."


@dataclass(frozen=True)
class Stack:
    """What is known of a stack besides its plan."""

    # The name and the flags that lead another gpufleet command to the same cluster.
    name: str = "STACK"
    flags: tuple[str, ...] = ()
    # The pools that its last update exported. None where its state was not read.
    deployed_pools: frozenset[str] | None = None

    def command(self, verb: str, *words: str) -> str:
        return shlex.join(["gpufleet", verb, self.name, *words, *self.flags])


def needs_outputs(plan: Plan) -> bool:
    """Whether only the stack's outputs hold its kubeconfig."""
    return plan.platform.creates_nodes or is_opaque(plan.spec.cluster.kubeconfig)


def written_kubeconfig(plan: Plan) -> str | None:
    """Returns a path or the contents, or None where the stack names only a context."""
    given, project = plan.spec.cluster.kubeconfig, plan.config.project_dir
    # Pulumi resolves a relative path from the project.
    beside = project / given if given and project else None
    return str(beside) if beside and os.path.isfile(beside) else given


def stack_outputs(stack: str, project_dir: Path | None) -> Json:
    """Returns the outputs of the stack's last update, secrets included."""
    if not shutil.which("pulumi"):
        raise FailedError("Reading the stack's outputs needs pulumi. Or pass --kubeconfig.")
    command = ["pulumi", "stack", "output", "--json", "--show-secrets", "--stack", stack]
    result = subprocess.run(
        [*command, "--non-interactive"], cwd=project_dir, capture_output=True, text=True
    )
    if result.returncode:
        raise FailedError(
            f"Cannot read the outputs of {stack}: {result.stderr.strip()}\n{UP_FIRST}"
        )
    outputs: Json = json.loads(result.stdout)
    return outputs
