"""What every cloud and layer shares."""

from .base import (
    Cluster,
    Component,
    Pool,
    Refusal,
    check,
    is_not_found,
    known_after,
    report,
    with_deployer,
)
from .kubeconfig import exec_kubeconfig, kubernetes_provider
from .preflight import preflight
from .sending import LateValues, check_overrides, filled_in, in_python, send

__all__ = [
    "Cluster",
    "Component",
    "LateValues",
    "Pool",
    "Refusal",
    "check",
    "check_overrides",
    "exec_kubeconfig",
    "filled_in",
    "in_python",
    "is_not_found",
    "known_after",
    "kubernetes_provider",
    "preflight",
    "report",
    "send",
    "with_deployer",
]
