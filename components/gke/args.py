"""The arguments of the GKE components."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pulumi import Input

from gpufleet.components.common import ClusterArgs, GpuPoolArgs

if TYPE_CHECKING:
    from .cluster import GkeCluster


@dataclass(frozen=True, kw_only=True)
class GkeClusterArgs(ClusterArgs):
    """A GKE cluster. Its project is the Google provider's."""

    location: str | None = None
    """A region or a zone. Default: the provider's."""
    node_identity: Input[str] | None = None
    """The email of the nodes' service account. Default: a new one with the least that they need."""


@dataclass(frozen=True, kw_only=True)
class GkeGpuPoolArgs(GpuPoolArgs):
    """A node pool of GPU machines."""

    cluster: "Input[str] | GkeCluster"
    """The cluster's name, or its component. Several TCPXO pools need the same component."""
    machine: str
    """The machine type."""
    location: str | None = None
    """With a cluster's name: its region or zone. Default: the provider's."""
    node_identity: Input[str] | None = None
    """With a cluster's name: the nodes' service account. Default: a new one for this pool."""
