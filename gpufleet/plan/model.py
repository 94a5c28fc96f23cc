"""What a plan holds."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, NotRequired, TypedDict

from gpufleet.catalog.machines import Machine
from gpufleet.catalog.names import GPU, GPU_PRESENT_LABEL
from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json, digest
from gpufleet.plan.inputs import Secret
from gpufleet.problems import Problem, RefusedError, suggestion
from gpufleet.spec.config import StackConfig
from gpufleet.spec.fleet import CloudName, Delivery, FleetSpec
from gpufleet.spec.pool import (
    CapacityType,
    DriverSource,
    FabricType,
    KernelModules,
    Os,
    PoolSpec,
    SharingMode,
)

if TYPE_CHECKING:
    from gpufleet.plan.addon import Addon
    from gpufleet.plan.cloud import Cloud


class Toleration(TypedDict):
    key: str
    operator: str
    effect: NotRequired[str]
    value: NotRequired[str]


class PoolOutputs(TypedDict):
    """What a pod needs in order to run on a pool."""

    nodeSelector: dict[str, str]
    tolerations: list[Toleration]
    resourceName: str


@dataclass(frozen=True, order=True)
class Taint:
    key: str
    value: str
    effect: str

    def __str__(self) -> str:
        return f"{self.key}{'=' if self.value else ''}{self.value}:{self.effect}"

    @classmethod
    def parse(cls, text: str) -> "Taint":
        pair, _, effect = text.rpartition(":")
        key, _, value = pair.partition("=")
        return cls(key, value, effect)

    @property
    def upper_case_effect(self) -> str:
        """The effect as the APIs of Google and AWS spell it."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.effect).upper()

    def is_tolerated_by(self, tolerations: Iterable[Mapping[str, Any]]) -> bool:
        return any(
            (toleration.get("effect") or self.effect) == self.effect
            and (toleration.get("key") or self.key) == self.key
            and (
                toleration.get("operator") == "Exists"
                or (toleration.get("value") or "") == self.value
            )
            for toleration in tolerations
        )


GPU_TAINT = Taint(GPU, "present", "NoSchedule")


def tolerations_for(taints: Iterable[Taint]) -> list[Toleration]:
    """Tolerates the taints by key and not by value, so that a new value restarts no pod."""
    pairs = sorted({(taint.key, taint.effect) for taint in taints})
    return [{"key": key, "operator": "Exists", "effect": effect} for key, effect in pairs]


@dataclass(frozen=True)
class Size:
    """How many nodes a pool has."""

    min: int
    max: int
    initial: int
    autoscaled: bool

    def __str__(self) -> str:
        return f"{self.min} to {self.max}" if self.autoscaled else str(self.initial)


@dataclass(frozen=True)
class Driver:
    """Who installs a pool's GPU driver, and which one."""

    source: DriverSource
    version: str | None
    kernel_modules: KernelModules | None


@dataclass(frozen=True)
class Fabric:
    """The fast network between a pool's nodes."""

    type: FabricType
    nics: int
    # True: a group of its own. A name: an existing one.
    placement: bool | str
    # Whether the pool's capacity allows a group of its own.
    can_place: bool
    # What a pod requests to get NICs, where that is an extended resource, and how many a node has.
    resource: str | None = None
    advertised: int = 0
    # The DRA class through which a pod claims them instead.
    device_class: str | None = None
    cuda_major: int = 12


@dataclass(frozen=True)
class Layer:
    """A DaemonSet that belongs on a pool's nodes."""

    name: str
    reason: str
    # A pattern that matches the DaemonSet's name.
    daemon_set: str
    # Returns what its pods are made from: they restart when that differs. For a DaemonSet that we
    # declare it is the KubernetesObject, and for a chart's it is the values that reach it.
    made_from: Callable[["Plan"], Any] = field(compare=False, repr=False)
    # Whether we declare one for each pool, rather than a chart or an operator.
    declared_here: bool = False
    # The namespace and the Deployment of its controller, where that is not the GPU Operator.
    controller: tuple[str, str] | None = None
    # Where the pool works even while the pod is not ready: what `verify` warns of.
    if_unready: str = ""


