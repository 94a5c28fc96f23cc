"""What the plan asks of a cloud. The defaults describe one that creates nothing."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gpufleet.catalog.machines import Machine
from gpufleet.merging import Json
from gpufleet.plan.addon import Addon
from gpufleet.plan.billing import Billing
from gpufleet.plan.inputs import CloudResource, Effects, KubernetesObject, Role
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.node_traits import NodeTraits
from gpufleet.spec.fields import is_opaque
from gpufleet.spec.fleet import CloudName, FleetSpec
from gpufleet.spec.pool import CapacityType, DriverSource


class Form(NamedTuple):
    """How a name or an ID must look, as a pattern and in words."""

    pattern: str = "(?s).*"
    expected: str = ""

    def fits(self, text: str) -> bool:
        return is_opaque(text) or bool(re.fullmatch(self.pattern, text))


class Limits(NamedTuple):
    # The keys below `cluster` that have an effect: always, and only on a cluster that we create.
    cluster_keys: tuple[str, ...]
    new_cluster_keys: tuple[str, ...] = ()
    # The keys below `driver`, besides `source`, that have an effect on the cloud's own driver.
    cloud_driver_keys: tuple[str, ...] = ()
    capacities: tuple[CapacityType, ...] = ()
    cluster_name: Form = Form()
    pool_name: Form = Form()
    admin: Form = Form()
    node_identity: Form = Form()
    tag_key: Form = Form()
    tag_value: Form = Form()
    reservation: Form = Form()
    subnet: Form = Form()
    # With {region} for the region's name.
    zone: Form = Form()
    # Label keys that the cloud keeps for itself.
    reserved_labels: str = "(?!)"
    # How many numbers a Kubernetes version may have, and the oldest in standard support.
    version_parts: int = 3
    oldest_version: tuple[int, ...] = ()
    disk_gb: tuple[int, int] = (1, 100_000)
    # Pools in a cluster, nodes in a pool, and tags on a resource. None where it sets no limit.
    max_pools: int | None = None
    max_nodes: int | None = None
    max_tags: int | None = None
    # Nodes of a pool in one zone, and nodes in a cluster.
    max_zone_nodes: int | None = None
    max_cluster_nodes: int | None = None
    # How many machines a pool may list, and by how many minor versions it may lag.
    max_machines: int = 1
    max_version_lag: int = 3
    # A pool's own version, and its pinned image where the cloud has such a thing.
    pool_version: Form = Form()
    node_image: Form | None = None
    # A registry that nodes must be granted, where the cloud has such a thing.
    registry: Form | None = None


class ControlPlane(NamedTuple):
    """What a lookup has found of a cluster that the stack does not create."""

    version: str


class Cloud(Addon):
    """Like an add-on, a cloud may shape a pool and add software. It also creates the nodes."""

    name: CloudName
    # As messages call it.
    title: str
    limits: Limits
    creates_nodes = False
    # The package of its Pulumi SDK.
    sdk = ""
    # The provider's keys that say where the cluster is. The first that is set counts.
    location_keys: tuple[str, ...] = ()
    project_key = ""
    # By lower-case name.
    machines: Mapping[str, Machine] = {}
    # For the CPU pool: general purpose, with 4 vCPUs.
    system_machine = ""
    default_driver: DriverSource = "operator"
    # Why the two sources of a driver cannot share a cluster, where they cannot.
    one_driver_source = ""
    # Whether the cloud runs the autoscaler itself, so that we cannot tell it much.
    runs_autoscaler = False
    effects: Mapping[Role, Effects] = {}
    # What its provider calls a pool's version, its pinned image and its Secure Boot switch.
    version_input = image_input = secure_boot_input = ""
    # Whether it upgrades the control plane and the pools unasked, so `cluster.version` is a floor.
    upgrades_itself = False
    billing = Billing()
    nodes = NodeTraits()

    def spell_machine(self, name: str) -> str:
        return name.lower()

    def seller_of(self, machine: str) -> str | None:
        """Returns the title of the cloud that has this machine, if any has."""
        return None

    def takes_attached_gpus(self, machine: str) -> bool:
        """Whether the machine comes without GPUs, and the stack file says which to attach."""
        return False

    def scaling_group(self, pool: PoolPlan) -> str | None:
        """Returns a pattern for the name by which cluster-autoscaler knows the pool.

        None where the cloud orders pools in a way of its own.
        """
        return None

    def operator_defaults(self, fleet: FleetSpec) -> Json:
        """Returns values of the GPU Operator's chart that the user may override."""
        return {}

    def operator_prerequisites(
        self, plan: Plan, namespace: KubernetesObject
    ) -> Iterable[KubernetesObject]:
        """Returns what the operator's namespace needs before any pod can run in it."""
        return ()

    def cluster_resources(self, plan: Plan) -> Mapping[Role, CloudResource]:
        """Returns the inputs of a cluster that the stack creates, and of its CPU pool."""
        return {}

    def pool_resources(self, pool: PoolPlan, plan: Plan) -> Mapping[Role, CloudResource]:
        """Returns the inputs of a pool that the stack creates."""
        return {}
