"""Amazon Elastic Kubernetes Service."""

from collections.abc import Iterator
from dataclasses import replace

from gpufleet.clouds.eks import inputs
from gpufleet.clouds.eks.billing import BILLING
from gpufleet.clouds.eks.effects import EFFECTS
from gpufleet.clouds.eks.limits import LIMITS
from gpufleet.clouds.eks.machines import MACHINES
from gpufleet.clouds.managed import ManagedCloud, image_toolkit
from gpufleet.merging import Json
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.spec.fleet import FleetSpec

ACCELERATOR_LABEL = "k8s.amazonaws.com/accelerator"
DEFAULT_DISK_GB = 200


class Eks(ManagedCloud):
    name, title, sdk = "eks", "EKS", "pulumi-aws"
    limits, machines, effects = LIMITS, MACHINES, EFFECTS
    billing = BILLING
    location_keys = ("aws:region",)
    system_machine = "m6i.xlarge"
    cluster_resources = staticmethod(inputs.cluster_resources)
    pool_resources = staticmethod(inputs.pool_resources)

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        if ACCELERATOR_LABEL not in pool.spec.labels:
            # Without it the autoscaler adds more nodes while a new one waits for its device plugin.
            model = pool.machine.gpu.model.lower().replace(" ", "-")
            pool = pool.with_labels({ACCELERATOR_LABEL: model})
        return replace(pool, os="al2023", disk_gb=pool.disk_gb or DEFAULT_DISK_GB)

    def toolkit_values(self, by_operator: bool) -> Json:
        # Otherwise some plugin versions hand every EFA device to each GPU pod.
        plugin = {"env": [{"name": "MOFED_ENABLED", "value": "false"}]}
        return image_toolkit("nvidia") | {"devicePlugin": plugin}

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
        was, now = edit.was.size, edit.now.size
        if now.autoscaled and (now.max < was.max or now.min > was.min):
            yield SideEffect(
                "EKS rejects bounds that exclude the current size: scale the node group first."
            )
        yield from super().pool_side_effects(edit)

    def side_effects(self, old: Plan, new: Plan) -> Iterator[SideEffect]:
        yield from super().side_effects(old, new)
        if (
            old.spec.cluster.network != new.spec.cluster.network
            and old.cluster_name == new.cluster_name
        ):
            yield SideEffect(
                "The provider sends the new subnets to the same cluster, and EKS rejects those of "
                "another VPC. To move to one, change cluster.name too, which replaces the cluster.",
                is_caution=True,
            )


CLOUD = Eks()
