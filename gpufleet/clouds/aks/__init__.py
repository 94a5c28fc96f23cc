"""Azure Kubernetes Service."""

from collections.abc import Iterator
from dataclasses import replace

from gpufleet.clouds.aks import inputs
from gpufleet.clouds.aks.billing import BILLING
from gpufleet.clouds.aks.effects import EFFECTS
from gpufleet.clouds.aks.limits import LIMITS, SPOT_TAINT
from gpufleet.clouds.aks.machines import MACHINES
from gpufleet.clouds.aks.nodes import NODES
from gpufleet.clouds.managed import OPERATOR_TOOLKIT, ManagedCloud, image_toolkit
from gpufleet.merging import Json
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import PoolPlan
from gpufleet.spec.fleet import FleetSpec


class Aks(ManagedCloud):
    name, title, sdk = "aks", "AKS", "pulumi-azure-native"
    limits, machines, effects = LIMITS, MACHINES, EFFECTS
    billing, nodes = BILLING, NODES
    location_keys = ("azure-native:location",)
    system_machine = "Standard_D4s_v5"
    one_driver_source = "the operator's toolkit would overwrite AKS's"
    runs_autoscaler = True
    version_input, image_input = "orchestratorVersion", "creationData"
    secure_boot_input = "securityProfile.enableSecureBoot"
    cluster_resources = staticmethod(inputs.cluster_resources)
    pool_resources = staticmethod(inputs.pool_resources)

    def spell_machine(self, name: str) -> str:
        return name

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        if pool.capacity == "spot":
            # AKS adds both by itself, and a pool that lacks them would drift.
            pool = pool.with_taints(SPOT_TAINT).with_labels({SPOT_TAINT.key: SPOT_TAINT.value})
        is_azure_linux = pool.spec.os == "azurelinux" and pool.driver.source == "cloud"
        pool = replace(pool, os="azurelinux" if is_azure_linux else "ubuntu")
        return super().shape_pool(pool, fleet)

    def scaling_group(self, pool: PoolPlan) -> str:
        return f"^aks-{pool.name}-"

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
        was, now = edit.was, edit.now
        is_pinned = now.spec.node_image and now.spec.node_image == was.spec.node_image
        if is_pinned and was.version != now.version:
            yield SideEffect(
                "The snapshot in nodeImage is of the old version, so this edit breaks the pin. "
                "Name a snapshot of the new version too.",
                is_caution=True,
            )
        if now.spec.node_image not in (None, was.spec.node_image) and was.version == now.version:
            yield SideEffect(
                "AKS may leave running nodes on their image. To move them, run: az aks nodepool "
                "upgrade --node-image-only --snapshot-id ID",
                is_caution=True,
            )
        yield from super().pool_side_effects(edit)

    def toolkit_values(self, by_operator: bool) -> Json:
        return OPERATOR_TOOLKIT if by_operator else image_toolkit("nvidia-container-runtime")


CLOUD = Aks()