@dataclass(frozen=True)
class PoolPlan:
    """One pool, with every default filled in."""

    name: str
    spec: PoolSpec
    machine: Machine
    size: Size
    driver: Driver
    protect: bool
    # Whether gpufleet creates its nodes.
    created: bool
    # All that its nodes carry, including those that the cloud adds.
    taints: tuple[Taint, ...]
    # The labels that follow from its other keys.
    own_labels: Mapping[str, str]
    # Empty for a sole pool that means every GPU node.
    selector: Mapping[str, str]
    resource_name: str
    # How much of that resource a node advertises, where that is known.
    per_node: int | None
    replicas: int
    plugin_config: Json | None
    os: Os | None = None
    disk_gb: int | None = None
    fabric: Fabric | None = None
    layers: tuple[Layer, ...] = ()
    # The Kubernetes version of its nodes, where the stack decides it.
    version: str | None = None
    # What the cloud may start when `machine` is out of stock.
    fallbacks: tuple[Machine, ...] = ()
    # With uneven MIG slices: how much a node advertises of each resource besides `resource_name`.
    other_devices: Mapping[str, int] = field(default_factory=dict)
    # The labels that a workload for its group selects.
    group_selector: Mapping[str, str] = field(default_factory=dict)

    @property
    def machines(self) -> tuple[Machine, ...]:
        return self.machine, *self.fallbacks

    @property
    def protect_option(self) -> bool | None:
        """Pulumi's option. None leaves it to the parent."""
        return self.protect or self.spec.protect

    @property
    def has_known_size(self) -> bool:
        return self.created or "nodes" in self.spec.given()

    @property
    def group(self) -> str | None:
        return self.spec.group

    @property
    def has_software(self) -> bool:
        return self.created or self.spec.software

    @property
    def labels(self) -> dict[str, str]:
        return dict(sorted({**self.spec.labels, **self.own_labels}.items()))

    @property
    def resource(self) -> str:
        """The same as `resource_name`."""
        return self.resource_name

    @property
    def key(self) -> str:
        return f"pools.{self.name}"

    @property
    def capacity(self) -> CapacityType:
        return self.spec.capacity.type

    @property
    def reserved(self) -> bool:
        return self.capacity in ("reservation", "capacity-block")

    @property
    def sharing(self) -> SharingMode | None:
        return self.spec.sharing.mode if self.spec.sharing else None

    @property
    def fabric_type(self) -> FabricType | None:
        return self.fabric.type if self.fabric else None

    @property
    def tolerations(self) -> list[Toleration]:
        return tolerations_for(self.taints)

    @property
    def node_selector(self) -> dict[str, str]:
        return dict(self.selector) or {GPU_PRESENT_LABEL: "true"}

    @property
    def advertised(self) -> dict[str, int]:
        counts = {self.resource_name: self.per_node} if self.per_node else {}
        counts |= self.other_devices
        if self.fabric and self.fabric.resource:
            counts[self.fabric.resource] = self.fabric.advertised
        return counts

    @property
    def outputs(self) -> PoolOutputs:
        return {
            "nodeSelector": self.node_selector,
            "tolerations": self.tolerations,
            "resourceName": self.resource_name,
        }

    def with_labels(self, labels: Mapping[str, str]) -> "PoolPlan":
        return replace(self, own_labels={**self.own_labels, **labels})

    def with_taints(self, *taints: Taint) -> "PoolPlan":
        """Adds taints. One that the user wrote for the same key and effect wins."""
        by_identity = {(taint.key, taint.effect): taint for taint in (*taints, *self.taints)}
        return replace(self, taints=tuple(sorted(by_identity.values())))

    def with_fabric(self, **fields: Any) -> "PoolPlan":
        return replace(self, fabric=self.fabric and replace(self.fabric, **fields))

    def object_name(self, prefix: str) -> str:
        """Returns a Kubernetes name for a part of this pool. A digest keeps names apart."""
        name = f"{prefix}-{self.name}"
        tidy = name.lower().replace("_", "-")
        return name if tidy == name and len(name) <= 63 else f"{tidy[:52]}-{digest(name)}"


@dataclass(frozen=True)
class OperatorPlan:
    """How the GPU Operator is installed."""

    delivery: Delivery
    version: str
    namespace: str
    cluster_policy: str
    # What the pools need, and that with the user's values merged over it.
    required: Json
    values: Json
    runtime_class: str
    # The label that lets a pod that reads NVML onto a node.
    client_label: str
    # The device plugin's ConfigMap, where a pool shares its GPUs.
    config_name: str
    config_data: Mapping[str, str]


class ChartPlan(NamedTuple):
    chart: Chart
    # What the pools need, and that with the user's values merged over it.
    required: Json
    values: Json


