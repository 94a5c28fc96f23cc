"""Google Kubernetes Engine."""

from collections.abc import Iterator
from dataclasses import replace

from gpufleet.catalog.names import GKE_DRIVER_DIR
from gpufleet.clouds.gke import inputs, priorities, software
from gpufleet.clouds.gke.billing import BILLING
from gpufleet.clouds.gke.effects import EFFECTS
from gpufleet.clouds.gke.limits import LIMITS
from gpufleet.clouds.gke.machines import MACHINES
from gpufleet.clouds.gke.nodes import NODES
from gpufleet.clouds.managed import OPERATOR_TOOLKIT, ManagedCloud
from gpufleet.merging import Json, merge
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import Plan, PoolPlan, Taint
from gpufleet.spec.fleet import FleetSpec

ARM_TAINT = Taint("kubernetes.io/arch", "arm64", "NoSchedule")
QUEUED_TAINT = Taint("cloud.google.com/gke-queued", "true", "NoSchedule")
# So that a node has one device plugin, the operator's.
NO_PLUGIN_LABEL = "gke-no-default-nvidia-gpu-device-plugin"


class Gke(ManagedCloud):
    name, title, sdk = "gke", "GKE", "pulumi-gcp"
    limits, machines, effects = LIMITS, MACHINES, EFFECTS
    billing, nodes = BILLING, NODES
    location_keys, project_key = ("gcp:region", "gcp:zone"), "gcp:project"
    system_machine = "e2-standard-4"
    one_driver_source = "the operator looks for the driver in one directory"
    runs_autoscaler, resends_size, upgrades_itself = True, False, True
    version_input = "version"
    secure_boot_input = "nodeConfig.shieldedInstanceConfig.enableSecureBoot"
    cluster_resources = staticmethod(inputs.cluster_resources)
    pool_resources = staticmethod(inputs.pool_resources)
    layers = staticmethod(software.layers)
    objects = staticmethod(software.objects)
    operator_prerequisites = staticmethod(software.operator_prerequisites)

    def takes_attached_gpus(self, machine: str) -> bool:
        return machine.startswith("n1-")

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        size = pool.size
        if size.autoscaled and pool.spec.nodes.initial is None:
            # GKE starts each zone with as many nodes.
            even = size.min - size.min % max(1, len(pool.spec.zones))
            size = replace(size, initial=0 if pool.capacity == "flex-start" else even)
        if pool.machine.arch == "arm64":
            pool = pool.with_taints(ARM_TAINT)
        if inputs.is_queued(pool):
            pool = pool.with_taints(QUEUED_TAINT)
        if pool.has_software:
            pool = pool.with_labels({NO_PLUGIN_LABEL: "true"})
        pool = replace(pool, size=size, os="cos" if pool.driver.source == "cloud" else "ubuntu")
        return super().shape_pool(priorities.in_compute_class(pool, fleet), fleet)

    def toolkit_values(self, by_operator: bool) -> Json:
        on_cos = {
            "toolkit": {"installDir": GKE_DRIVER_DIR},
            "hostPaths": {"driverInstallDir": GKE_DRIVER_DIR},
            "cdi": {"enabled": True},
        }
        return merge(OPERATOR_TOOLKIT, {} if by_operator else on_cos)

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
        was, now = edit.was, edit.now
        if set(was.spec.zones or [""]) - set(now.spec.zones or [""]):
            yield SideEffect("Its nodes in a zone that it leaves are deleted.", loses_nodes=True)
        elif was.spec.zones != now.spec.zones and not now.size.autoscaled:
            had, has = (pool.size.max // len(pool.spec.zones) for pool in (was, now))
            if has < had:
                text = f"Each zone goes from {had} nodes to {has}, so running nodes are deleted."
                yield SideEffect(text, loses_nodes=True)
        if now.version and not was.version:
            yield SideEffect("Its nodes do not roll if they already run this version.")
        if now.spec.version and not was.spec.version:
            yield SideEffect(
                "The provider may send the hold only when it creates a pool. Afterwards see "
                "whether the pool has a maintenancePolicy (gcloud container node-pools describe). "
                "If not, give the cluster a maintenance exclusion for its nodes.",
                is_caution=True,
            )
        if was.spec.version and not now.spec.version:
            yield SideEffect(
                "The provider may leave the hold in place, and GKE then does not upgrade the pool "
                "until its version's support ends. Keep version, and raise it yourself.",
                is_caution=True,
            )
        yield from super().pool_side_effects(edit)

    def side_effects(self, old: Plan, new: Plan) -> Iterator[SideEffect]:
        yield from super().side_effects(old, new)
        if old.spec.cluster.private and "private" not in new.spec.cluster.given():
            text = "The cluster stays private. To open it, write cluster.private: false."
            yield SideEffect(text, is_caution=True)


CLOUD = Gke()
