"""The keys of a stack, other than those of a pool."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gpufleet.catalog.versions import GPU_OPERATOR
from gpufleet.spec.fields import (
    Cidr,
    Image,
    KubernetesVersion,
    LabelKey,
    Labels,
    LabelValue,
    List,
    LowerWord,
    Model,
    Name,
    ObjectName,
    Positive,
    Set,
    Text,
    Word,
    as_text,
    matching,
    one_of,
)
from gpufleet.spec.pool import Effect, PoolSpec, TaintSpec
from gpufleet.spec.queues import QueueSpec

CloudName = Literal["aks", "gke", "eks", "none"]
Autoscaler = Literal["managed", "external"]
Delivery = Literal["helm", "argocd", "preinstalled"]
Distribution = Literal["k3s", "rke2", "microk8s", "talos"]
Preflight = Literal["on", "warn", "off"]
Comparison = Literal["Equal", "Exists"]

PoolName = Annotated[
    Text,
    matching(
        r"[A-Za-z0-9]([-\w]{0,61}[A-Za-z0-9])?",
        "named with up to 63 letters, digits, '-' and '_', with a letter or digit at each end",
    ),
]


class NetworkSpec(Model):
    shorthand = True

    id: Word | None = Field(
        default=None,
        description="AKS: a subnet's resource ID. GKE: the VPC's name. EKS: the VPC's ID.",
    )
    subnets: Set[Word] = Field(
        default=(),
        description="AKS and GKE: the one subnet. EKS: subnets in two zones or more; default: "
        "the VPC's private ones.",
    )


class SystemPoolSpec(Model):
    shorthand = True

    machine: Word | None = Field(
        default=None, description="Default: a general-purpose type with 4 vCPUs."
    )
    nodes: Positive = Field(default=2, description="A fixed size.")


class ClusterSpec(Model):
    shorthand = True

    name: Word | None = Field(default=None, description="Default: the stack's name.")
    create: bool = Field(default=True, description="`false` adds pools to a cluster that you own.")
    version: KubernetesVersion | None = Field(
        default=None,
        description="The Kubernetes version; on AKS and EKS also of each pool without its "
        "own. Default: the cloud's choice at creation.",
    )
    resource_group: Word | None = Field(
        default=None, description="AKS: an existing resource group. Default: a new one."
    )
    location: LowerWord | None = Field(
        default=None,
        description="GKE, and a new AKS cluster: where it differs from the provider's; on GKE "
        "also a zone.",
    )
    network: NetworkSpec | None = Field(
        default=None, description="An existing network for a new cluster. Default: a new one."
    )
    api_allow_list: Set[Cidr] = Field(
        default=(), description="Who may reach the API server. Include whoever runs Pulumi."
    )
    private: bool = Field(
        default=False, description="No public API endpoint. A change replaces an AKS cluster."
    )
    admins: Set[Word] = Field(
        default=(), description="Entra object IDs, Google accounts, or IAM role and user ARNs."
    )
    system_pool: SystemPoolSpec = Field(
        default=SystemPoolSpec.model_construct(), description="The CPU pool."
    )
    node_identity: Word | None = Field(
        default=None,
        description="GKE: a service account's email. EKS: a role's ARN. Default: a new one with "
        "the least that nodes need.",
    )
    autoscaler: Annotated[Autoscaler, one_of(Autoscaler)] = Field(
        default="managed", description="EKS: `external` if you run an autoscaler yourself."
    )
    protect: bool = Field(
        default=True, description="Pulumi refuses to delete or replace the cluster."
    )
    overrides: dict[str, Any] = Field(default={}, description="Provider inputs, merged over ours.")
    kubeconfig: Text | None = Field(
        default=None, description="`cloud: none`: a path, or the contents as a secret.", repr=False
    )
    context: Text | None = Field(
        default=None, description="`cloud: none`: the kubeconfig's context."
    )
    openshift: bool = Field(default=False, description="`cloud: none`: grant our pods their SCC.")
    distribution: Annotated[Distribution, one_of(Distribution)] | None = Field(
        default=None, description="`cloud: none`: a Kubernetes that keeps containerd its own way."
    )


class TolerationSpec(Model):
    shorthand = True

    key: LabelKey
    operator: Annotated[Comparison, one_of(Comparison)] | None = None
    value: LabelValue | None = None
    effect: Annotated[Effect, one_of(Effect)] | None = None

    @classmethod
    def expand(cls, scalar: str | float) -> dict[str, Any]:
        if ":" not in str(scalar):
            return {"key": scalar}
        return {key: value for key, value in TaintSpec.expand(scalar).items() if value}


class ArgoCdSpec(Model):
    shorthand = True

    namespace: Name = Field(default="argocd", description="Where Argo CD runs, in this cluster.")
    project: ObjectName = Field(default="default", description="The Application's project.")


class OperatorSpec(Model):
    shorthand = True

    version: (
        Annotated[
            Text,
            matching(r"v?\d{1,3}\.\d{1,2}\.\d{1,3}", "a chart version, such as v26.7.0"),
            AfterValidator(lambda version: "v" + version.removeprefix("v")),
        ]
        | None
    ) = Field(
        default=None,
        description=f"The chart's version. Default: `{GPU_OPERATOR.version}`. With "
        "`preinstalled`, the version that is there.",
    )
    namespace: Name | None = Field(
        default=None, description="Default: `gpu-operator`; on OpenShift `nvidia-gpu-operator`."
    )
    create_namespace: bool = Field(
        default=True, description="`false` uses a namespace that exists, and leaves it on destroy."
    )
    values: dict[str, Any] = Field(
        default={},
        description="Chart values, merged over ours. Tolerations and env lists are added to.",
    )
    tolerations: List[TolerationSpec] = Field(
        default=(),
        description="More for the operands and the discovery worker. Each a key, "
        "`key=value:Effect` or `{key, operator, value, effect}`.",
    )
    delivery: Annotated[Delivery, one_of(Delivery)] = Field(
        default="helm", description="Who installs the operator."
    )
    argocd: ArgoCdSpec = Field(
        default=ArgoCdSpec.model_construct(), description="For `delivery: argocd`."
    )
    cluster_policy: ObjectName | None = Field(
        default=None,
        description="For `delivery: preinstalled`: the ClusterPolicy's name. Default: "
        "`cluster-policy`; on OpenShift `gpu-cluster-policy`.",
    )


def _argument(value: Any) -> Any:
    return str(value) if isinstance(value, float) else as_text(value)


def _command(value: Any) -> Any:
    if isinstance(value, str) and " " in value.strip():
        raise ValueError("must be a list of words, such as [nvidia-smi, -l]; no shell splits it.")
    return value


class AgentSpec(Model):
    shorthand = True

    image: Image = Field(description="Used as written, unless `registry.all` is set.")
    command: Annotated[
        List[Annotated[Text, BeforeValidator(_argument)]], BeforeValidator(_command)
    ] = Field(default=(), description="Default: the image's own.")
    pools: Set[PoolName] = Field(default=(), description="Default: every pool.")


class ChartSpec(Model):
    shorthand = True

    location: Text | None = Field(
        default=None, description="A repository URL, an `oci://` reference or a path."
    )
    values: dict[str, Any] = Field(
        default={}, description="Merged over ours. The GPU Operator's go in `operator.values`."
    )


class MonitoringSpec(Model):
    shorthand = True

    enabled: bool = Field(default=True, description="Needs the Prometheus Operator's CRDs.")
    labels: Labels = Field(default={}, description="The labels by which your Prometheus selects.")
    runbook: (
        Annotated[
            Text,
            matching(
                r"https?://[-\w.~:/%?=&+@]+",
                "a URL without a #, such as https://git.example.com/gpus/docs/troubleshooting.md",
            ),
        ]
        | None
    ) = Field(
        default=None,
        description="The URL of your copy of docs/troubleshooting.md, to which each alert links.",
    )


class RegistrySpec(Model):
    shorthand = True

    host: (
        Annotated[
            Text,
            matching(
                r"[A-Za-z0-9][-A-Za-z0-9.]*(:\d+)?(/[a-z0-9][-a-z0-9_.]*)*/?",
                "a host with an optional path and no scheme, such as mirror.example.com/gpu",
            ),
            AfterValidator(lambda host: host.rstrip("/")),
        ]
        | None
    ) = Field(default=None, description="Takes the place of each image's registry; the path stays.")
    pull_secrets: Set[ObjectName] = Field(
        default=(), description="Secrets that you create in the namespaces of those pods."
    )
    id: Word | None = Field(
        default=None,
        description="AKS: the resource ID of the mirror, if it is an Azure Container Registry. "
        "The nodes may then pull from it.",
    )
    all: bool = Field(default=False, description="The mirror also serves the charts' own images.")


def _on_or_off(value: Any) -> Any:
    """YAML reads a bare on or off as a boolean."""
    return {"true": "on", "false": "off"}.get(str(value).lower(), value)


class FleetSpec(Model):
    cloud: Annotated[CloudName, one_of(CloudName)] = Field(
        description="`none` takes any kubeconfig and creates no pools."
    )
    cluster: ClusterSpec = Field(
        default=ClusterSpec.model_construct(), description="The cluster to create or to use."
    )
    pools: dict[PoolName, PoolSpec] = Field(description="The GPU pools, by name.")
    operator: OperatorSpec = Field(
        default=OperatorSpec.model_construct(), description="The NVIDIA GPU Operator."
    )
    agents: dict[Name, AgentSpec] = Field(
        default={}, description="DaemonSets that read NVML without reserving a GPU."
    )
    charts: dict[Text, ChartSpec] = Field(
        default={}, description="By chart name, such as `gpu-operator` or `cluster-autoscaler`."
    )
    monitoring: MonitoringSpec = Field(
        default=MonitoringSpec.model_construct(enabled=False),
        description="GPU metrics and alerts. Off where the key is absent.",
    )
    registry: RegistrySpec = Field(
        default=RegistrySpec.model_construct(), description="A mirror for our images."
    )
    queues: dict[Name, QueueSpec] = Field(
        default={}, description="Job queues, by name. Any entry installs Kueue."
    )
    preflight: Annotated[Preflight, one_of(Preflight), BeforeValidator(_on_or_off)] = Field(
        default="on",
        description="Checks quota, zones, reservations and versions before an update. `warn` "
        "never refuses.",
    )
    tags: dict[Text, Text] = Field(default={}, description="Cloud tags, for cost allocation.")
