"""What runs in the cluster."""

from .agent import GpuAgent
from .args import ExistingPoolArgs, GpuAgentArgs, GpuOperatorArgs, GpuSoftwareArgs
from .connection import connect
from .operator import GpuOperator
from .software import GpuSoftware

__all__ = [
    "ExistingPoolArgs",
    "GpuAgent",
    "GpuAgentArgs",
    "GpuOperator",
    "GpuOperatorArgs",
    "GpuSoftware",
    "GpuSoftwareArgs",
    "connect",
]
