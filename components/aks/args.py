"""The arguments of the AKS components."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pulumi import Input

from gpufleet.components.common import ClusterArgs, GpuPoolArgs, Ids

if TYPE_CHECKING:
    from .cluster import AksCluster


@dataclass(frozen=True, kw_only=True)
class AksClusterArgs(ClusterArgs):
    """An AKS cluster."""

    resource_group: Input[str] | None = None
    """An existing resource group. Default: a new one. Required with `create=False`."""
    location: str | None = None
    """For a new cluster. Default: the provider's."""


@dataclass(frozen=True, kw_only=True)
class AksGpuPoolArgs(GpuPoolArgs):
    """An agent pool of GPU machines."""

    cluster: "Input[str] | AksCluster"
    """The cluster's name, or its component."""
    machine: str
    """The VM size."""
    resource_group: Input[str] | None = None
    """Required with a cluster's name: the group that the cluster is in."""
    subnets: Ids | None = None
    """One subnet's resource ID. Default: the cluster's."""
    node_image: Input[str] | None = None
    """Pins the node image to a node pool snapshot, by its resource ID."""
