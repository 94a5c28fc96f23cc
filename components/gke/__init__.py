"""Google Kubernetes Engine."""

from .args import GkeClusterArgs, GkeGpuPoolArgs
from .cluster import GkeCluster
from .networks import TcpxoNetworks
from .pool import GkeGpuPool

__all__ = ["GkeCluster", "GkeClusterArgs", "GkeGpuPool", "GkeGpuPoolArgs", "TcpxoNetworks"]
