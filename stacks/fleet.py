"""The order that all clouds share: cluster, pools, provider, software."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TypedDict

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.components.common import (
    Cluster,
    Refusal,
    explicit_provider,
    place_of,
    preflight,
    report,
    with_providers,
)
from gpufleet.components.layers import GpuSoftware, connect
from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolOutputs
from gpufleet.problems import Problem, warning


@dataclass(frozen=True)
class Infrastructure:
    cluster: Cluster | None = None
    pools: Mapping[str, pulumi.Resource] = field(default_factory=dict)


class FleetOutputs(TypedDict):
    clusterName: pulumi.Input[str]
    kubeconfig: pulumi.Output[str] | None
    pools: dict[str, PoolOutputs]
    groups: dict[str, PoolOutputs]
    createdPools: list[str]
    fleet: pulumi.Output[Json]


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
        name = self.cluster.name if self.cluster else self.plan.cluster_name
        return {
            "clusterName": name,
            "kubeconfig": self.kubeconfig,
            "pools": self.software.pools,
            "groups": self.software.groups,
            "createdPools": [pool.name for pool in self.plan.created_pools],
            "fleet": self.software.record,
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
    opts = with_providers(opts)
    if plan.creates_cluster and (cluster_name or kubeconfig):
        raise Refusal(Problem("cluster.create", "must be false for a cluster of your own."))
    report(plan.warnings)
    _check_provider(plan, opts)

    built = _infrastructure(name, plan, cluster_name, opts)
    cluster, pools = built.cluster, list(built.pools.values())
    others = cluster.prepare_software(name, plan, opts) if cluster else []
    connection = connect(name, plan, cluster, [*pools, *others], kubeconfig, cluster_name, opts)
    software = GpuSoftware(name, plan, connection.needed, cluster, connection.opts)
    software.kubeconfig = connection.kubeconfig
    assert connection.provider
    return Fleet(plan, cluster, built.pools, connection.kubeconfig, connection.provider, software)


def _check_provider(plan: Plan, opts: pulumi.ResourceOptions) -> None:
    """Warns where an explicit provider puts the resources elsewhere than the plan says."""
    cloud = plan.platform
    if not explicit_provider(cloud.sdk.removeprefix("pulumi-"), opts):
        return
    # A cloud that has a key for the location sends that with each resource.
    has_key = "location" in (*cloud.limits.cluster_keys, *cloud.limits.new_cluster_keys)
    decided = (cloud.project_key, *(() if has_key else cloud.location_keys))
    report(
        warning(key, f"is {planned}, but the explicit provider's is {found}.", "Make them equal.")
        for key, found in place_of(cloud, opts).items()
        if key in decided and (planned := plan.config.values.get(key)) != found
    )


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
