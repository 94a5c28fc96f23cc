"""The order that all clouds share: cluster, pools, provider, software."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from typing import TypedDict

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.addons.protection import LastUpdate
from gpufleet.catalog.names import POOL_LABEL
from gpufleet.components.common import (
    Cluster,
    Refusal,
    check,
    kubernetes_provider,
    preflight,
    report,
)
from gpufleet.components.layers import GpuSoftware
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolOutputs
from gpufleet.problems import Problem


@dataclass(frozen=True)
class Infrastructure:
    cluster: Cluster | None = None
    pools: Mapping[str, pulumi.Resource] = field(default_factory=dict)
    # Anything else of the cloud's that the software needs.
    others: Sequence[pulumi.Resource] = ()


class FleetOutputs(TypedDict):
    clusterName: pulumi.Input[str]
    kubeconfig: pulumi.Output[str] | None
    pools: dict[str, PoolOutputs]
    groups: dict[str, PoolOutputs]
    createdPools: list[str]


@dataclass(frozen=True)
class Fleet:
    """What `deploy` has declared."""

    plan: Plan
    cluster: Cluster | None
    pools: Mapping[str, pulumi.Resource]
    kubeconfig: pulumi.Output[str] | None
    provider: k8s.Provider
    software: GpuSoftware

    @property
    def outputs(self) -> FleetOutputs:
        pools = {pool.name: pool.outputs for pool in self.plan.pools}
        name = self.cluster.name if self.cluster else self.plan.cluster_name
        return {
            "clusterName": name,
            "kubeconfig": self.kubeconfig,
            "pools": pools,
            "groups": {group: self.plan.target(group).outputs for group in self.plan.groups},
            "createdPools": [pool.name for pool in self.plan.created_pools],
        }


def deploy(
    plan: Plan,
    name: str = "gpufleet",
    *,
    cluster_name: pulumi.Input[str] | None = None,
    kubeconfig: pulumi.Input[str] | None = None,
    opts: pulumi.ResourceOptions | None = None,
) -> Fleet:
    """Declares a plan's resources, each named after `name`.

    `cluster_name` and `kubeconfig` are for a cluster that the caller's program creates, in a
    plan with `cluster.create: false`. They may be Outputs.
    """
    opts = opts or pulumi.ResourceOptions()
    if plan.creates_cluster and (cluster_name or kubeconfig):
        raise Refusal(Problem("cluster.create", "must be false for a cluster of your own."))
    report(plan.warnings)
    if opts.protect:
        pools = (replace(pool, protect=pool.spec.protect is not False) for pool in plan.pools)
        plan = replace(plan, pools=tuple(pools))
    if plan.platform.creates_nodes and len(plan.created_pools) < len(plan.pools):
        _check_last_update(name, plan)

    built = _infrastructure(name, plan, cluster_name, opts)
    cluster = built.cluster
    source = kubeconfig or (cluster.kubeconfig if cluster else plan.spec.cluster.kubeconfig)
    secret = pulumi.Output.secret(source) if source else None
    # Not cluster.name, which is only a label here: with a new provider for the same cluster,
    # Pulumi would install everything again and then delete it.
    identifier = cluster.id if cluster else cluster_name or "existing"
    needed = [*built.pools.values(), *built.others]
    # The provider tests its connection once, so it waits until the deployer's access has spread.
    waiting = pulumi.ResourceOptions(depends_on=[*(cluster.ready if cluster else ()), *needed])
    provider = kubernetes_provider(name, plan, secret, identifier, opts.merge(waiting))

    after = pulumi.ResourceOptions(
        providers=[provider], depends_on=cluster.ready if cluster else []
    )
    software = GpuSoftware(name, plan, needed, cluster, opts.merge(after))
    return Fleet(plan, cluster, built.pools, secret, provider, software)


def _check_last_update(name: str, plan: Plan) -> None:
    """Reads the stack's own outputs, which are all that a program can see of its state."""

    def judge(outputs: Json | None) -> None:
        pools = dig(outputs, "pools", default={})
        # Version 1 has no createdPools.
        labelled = [pool for pool in pools if dig(pools, pool, "nodeSelector", POOL_LABEL) == pool]
        check(plan, LastUpdate(dig(outputs, "createdPools", default=labelled)))

    stack = f"{pulumi.get_organization()}/{pulumi.get_project()}/{pulumi.get_stack()}"
    pulumi.StackReference(f"{name}-last-update", stack_name=stack).outputs.apply(judge)


def _infrastructure(
    name: str, plan: Plan, cluster_name: pulumi.Input[str] | None, opts: pulumi.ResourceOptions
) -> Infrastructure:
    if not plan.platform.sdk:
        return Infrastructure()
    if not find_spec((package := plan.platform.sdk).replace("-", "_")):
        fix = f"Install gpufleet with its extra, gpufleet[{plan.cloud}]."
        raise Refusal(
            Problem("cloud", f"{plan.cloud} needs the package {package}.", fix, "missing_sdk")
        )
    preflight(plan, cluster_name, opts)
    # Imported only now: a cloud's SDK takes seconds to load.
    built: Infrastructure = import_module(f".{plan.cloud}", __package__).build(
        name, plan, cluster_name, opts
    )
    return built
