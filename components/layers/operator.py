"""The GPU Operator, delivered by Helm or Argo CD, or found in place."""

from collections.abc import Sequence
from typing import Any, cast, overload

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.components.common import Component, Steps, check, recorded, report
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan
from gpufleet.plan.preinstalled import LivePolicy
from gpufleet.plan.software import addon_objects, operator_objects
from gpufleet.problems import warning
from gpufleet.pulumi_private import output_of

from .args import GpuOperatorArgs
from .gathering import gather
from .objects import declare_all


class GpuOperator(Component):
    """The GPU Operator with its namespace and its sharing settings, once the pools exist."""

    plan: Plan
    release: "k8s.helm.v3.Release | None"
    """The chart's release. None with Argo CD, or with a preinstalled operator."""
    provider: pulumi.ProviderResource | None
    """The Kubernetes provider that reaches the cluster."""
    runtime_class: pulumi.Input[str]
    """The RuntimeClass of a pod that reads NVML."""
    # What a layer that needs the operator waits for.
    ready: Steps

    @overload
    def __init__(
        self, name: str, args: GpuOperatorArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(GpuOperatorArgs, name, given, named)

    def _from_args(
        self, name: str, args: GpuOperatorArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        fleet = gather(name, args, opts)
        if left_out := [part for part, items in addon_objects(fleet.plan).items() if items]:
            cause = f"also need what GpuOperator does not declare: {', '.join(left_out)}."
            report([warning(f"{name}.pools", cause, "Use GpuSoftware, unless you supply that.")])
        self._from_plan(name, fleet.plan, fleet.pools, fleet.connect(name, opts).opts)

    def _from_plan(
        self,
        name: str,
        plan: Plan,
        pools: Sequence[pulumi.Resource] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        inputs = recorded(plan, "operator", plan.spec.operator)
        Component.__init__(self, "GpuOperator", name, opts, inputs)
        self.provider = self.get_provider("kubernetes:index:Any")
        self.plan, self.runtime_class = plan, plan.operator.runtime_class
        policy = [self._checked_policy()] if plan.operator.delivery == "preinstalled" else []
        made = declare_all({None: self}, operator_objects(plan), {}, {"pools": pools}, policy)
        self.ready = [*policy, *made.values(), *pools] if policy else list(made.values())[-1:]
        self.release = next(
            (cast(Any, made[item]) for item in made if item.kind == "Release"), None
        )
        self.register_outputs(
            {"namespace": plan.operator.namespace, "runtimeClass": self.runtime_class}
        )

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
