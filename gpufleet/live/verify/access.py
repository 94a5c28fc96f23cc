"""Finds the stack's own cluster, and never whichever one kubectl happens to point at."""

import os
import shutil
import subprocess

from gpufleet.plan.model import Plan
from gpufleet.problems import FailedError
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fields import is_opaque


def stack_kubeconfig(stack: str, config: StackConfig, plan: Plan) -> str | None:
    """A path or the contents. None where the stack names only a context of the default file."""
    given = plan.spec.cluster.kubeconfig
    if not plan.platform.creates_nodes and not is_opaque(given):
        # Pulumi resolves a relative path from the project.
        beside = config.project_dir / given if given and config.project_dir else None
        return str(beside) if beside and os.path.isfile(beside) else given
    if not shutil.which("pulumi"):
        raise FailedError("Reading the stack's kubeconfig needs pulumi. Or pass --kubeconfig.")
    command = ["pulumi", "stack", "output", "kubeconfig", "--show-secrets", "--stack", stack]
    result = subprocess.run(
        [*command, "--non-interactive"], cwd=config.project_dir, capture_output=True, text=True
    )
    if result.returncode:
        raise FailedError(
            f"Cannot read the kubeconfig of {stack}: {result.stderr.strip()}\n"
            "Run pulumi up first, or pass --kubeconfig."
        )
    return result.stdout.strip()
