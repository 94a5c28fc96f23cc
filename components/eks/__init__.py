"""Amazon Elastic Kubernetes Service."""

from .args import EksClusterArgs, EksGpuPoolArgs
from .cluster import EksCluster
from .identity import EksAutoscalerIdentity
from .pool import EksGpuPool

__all__ = ["EksAutoscalerIdentity", "EksCluster", "EksClusterArgs", "EksGpuPool", "EksGpuPoolArgs"]