@dataclass(frozen=True)
class Plan:
    """Everything that follows from one stack's configuration."""

    spec: FleetSpec
    # What it was made from.
    config: StackConfig = field(compare=False, repr=False)
    # The object that answers for the cloud, and those that answer for the software.
    platform: "Cloud" = field(repr=False)
    addons: tuple["Addon", ...] = field(repr=False)
    cluster_name: str
    # Azure's location, GKE's region or zone, or AWS's region.
    location: str
    # Google Cloud's project.
    project: str
    pools: tuple[PoolPlan, ...]
    operator: OperatorPlan
    # Every other chart that the stack installs, by name.
    charts: Mapping[str, ChartPlan] = field(default_factory=dict)
    # Top-level keys that hold a secret somewhere.
    secret_keys: frozenset[str] = frozenset()
    warnings: tuple[Problem, ...] = ()

    @property
    def cloud(self) -> CloudName:
        return self.spec.cloud

    @property
    def protects_cluster(self) -> bool:
        """Whether the cluster is protected, and with it its group, network and node identity."""
        return self.creates_cluster and self.spec.cluster.protect

    @property
    def creates_cluster(self) -> bool:
        return self.platform.creates_nodes and self.spec.cluster.create

    @property
    def creates_network(self) -> bool:
        return self.creates_cluster and not self.spec.cluster.network

    @property
    def system_machine(self) -> str:
        machine = self.spec.cluster.system_pool.machine or self.platform.system_machine
        return self.platform.spell_machine(machine)

    @property
    def region(self) -> str:
        return re.sub(r"(?<=\d)-[a-z]$", "", self.location)

    @property
    def created_pools(self) -> list[PoolPlan]:
        return [pool for pool in self.pools if pool.created]

    @property
    def software_pools(self) -> list[PoolPlan]:
        return [pool for pool in self.pools if pool.has_software]

    @property
    def groups(self) -> dict[str, list[PoolPlan]]:
        """The pools of each group, the highest priority first."""
        groups: dict[str, list[PoolPlan]] = {}
        for pool in sorted(self.pools, key=lambda pool: -(pool.spec.priority or 0)):
            if pool.group:
                groups.setdefault(pool.group, []).append(pool)
        return dict(sorted(groups.items()))

    def target(self, name: str) -> PoolPlan:
        """Returns what a workload runs on: a pool, or a group as if it were one pool."""
        if name in self.spec.pools or name not in self.groups:
            return self.pool(name, also=self.groups)
        return self.group_as_pool(name)

    def group_as_pool(self, name: str) -> PoolPlan:
        members = self.groups[name]
        # What fits the smallest node fits them all.
        smallest = min(members, key=lambda pool: pool.per_node or 0)
        sizes = [pool.size for pool in members]
        size = Size(
            sum(each.min for each in sizes),
            sum(each.max for each in sizes),
            sum(each.initial for each in sizes),
            any(each.autoscaled for each in sizes),
        )
        taints = tuple(sorted({taint for pool in members for taint in pool.taints}))
        return replace(
            smallest, name=name, selector=smallest.group_selector, size=size, taints=taints
        )

    def pool(self, name: str, also: Iterable[str] = ()) -> PoolPlan:
        for pool in self.pools:
            if pool.name == name:
                return pool
        names = sorted({*self.spec.pools, *also})
        hint = suggestion(name, names) or f" Use one of {', '.join(names)}."
        raise RefusedError(
            Problem(f"pools.{name}", "is not a pool of this stack.", hint, "unknown_pool")
        )

    def with_fabric(self, fabric: FabricType) -> list[PoolPlan]:
        return [pool for pool in self.pools if pool.fabric_type == fabric]

    def image(self, reference: str) -> str:
        return mirrored(self.spec, reference)

    def secret(self, key: str, value: Any) -> Any:
        """Marks a value as secret if it comes from a top-level key that holds a secret."""
        if key not in self.secret_keys or value is None:
            return value
        if isinstance(value, Mapping):
            return {name: self.secret(key, item) for name, item in value.items()}
        return Secret(value)

    @property
    def tags(self) -> Json:
        tags: Json = self.secret("tags", dict(self.spec.tags))
        return tags


def mirrored(spec: FleetSpec, image: str) -> str:
    return f"{spec.registry.host}/{image.partition('/')[2]}" if spec.registry.host else image


def image_fields(spec: FleetSpec, image: str) -> Json:
    """Splits an image as NVIDIA's custom resources take it."""
    path, _, version = mirrored(spec, image).rpartition(":")
    repository, _, name = path.rpartition("/")
    fields: Json = {"repository": repository, "image": name, "version": version}
    if spec.registry.pull_secrets:
        fields["imagePullSecrets"] = list(spec.registry.pull_secrets)
    return fields


def affinity_to(pools: Iterable[PoolPlan]) -> Json:
    """Returns a node affinity that matches these pools and no other node."""
    terms = [
        {
            "matchExpressions": [
                {"key": key, "operator": "In", "values": [value]}
                for key, value in sorted(pool.node_selector.items())
            ]
        }
        for pool in pools
    ]
    return {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}


def tolerations_of(pools: Iterable[PoolPlan]) -> list[Toleration]:
    return tolerations_for(taint for pool in pools for taint in pool.taints)
