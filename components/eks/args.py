"""The arguments of the EKS components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pulumi import Input

from gpufleet.components.common import ClusterArgs, GpuPoolArgs, Ids

if TYPE_CHECKING:
    from .cluster import EksCluster


@dataclass(frozen=True, kw_only=True)
class EksClusterArgs(ClusterArgs):
    """An EKS cluster. Its region is the AWS provider's."""

    node_identity: Input[str] | None = None
    """The ARN of the nodes' role. Default: a new one with the least that nodes need."""


@dataclass(frozen=True, kw_only=True)
class EksGpuPoolArgs(GpuPoolArgs):
    """A managed node group of GPU machines."""

    cluster: "Input[str] | EksCluster"
    """The cluster's name, or its component."""
    machine: str | Sequence[str]
    """The instance type, or a list of like ones with the preferred one first."""
    subnets: Ids | None = None
    """Subnet IDs. Default: one of the cluster's in each zone."""
    node_image: str | None = None
    """Pins the AMI to a release."""
    node_identity: Input[str] | None = None
    """With a cluster's name: the ARN of the nodes' role. Default: a new one for this pool."""
