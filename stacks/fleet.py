"""The order that all clouds share: cluster, pools, provider, software."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TypedDict

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.components.common import Cluster, Refusal, kubernetes_provider, report
from gpufleet.components.layers import GpuSoftware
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
        return {"clusterName": name, "kubeconfig": self.kubeconfig, "pools": pools}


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
    # Imported only now: a cloud's SDK takes seconds to load.
    built: Infrastructure = import_module(f".{plan.cloud}", __package__).build(
        name, plan, cluster_name, opts
    )
    return built
