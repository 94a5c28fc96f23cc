"""The maps that arguments hold. Their keys are the stack file's, in snake_case."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypedDict

from pulumi import Input

from gpufleet.spec.fleet import Comparison, Delivery
from gpufleet.spec.pool import (
    CapacityType,
    DriverSource,
    Effect,
    FabricType,
    KernelModules,
    SharingMode,
)

# A list of identifiers. The whole list may be an Output, or any of its items.
Ids = Input[Sequence[Input[str]]]
Tags = Input[Mapping[str, Input[str]]]


class GpuDict(TypedDict):
    model: str
    """Such as `T4` or `A100-80GB`."""
    count: NotRequired[int]
    """GPUs per node. Default: 1."""


class NodesDict(TypedDict, total=False):
    count: int
    """A fixed size."""
    min: int
    """The autoscaler's lower bound. Default: 0."""
    max: int
    """Its upper bound. Turns autoscaling on."""
    initial: int
    """The size at creation. Default: `min`."""


class CapacityDict(TypedDict, total=False):
    type: CapacityType
    """How the nodes are bought. Default: `on-demand`."""
    id: Input[str]
    """AKS: the reservation group's resource ID. GKE: the reservation's name. EKS: `cr-...`."""


class TaintDict(TypedDict):
    key: str
    """The taint's key."""
    value: NotRequired[str]
    """Its value."""
    effect: Effect
    """Its effect."""


class DriverDict(TypedDict, total=False):
    source: DriverSource
    """Who installs it."""
    version: str
    """For the operator's driver, or GKE's."""
    kernel_modules: KernelModules
    """For the operator's driver. Default: `auto`."""


class FabricDict(TypedDict, total=False):
    type: Required[FabricType]
    """`auto` picks what the machine has."""
    cuda: int
    """TCPXO: the CUDA major version of your images."""
    nics: Literal["exclusive", "shared"] | int
    """InfiniBand: whether pods share the NICs. EFA: how many interfaces."""
    placement: bool | Input[str]
    """Whether to place nodes close together, or the placement group or policy to join."""


class SharingDict(TypedDict, total=False):
    mode: Required[SharingMode]
    """How pods share a GPU."""
    replicas: int
    """Pods per GPU or MIG instance."""
    rename_by_default: bool
    """Advertise `nvidia.com/gpu.shared`."""
    fail_requests_greater_than_one: bool
    """Reject a pod that asks for several shares."""
    allow_multi_gpu: bool
    """`kuartis`: let one container's shares span GPUs."""


class MigDict(TypedDict, total=False):
    profile: str
    """Such as `1g.10gb`. Every GPU of the pool is split this way."""
    layout: Mapping[str, int]
    """For slices of several sizes: how many of each profile a GPU has."""


class OverridesDict(TypedDict, total=False):
    node_pool: Mapping[str, Any]
    """Inputs of the AgentPool, NodePool or NodeGroup. Any value but a map may be an Output."""
    launch_template: Mapping[str, Any]
    """EKS: inputs of the LaunchTemplate, likewise."""
    nvidia_driver: Mapping[str, Any]
    """For the operator's driver: fields of the NVIDIADriver's spec."""


class NetworkDict(TypedDict, total=False):
    id: Input[str]
    """AKS: a subnet's resource ID. GKE: the VPC's name. EKS: the VPC's ID."""
    subnets: Ids
    """AKS and GKE: the one subnet. EKS: subnets in two zones or more."""


class SystemPoolDict(TypedDict, total=False):
    machine: str
    """Default: a general-purpose type with 4 vCPUs."""
    nodes: int
    """A fixed size. Default: 2."""


class TolerationDict(TypedDict, total=False):
    key: Required[str]
    """The taint's key."""
    operator: Comparison
    """Whether the value must match too."""
    value: str
    """The taint's value."""
    effect: Effect
    """The taint's effect."""


class ArgoCdDict(TypedDict, total=False):
    namespace: str
    """Where Argo CD runs, in this cluster. Default: `argocd`."""
    project: str
    """The Application's project. Default: `default`."""


class OperatorDict(TypedDict, total=False):
    version: str
    """The chart's version."""
    namespace: str
    """Default: `gpu-operator`."""
    create_namespace: bool
    """`False` uses a namespace that exists, and leaves it on destroy."""
    values: Mapping[str, Any]
    """Chart values, merged over ours. Any value but a map may be an Output."""
    tolerations: Sequence[str | TolerationDict]
    """More tolerations for the operands and the discovery worker."""
    delivery: Delivery
    """Who installs the operator. Default: `helm`."""
    argocd: ArgoCdDict
    """For delivery by Argo CD."""
    cluster_policy: str
    """For a preinstalled operator: the ClusterPolicy's name."""


class AgentDict(TypedDict, total=False):
    image: Required[Input[str]]
    """Used as written."""
    command: Sequence[Input[str]]
    """Default: the image's own."""
    pools: Sequence[str]
    """Default: every pool."""


class ChartDict(TypedDict, total=False):
    location: str
    """A repository URL, an `oci://` reference or a path."""
    values: Mapping[str, Any]
    """Merged over ours. Any value but a map may be an Output."""


class MonitoringDict(TypedDict, total=False):
    enabled: bool
    """Needs the Prometheus Operator's CRDs."""
    labels: Mapping[str, str]
    """The labels by which your Prometheus selects."""
    runbook: str
    """The URL of the page that the alerts link to."""


class RegistryDict(TypedDict, total=False):
    host: str
    """Takes the place of each image's registry."""
    pull_secrets: Sequence[str]
    """Secrets that you create in the namespaces of those pods."""
    id: str
    """AKS: the mirror's resource ID, if it is an Azure Container Registry."""
    all: bool
    """The mirror also serves the charts' own images."""


class QueueDict(TypedDict):
    namespaces: Sequence[str]
    """The namespaces whose jobs may use it."""
    quota: Mapping[str, int]
    """By pool, how many GPUs are its own."""
    borrow: NotRequired[bool]
    """Whether it may use other queues' idle quota. Default: yes."""
