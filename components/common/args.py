"""The arguments that are the same on every cloud. None means that a key is absent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pulumi import Input

from gpufleet.spec.fleet import Preflight
from gpufleet.spec.pool import CapacityType, DriverSource, FabricType, Os, SharingMode

from .settings import (
    CapacityDict,
    DriverDict,
    FabricDict,
    GpuDict,
    Ids,
    MigDict,
    NetworkDict,
    NodesDict,
    OverridesDict,
    SharingDict,
    SystemPoolDict,
    Tags,
    TaintDict,
)


@dataclass(frozen=True, kw_only=True)
class ClusterArgs:
    """A cluster on any cloud."""

    name: Input[str] | None = None
    """Default: `STACK-COMPONENT`, or `STACK` for a component named `gpufleet`. It may be an Output
    only with `create=False`."""
    create: bool | None = None
    """`False` looks up a cluster that you own."""
    version: str | None = None
    """The Kubernetes version. Default: the cloud's choice at creation."""
    network: Input[str] | NetworkDict | None = None
    """An existing network for a new cluster. Default: a new one."""
    api_allow_list: Ids | None = None
    """The address ranges that may reach the API server. Include whoever runs Pulumi."""
    private: bool | None = None
    """No public API endpoint."""
    admins: Sequence[Input[str]] | None = None
    """Entra object IDs, Google accounts, or IAM role and user ARNs."""
    system_pool: str | SystemPoolDict | None = None
    """The CPU pool, or only its machine."""
    protect: bool | None = None
    """Pulumi refuses to delete or replace the cluster. Default: on."""
    overrides: Mapping[str, Any] | None = None
    """Provider inputs, merged over ours. Any value but a map may be an Output."""
    tags: Tags | None = None
    """Cloud tags, for the cluster and its pools."""
    preflight: Preflight | None = None
    """Checks quota, zones, reservations and versions before an update. Default: `on`."""


@dataclass(frozen=True, kw_only=True)
class NodesArgs:
    """What any pool says about its nodes, whoever creates them."""

    gpu: str | GpuDict | None = None
    """The GPU model and count, where the machine does not tell."""
    nodes: int | NodesDict | None = None
    """The total across zones: a fixed size, or the autoscaler's bounds. Default: 1."""
    taints: Sequence[str | TaintDict] | None = None
    """Each `key=value:Effect`, `key:Effect` or a map."""
    labels: Mapping[str, str] | None = None
    """Node labels."""
    driver: DriverSource | DriverDict | None = None
    """Who installs the NVIDIA driver."""
    fabric: FabricType | FabricDict | None = None
    """The fast network between nodes."""
    sharing: SharingMode | SharingDict | None = None
    """Several pods per GPU."""
    mig: str | MigDict | None = None
    """Splits each GPU into isolated instances."""
    group: str | None = None
    """A workload for this group runs on any of its pools."""
    priority: int | None = None
    """Within a group, the pool with the higher number grows first."""
    price_per_hour: float | None = None
    """What a node costs you in US dollars, in place of the list price."""
    overrides: OverridesDict | None = None
    """Settings without a key, merged over ours."""


@dataclass(frozen=True, kw_only=True)
class GpuPoolArgs(NodesArgs):
    """A pool that gpufleet creates, on any cloud."""

    name: str | None = None
    """The pool's name. Default: the component's."""
    zones: Sequence[str] | None = None
    """Where the nodes go."""
    capacity: CapacityType | CapacityDict | None = None
    """How the nodes are bought."""
    os: Os | None = None
    """The operating system. It follows from the cloud and the driver."""
    disk_gb: int | None = None
    """The boot disk's size."""
    protect: bool | None = None
    """Pulumi refuses to delete or replace the pool. Default: on if it is reserved."""
    version: str | None = None
    """Holds the pool at this Kubernetes version."""
    mig_strategy: Literal["single", "mixed"] | None = None
    """The operator's `mig.strategy`, which names the resources of a pool with `mig`."""
    tags: Tags | None = None
    """Cloud tags, added to those of a cluster component."""
    preflight: Preflight | None = None
    """Default: that of the cluster component, or `on`."""
