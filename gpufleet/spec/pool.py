"""The keys of one pool."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from gpufleet.spec.fields import (
    Count,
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
    is_opaque,
    matching,
    one_of,
)
from gpufleet.spec.mig import MigSpec

Effect = Literal["NoSchedule", "PreferNoSchedule", "NoExecute"]
CapacityType = Literal["on-demand", "spot", "flex-start", "reservation", "capacity-block"]
DriverSource = Literal["cloud", "operator"]
KernelModules = Literal["auto", "open", "proprietary"]
FabricType = Literal["none", "auto", "infiniband", "tcpxo", "roce", "efa", "tcpx"]
SharingMode = Literal["time-slicing", "mps", "kuartis"]
Os = Literal["ubuntu", "cos", "al2023", "azurelinux"]


class TaintSpec(Model):
    shorthand = True

    key: LabelKey
    value: LabelValue = ""
    effect: Annotated[Effect, one_of(Effect)]

    @classmethod
    def expand(cls, scalar: str | float) -> dict[str, Any]:
        match = re.fullmatch(r"([^=:]+)(?:=([^:]*))?:(.+)", str(scalar))
        if not match:
            raise ValueError("must be key=value:Effect or key:Effect, such as team=ml:NoSchedule.")
        return {"key": match[1], "value": match[2] or "", "effect": match[3]}


class GpuSpec(Model):
    shorthand = True

    model: Annotated[Text, matching(r"\w([-\w ]{0,48}\w)?", "a GPU model, such as T4")] = Field(
        description="Such as `T4` or `A100-80GB`; on GKE also an accelerator type."
    )
    count: Positive = Field(default=1, description="GPUs per node.")


class NodesSpec(Model):
    shorthand = True

    count: Count | None = Field(
        default=None, description="A fixed size. Without `max`, the default is 1."
    )
    min: Count = Field(default=0, description="The autoscaler's lower bound.")
    max: Positive | None = Field(default=None, description="Its upper bound. Turns autoscaling on.")
    initial: Count | None = Field(default=None, description="The size at creation. Default: `min`.")

    @model_validator(mode="after")
    def _bounds_agree(self) -> "NodesSpec":
        if self.count is not None and len(self.model_fields_set) > 1:
            raise ValueError("is either a count or {min, max, initial}. Remove one of them.")
        if self.max is None:
            if self.model_fields_set - {"count"}:
                raise ValueError("needs max to autoscale. For a fixed size write a count.")
        elif self.min > self.max:
            raise ValueError(f"min ({self.min}) is above max ({self.max}). Swap them.")
        elif self.initial is not None and not self.min <= self.initial <= self.max:
            raise ValueError(f"initial must lie between min ({self.min}) and max ({self.max}).")
        return self


class CapacitySpec(Model):
    shorthand = True

    type: Annotated[CapacityType, one_of(CapacityType)] = Field(
        default="on-demand", description="`flex-start` is GKE's, `capacity-block` is EKS's."
    )
    id: Word | None = Field(
        default=None,
        description="AKS: the reservation group's resource ID. GKE: its name. EKS: `cr-...`.",
    )


class DriverSpec(Model):
    shorthand = True

    source: Annotated[DriverSource, one_of(DriverSource)] | None = Field(
        default=None,
        description="Default: `cloud`. With `cloud: none` the default is `operator`, and `cloud` "
        "means a driver that is already on the host.",
    )
    version: (
        Annotated[
            LowerWord,
            matching(r"\d{3}(\.\d{1,3}){0,2}|latest|default", "a version, such as 580.173.02"),
        ]
        | None
    ) = Field(
        default=None, description="For the operator's driver, or GKE's, which also takes `latest`."
    )
    kernel_modules: Annotated[KernelModules, one_of(KernelModules)] | None = Field(
        default=None, description="For the operator's driver. Default: `auto`."
    )


def _nics(value: Any) -> Any:
    word = str(value).lower()
    if word in ("exclusive", "shared"):
        return word
    if re.fullmatch(r"[1-9][0-9]?", word):
        return int(word)
    raise ValueError("must be exclusive, shared or a number of interfaces.")


def _placement(value: Any) -> Any:
    words = dict.fromkeys(("true", "yes", "on", "compact", "cluster"), True)
    words |= dict.fromkeys(("false", "no", "off", "none"), False)
    if str(value).lower() in words:
        return words[str(value).lower()]
    if isinstance(value, str) and re.fullmatch(r"[!-~]+", value):
        return value
    raise ValueError("must be true, false, or the name of a placement group or policy.")


class FabricSpec(Model):
    shorthand = True

    type: Annotated[FabricType, one_of(FabricType)] = Field(
        description="`auto` picks what the machine has. `tcpx` is not supported yet."
    )
    cuda: Positive | None = Field(
        default=None, description="TCPXO: the CUDA major of your images, 12 (default) or 13."
    )
    nics: Annotated[Literal["exclusive", "shared"] | int, BeforeValidator(_nics)] | None = Field(
        default=None,
        description="InfiniBand: `exclusive` (default) or `shared` between pods. EFA: how many "
        "interfaces; default: all that the machine has.",
    )
    placement: Annotated[bool | str, BeforeValidator(_placement)] | None = Field(
        default=None,
        description="Whether to place nodes close together, or the placement group or policy to "
        "join. Default: wherever the capacity type allows it.",
    )


class SharingSpec(Model):
    shorthand = True

    mode: Annotated[SharingMode, one_of(SharingMode)] = Field(description="How pods share a GPU.")
    replicas: Positive | None = Field(
        default=None, description="Pods per GPU or MIG instance. Only `kuartis` has a default, 10."
    )
    rename_by_default: bool = Field(default=False, description="Advertise `nvidia.com/gpu.shared`.")
    fail_requests_greater_than_one: bool | None = Field(
        default=None,
        description="Reject a pod that asks for several shares. Default: off for `time-slicing`, "
        "on for `mps`.",
    )
    allow_multi_gpu: bool = Field(
        default=False, description="`kuartis`: let one container's shares span GPUs."
    )


class OverridesSpec(Model):
    node_pool: dict[str, Any] = Field(
        default={}, description="Inputs of the AgentPool, NodePool or NodeGroup."
    )
    launch_template: dict[str, Any] = Field(
        default={}, description="EKS: inputs of the LaunchTemplate."
    )
    nvidia_driver: dict[str, Any] = Field(
        default={}, description="For the operator's driver: fields of the NVIDIADriver's spec."
    )


def _machines(value: Any) -> Any:
    names = [as_text(name) for name in (value if isinstance(value, list | tuple) else [value])]
    if not names or not all(
        is_opaque(name) or (isinstance(name, str) and re.fullmatch(r"\w[-\w.]{0,99}", name, re.A))
        for name in names
    ):
        raise ValueError("must be a machine type, such as g6.xlarge.")
    distinct = tuple(dict.fromkeys(names))
    return distinct if len(distinct) > 1 else distinct[0]


def _price(value: Any) -> Any:
    if isinstance(value, bool) or not re.fullmatch(r"\d{1,6}(\.\d+)?", str(value), re.ASCII):
        raise ValueError("must be a number of US dollars, such as 31.46.")
    return value


class PoolSpec(Model):
    machine: Annotated[str | tuple[str, ...], BeforeValidator(_machines)] | None = Field(
        default=None,
        description="The cloud's name for it. Required for a pool that gpufleet creates. On EKS "
        "also a list of like machines, the preferred one first.",
    )
    gpu: GpuSpec | None = Field(
        default=None,
        description="For GKE's N1, `cloud: none`, and machines that the catalog lacks.",
    )
    nodes: NodesSpec = Field(
        default=NodesSpec.model_construct(), description="The total across zones."
    )
    zones: Set[LowerWord] = Field(default=(), description="Where the nodes go.")
    subnets: Set[Word] = Field(
        default=(), description="AKS and EKS, in your own network: subnet IDs."
    )
    capacity: CapacitySpec = Field(
        default=CapacitySpec.model_construct(), description="How the nodes are bought."
    )
    taints: List[TaintSpec] = Field(
        default=(), description="Each `key=value:Effect`, `key:Effect` or `{key, value, effect}`."
    )
    labels: Labels = Field(default={}, description="Node labels.")
    driver: DriverSpec = Field(
        default=DriverSpec.model_construct(), description="Who installs the NVIDIA driver."
    )
    fabric: FabricSpec | None = Field(default=None, description="The fast network between nodes.")
    sharing: SharingSpec | None = Field(default=None, description="Several pods per GPU.")
    mig: MigSpec | None = Field(
        default=None, description="Splits each GPU into isolated instances."
    )
    os: Annotated[Os, one_of(Os)] | None = Field(
        default=None,
        description="The operating system. It follows from the cloud and the driver. AKS also "
        "takes `azurelinux`.",
    )
    disk_gb: Positive | None = Field(
        default=None, description="The boot disk. Default: 200 on EKS, else the cloud's."
    )
    protect: bool | None = Field(
        default=None, description="Pulumi refuses to delete or replace it. Default: on if reserved."
    )
    overrides: OverridesSpec = Field(
        default=OverridesSpec.model_construct(),
        description="Settings without a key, merged over ours.",
    )
    version: KubernetesVersion | None = Field(
        default=None,
        description="Holds the pool at this Kubernetes version. Default: `cluster.version`; on "
        "GKE, whatever GKE upgrades it to.",
    )
    node_image: Word | None = Field(
        default=None,
        description="Pins the node image. EKS: a release, such as `1.35.2-20260917`. AKS: the "
        "resource ID of a node pool snapshot.",
    )
    group: Name | None = Field(
        default=None, description="A workload for this group runs on any of its pools."
    )
    priority: Count | None = Field(
        default=None, description="Within a group, the pool with the higher number grows first."
    )
    price_per_hour: Annotated[float, BeforeValidator(_price)] | None = Field(
        default=None, description="What a node costs you in US dollars, in place of the list price."
    )
    create: bool = Field(
        default=True, description="`false` is for nodes that something else creates and owns."
    )
    software: bool = Field(
        default=True, description="With `create: false`: `false` leaves their software alone too."
    )
    selector: Labels = Field(
        default={},
        description="With `create: false` or `cloud: none`: labels that its nodes already have.",
    )
    node_names: Set[ObjectName] = Field(
        default=(), description="With `create: false` or `cloud: none`: nodes to label."
    )

    @property
    def machines(self) -> tuple[str, ...]:
        return (self.machine,) if isinstance(self.machine, str) else self.machine or ()
