"""Amazon Elastic Kubernetes Service."""

from collections.abc import Iterator
from dataclasses import replace

from gpufleet.catalog.names import GPU
from gpufleet.clouds.eks import inputs
from gpufleet.clouds.eks.billing import BILLING
from gpufleet.clouds.eks.effects import EFFECTS
from gpufleet.clouds.eks.launch_template import launch_template
from gpufleet.clouds.eks.limits import ACCELERATOR_LABEL, LIMITS
from gpufleet.clouds.eks.machines import MACHINES
from gpufleet.clouds.eks.nodes import NODES
from gpufleet.clouds.managed import ManagedCloud, image_toolkit
from gpufleet.merging import Json, without
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.spec.fleet import FleetSpec

DEFAULT_DISK_GB = 200


class Eks(ManagedCloud):
    name, title, sdk = "eks", "EKS", "pulumi-aws"
    limits, machines, effects = LIMITS, MACHINES, EFFECTS
    billing, nodes = BILLING, NODES
    location_keys = ("aws:region",)
    system_machine = "m6i.xlarge"
    version_input, image_input = "version", "releaseVersion"
    cluster_resources = staticmethod(inputs.cluster_resources)
    pool_resources = staticmethod(inputs.pool_resources)

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        # With this label the autoscaler waits for a new node's nvidia.com/gpu, and meanwhile adds
        # no more nodes. For a node that never has that resource it would wait for ever.
        has_gpus = GPU in (pool.resource_name, *pool.other_devices)
        if pool.created and has_gpus and ACCELERATOR_LABEL not in pool.spec.labels:
            model = pool.machine.gpu.model.lower().replace(" ", "-")
            pool = pool.with_labels({ACCELERATOR_LABEL: model})
        pool = replace(pool, os="al2023", disk_gb=pool.disk_gb or DEFAULT_DISK_GB)
        return super().shape_pool(pool, fleet)

    def scaling_group(self, pool: PoolPlan) -> str:
        return f"^eks-{pool.name}-[0-9a-f]{{8}}-"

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
        pin = edit.now.spec.node_image
        if pin and pin == edit.was.spec.node_image:
            templates = launch_template(edit.was, edit.old), launch_template(edit.now, edit.new)
            if without(templates[0], "tags") != without(templates[1], "tags"):
                yield SideEffect(
                    "This edit breaks the pin: the provider sends nodeImage only when it changes, "
                    "so EKS takes its newest image. Change nodeImage in the same update.",
                    is_caution=True,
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
