"""The arguments of the components that run in the cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pulumi_kubernetes as k8s
from pulumi import Input

from gpufleet.components.common import (
    AgentDict,
    ArgoCdDict,
    ChartDict,
    Cluster,
    MonitoringDict,
    NodesArgs,
    OperatorDict,
    Pool,
    QueueDict,
    RegistryDict,
    TolerationDict,
)
from gpufleet.spec.fleet import Autoscaler, Delivery, Distribution

if TYPE_CHECKING:
    from .operator import GpuOperator
    from .software import GpuSoftware


@dataclass(frozen=True, kw_only=True)
class ExistingPoolArgs(NodesArgs):
    """GPU nodes that something else creates. It goes in `pools`, and is no component."""

    name: str
    """The pool's name."""
    selector: Mapping[str, str] | None = None
    """Labels that its nodes already have."""
    node_names: Sequence[str] | None = None
    """Without a cloud: nodes to label."""
    machine: str | None = None
    """On a cloud: the nodes' machine type."""
    software: bool | None = None
    """`False` leaves the nodes' software alone too."""


@dataclass(frozen=True, kw_only=True)
class InClusterArgs:
    """Where software goes, and where it comes from."""

    pools: Sequence[Pool | ExistingPoolArgs]
    """Every GPU pool of the cluster."""
    kubeconfig: Input[str] | None = None
    """A path or the contents. Default: the Kubernetes provider in the options, or else one for the
    pools' cluster."""
    cluster: Cluster | None = None
    """Needed only on a cloud where every pool is an `ExistingPoolArgs`."""
    context: str | None = None
    """Without a cloud: the kubeconfig's context."""
    openshift: bool | None = None
    """Without a cloud: grant our pods their SCC."""
    distribution: Distribution | None = None
    """Without a cloud: a Kubernetes that keeps containerd its own way."""
    charts: Mapping[str, str | ChartDict] | None = None
    """By chart name. A chart without a location here takes the one in `gpufleet:charts`."""
    registry: str | RegistryDict | None = None
    """A mirror for our images."""


@dataclass(frozen=True, kw_only=True)
class GpuSoftwareArgs(InClusterArgs):
    """The GPU Operator, and all else that the pools need."""

    operator: str | OperatorDict | None = None
    """The GPU Operator's settings, or only its version."""
    agents: Mapping[str, Input[str] | AgentDict] | None = None
    """By name, DaemonSets that read NVML without reserving a GPU."""
    monitoring: bool | MonitoringDict | None = None
    """GPU metrics and alerts. Default: off."""
    queues: Mapping[str, QueueDict] | None = None
    """Job queues, by name. Any entry installs Kueue."""
    autoscaler: Autoscaler | None = None
    """EKS: `external` if you run an autoscaler yourself."""


@dataclass(frozen=True, kw_only=True)
class GpuOperatorArgs(InClusterArgs):
    """The GPU Operator alone, without fabrics, GKE's driver or any other add-on."""

    version: str | None = None
    """The chart's version."""
    namespace: str | None = None
    """Default: `gpu-operator`."""
    create_namespace: bool | None = None
    """`False` uses a namespace that exists, and leaves it on destroy."""
    values: Mapping[str, Any] | None = None
    """Chart values, merged over ours. Any value but a map may be an Output."""
    tolerations: Sequence[str | TolerationDict] | None = None
    """More tolerations for the operands and the discovery worker."""
    delivery: Delivery | None = None
    """Who installs the operator. Default: `helm`."""
    argocd: ArgoCdDict | None = None
    """For delivery by Argo CD."""
    cluster_policy: str | None = None
    """For a preinstalled operator: the ClusterPolicy's name."""


@dataclass(frozen=True, kw_only=True)
class GpuAgentArgs:
    """A DaemonSet that reads NVML without reserving a GPU."""

    operator: "GpuSoftware | GpuOperator"
    """The software that it runs beside."""
    pod_spec: "k8s.core.v1.PodSpecArgs | Mapping[str, Any]"
    """The pod. Images, commands and the values of variables may be Outputs."""
    pools: Sequence[str | Pool] = ()
    """Default: every pool."""
