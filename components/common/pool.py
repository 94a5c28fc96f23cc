"""What the pool components of all clouds share."""

from dataclasses import replace
from typing import Any, ClassVar

import pulumi

from gpufleet.clouds import find_cloud
from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolPlan, Toleration
from gpufleet.problems import Problem, warning
from gpufleet.pulumi_private import is_protected

from .args import GpuPoolArgs
from .base import Component, Steps, after, known_after
from .cluster import Cluster, label_for
from .keys import given, is_output
from .options import place_of, with_providers
from .planning import (
    Owner,
    cluster_settings_of,
    final_check,
    keys_of,
    overrides_check,
    plan_for,
    recorded,
    report,
)
from .preflight import preflight

# The arguments that describe a cluster which is given by its name.
_OF_THE_CLUSTER = ("resource_group", "location", "node_identity")


class Pool(Component):
    """A GPU pool that the stack creates."""

    kind: ClassVar[str]
    cluster_type: ClassVar[type[Cluster]]

    name: pulumi.Output[str]
    """Its name in the cloud. Unknown in a preview that creates or replaces it."""
    node_selector: dict[str, str]
    """The labels by which a pod selects its nodes."""
    tolerations: list[Toleration]
    """What a pod must tolerate."""
    resource_name: str
    """What a pod requests, such as `nvidia.com/gpu`."""
    cluster: Cluster
    """The cluster's component. Given a name, the pool has one of its own, which looks it up."""
    plan: PoolPlan
    # The plan that its inputs were made from. With arguments, it holds no other pool.
    made_from: Plan

    def _declare(self, after: Steps) -> pulumi.CustomResource:
        """Declares the pool's resources, and returns the one that holds its nodes."""
        raise NotImplementedError

    def _from_args(
        self, name: str, args: GpuPoolArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        pool = given(args)
        cluster, pool_name = pool.pop("cluster", None), pool.pop("name", name)
        if isinstance(cluster, self.cluster_type):
            opts = with_providers(opts, cluster.cloud_provider)
        plan = self._plan(name, pool_name, pool, cluster, opts)
        self.cluster_type.check_overrides(plan)
        is_component = isinstance(cluster, Cluster)
        preflight(plan, cluster.given_name if is_component else cluster, opts)
        recorded_name = cluster.name if is_component else cluster
        planned = plan.pool(pool_name)
        checks = final_check(plan) + overrides_check(
            plan,
            f"{planned.key}.overrides",
            planned.spec.overrides,
            lambda each: each.platform.pool_resources(each.pool(pool_name), each),
        )
        self._register(name, planned, plan, recorded_name, opts, checks)
        if is_component:
            self._finish(cluster, cluster.admit(plan))
        else:
            make: Any = self.cluster_type
            theirs = pulumi.ResourceOptions(self, depends_on=opts.depends_on if opts else None)
            self._finish(make(f"{name}-cluster", plan, cluster, theirs))

    def _from_plan(
        self,
        name: str,
        pool: PoolPlan,
        cluster: Cluster,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        self._register(name, pool, cluster.plan, cluster.name, opts)
        self._finish(cluster)

    def _plan(
        self,
        name: str,
        pool_name: str,
        pool: Json,
        cluster: object,
        opts: pulumi.ResourceOptions | None,
    ) -> Plan:
        """Returns the checked plan of a fleet that has this pool alone."""
        self._check_target(name, pool_name, pool, cluster)
        arguments = {f"pools.{pool_name}": "", "cluster": "", "cluster.name": "cluster"}
        owner = Owner(name, arguments, pool=pool_name)
        own: Json = {key: pool.pop(key) for key in ("tags", "preflight") if key in pool}
        if strategy := pool.pop("mig_strategy", None):
            own["operator"] = {"values": {"mig": {"strategy": strategy}}}
        if isinstance(cluster, Cluster):
            base, config = cluster_settings_of(cluster.plan), cluster.plan.config
            keys = keys_of(owner, own | {"pools": {pool_name: pool}})
            keys["tags"] = base.get("tags", {}) | keys.get("tags", {})
            return plan_for(owner, base | keys, config.stack, config.secret_keys)
        theirs = {key: pool.pop(key, None) for key in _OF_THE_CLUSTER}
        theirs |= {"create": False, "name": None if is_output(cluster) else cluster}
        cloud = find_cloud(self.cluster_type.cloud)
        keys = keys_of(owner, own | {"cluster": theirs, "pools": {pool_name: pool}})
        return plan_for(
            owner, keys | {"cloud": cloud.name} | place_of(cloud, opts), label_for(name)
        )

    def _check_target(self, name: str, pool_name: object, pool: Json, cluster: object) -> None:
        problems, kind = [], self.cluster_type.kind
        if not isinstance(pool_name, str):
            problems.append(Problem(f"{name}.name", "must be plain text."))
        if isinstance(cluster, self.cluster_type):
            for key in pool.keys() & _OF_THE_CLUSTER:
                fix = f"Give it to the {kind}."
                problems.append(Problem(f"{name}.{key}", "is for a cluster given by name.", fix))
            if pool_name in cluster.pool_names:
                cause = f"The cluster has a pool named {pool_name} already."
                problems.append(Problem(f"{name}.name", cause, "Choose another."))
            if cluster.has_software:
                cause = "has its software already, which knows nothing of this pool."
                fix = "Declare the pool first, and list it in GpuSoftware."
                problems.append(warning(f"{name}.cluster", cause, fix))
        elif not (is_output(cluster) or (isinstance(cluster, str) and cluster)):
            cause = f"must be a cluster's name, or the component {kind}."
            problems.append(Problem(f"{name}.cluster", cause, "Of a resource, give its name."))
        report(problems)

    def _register(
        self,
        name: str,
        pool: PoolPlan,
        plan: Plan,
        cluster_name: pulumi.Input[str],
        opts: pulumi.ResourceOptions | None,
        checks: Steps = (),
    ) -> None:
        inputs = recorded(plan, "pools", pool.spec) | {"name": pool.name, "cluster": cluster_name}
        inputs["tags"] = plan.tags or None
        opts = self._own_options(after(with_providers(opts), checks))
        Component.__init__(self, self.kind, name, opts, inputs)
        if is_protected(self) and pool.spec.protect is not False:
            pool = replace(pool, protect=True)
        self.plan, self.made_from = pool, plan
        self.node_selector, self.tolerations = pool.node_selector, pool.tolerations
        self.resource_name = pool.resource_name

    def _own_options(self, opts: pulumi.ResourceOptions) -> pulumi.ResourceOptions:
        return opts

    def _finish(self, cluster: Cluster, steps: Steps = ()) -> None:
        self.cluster = cluster
        cluster.pool_names.add(self.plan.name)
        self.name = known_after(self._declare(steps), self.plan.name)
        self.register_outputs({"name": self.name, **self.plan.outputs})
