"""GPU node pools and their software, declared once. The Pulumi side is `gpufleet.stacks`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Plan",
    "PoolPlan",
    "RefusedError",
    "job_manifests",
    "load_plan",
    "make_plan",
    "pod_template",
    "workload_manifests",
]
_MODULES = {
    **dict.fromkeys(("load_plan", "make_plan"), "api"),
    **dict.fromkeys(("Plan", "PoolPlan"), "plan.model"),
    **dict.fromkeys(("pod_template", "workload_manifests"), "workloads.pod"),
    "job_manifests": "workloads.job",
    "RefusedError": "problems",
}

if TYPE_CHECKING:
    from gpufleet.api import load_plan, make_plan
    from gpufleet.plan.model import Plan, PoolPlan
    from gpufleet.problems import RefusedError
    from gpufleet.workloads.job import job_manifests
    from gpufleet.workloads.pod import pod_template, workload_manifests
else:
    # On first use, so that the command can prepare the interpreter before anything heavy loads.
    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'gpufleet' has no attribute {name!r}")
        return getattr(import_module(f"gpufleet.{_MODULES[name]}"), name)
