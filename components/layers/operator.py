"""The GPU Operator, delivered by Helm or Argo CD, or found in place."""

from collections.abc import Sequence

import pulumi

from gpufleet.components.common import Component, check
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan
from gpufleet.plan.preinstalled import LivePolicy
from gpufleet.plan.software import operator_objects
from gpufleet.pulumi_private import output_of

from .objects import Steps, declare_all


class GpuOperator(Component):
    """The GPU Operator with its namespace and its sharing settings, once the pools exist."""

    plan: Plan
    runtime_class: pulumi.Input[str]
    # What a layer that needs the operator waits for.
    ready: Steps

    def __init__(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("GpuOperator", name, opts)
        self.plan, self.runtime_class = plan, plan.operator.runtime_class
        policy = [self._checked_policy()] if plan.operator.delivery == "preinstalled" else []
        made = declare_all({None: self}, operator_objects(plan), {}, {"pools": pools}, policy)
        self.ready = [*policy, *made.values(), *pools] if policy else list(made.values())[-1:]
        self.register_outputs({})

    def _checked_policy(self) -> pulumi.Input[pulumi.Resource]:
        """Reads the owner's ClusterPolicy. Removing a patch of it would delete their settings."""
        # The Kubernetes SDK's own CustomResource.get gives no access to the spec.
        policy = pulumi.CustomResource(
            "kubernetes:nvidia.com/v1:ClusterPolicy",
            f"{self.prefix}-cluster-policy",
            {"spec": None},
            self.child(id=self.plan.operator.cluster_policy),
        )
        spec = output_of(policy, "spec")

        def checked(found: Json | None) -> pulumi.Resource:
            if found is not None:  # mocks have no cluster to read
                check(self.plan, LivePolicy(found))
            return policy

        self.runtime_class = spec.apply(
            lambda found: dig(found, "operator", "runtimeClass") or self.plan.operator.runtime_class
        )
        return spec.apply(checked)
