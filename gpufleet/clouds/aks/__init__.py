"""Azure Kubernetes Service."""

from dataclasses import replace

from gpufleet.clouds.aks import inputs
from gpufleet.clouds.aks.billing import BILLING
from gpufleet.clouds.aks.effects import EFFECTS
from gpufleet.clouds.aks.limits import LIMITS, SPOT_TAINT
from gpufleet.clouds.aks.machines import MACHINES
from gpufleet.clouds.managed import OPERATOR_TOOLKIT, ManagedCloud, image_toolkit
from gpufleet.merging import Json
from gpufleet.plan.model import PoolPlan
from gpufleet.spec.fleet import FleetSpec


class Aks(ManagedCloud):
    name, title, sdk = "aks", "AKS", "pulumi-azure-native"
    limits, machines, effects = LIMITS, MACHINES, EFFECTS
    billing = BILLING
    location_keys = ("azure-native:location",)
    system_machine = "Standard_D4s_v5"
    one_driver_source = "the operator's toolkit would overwrite AKS's"
    runs_autoscaler = True
    cluster_resources = staticmethod(inputs.cluster_resources)
    pool_resources = staticmethod(inputs.pool_resources)

    def spell_machine(self, name: str) -> str:
        return name

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        if pool.capacity == "spot":
            # AKS adds both by itself, and a pool that lacks them would drift.
            pool = pool.with_taints(SPOT_TAINT).with_labels({SPOT_TAINT.key: SPOT_TAINT.value})
        return replace(pool, os="ubuntu")

    def toolkit_values(self, by_operator: bool) -> Json:
        return OPERATOR_TOOLKIT if by_operator else image_toolkit("nvidia-container-runtime")


CLOUD = Aks()
