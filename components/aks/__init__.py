"""Azure Kubernetes Service."""

from .args import AksClusterArgs, AksGpuPoolArgs
from .cluster import AksCluster
from .pool import AksGpuPool

__all__ = ["AksCluster", "AksClusterArgs", "AksGpuPool", "AksGpuPoolArgs"]
