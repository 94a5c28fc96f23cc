"""Gathers pools that were declared one by one into the plan of their whole fleet."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import NamedTuple

import pulumi

from gpufleet.components.common import (
    Cluster,
    Owner,
    Pool,
    Refusal,
    Steps,
    after,
    as_steps,
    cluster_settings_of,
    explicit_provider,
    final_check,
    given,
    keys_of,
    plan_for,
    report,
    settings_of,
    with_providers,
)
from gpufleet.merging import Json, leaves, nest
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem, warning
from gpufleet.spec.config import NAMESPACE

from .args import ExistingPoolArgs, GpuOperatorArgs, InClusterArgs
from .connection import Connection, connect

_OF_THE_CLUSTER = ("context", "openshift", "distribution", "autoscaler")
# Stands for the kubeconfig of a provider that the caller has made.
_THEIRS = "[input]"


class Gathered(NamedTuple):
    plan: Plan
    cluster: Cluster | None
    pools: Sequence[Pool]
    kubeconfig: pulumi.Input[str] | None
    has_provider: bool
    # The checks that wait for an Output.
    checks: Steps

    def connect(
        self, name: str, opts: pulumi.ResourceOptions | None, with_add_ons: bool = False
    ) -> Connection:
        plan, cluster, opts = self.plan, self.cluster, after(opts, self.checks)
        needed: list[pulumi.Resource] = list(self.pools)
        if cluster and with_add_ons:
            in_cloud = with_providers(opts, cluster.cloud_provider)
            needed += cluster.prepare_software(name, plan, in_cloud)
        return connect(name, plan, cluster, needed, self.kubeconfig, None, opts, self.has_provider)


def gather(name: str, args: InClusterArgs, opts: pulumi.ResourceOptions | None) -> Gathered:
    """Checks the software's arguments and all pools together, as a stack file would hold them."""
    report(_listing_problems(name, args))
    pools = sorted((p for p in args.pools if isinstance(p, Pool)), key=lambda p: p.plan.name)
    # The TCPXO networks are named after the cluster component of their pools.
    first = sorted(pools, key=lambda pool: pool.plan.fabric_type != "tcpxo")[:1]
    cluster = args.cluster or next((pool.cluster for pool in first), None)
    has_provider = not (args.kubeconfig or args.context) and bool(
        explicit_provider("kubernetes", opts)
    )
    report(_cluster_problems(name, pools, cluster))
    plan = _plan(name, args, pools, cluster, has_provider)
    report(_disagreements(plan, pools, cluster), plan.config)
    report(_hazards(name, plan, cluster, has_provider))

    def unchanged(known: Plan) -> None:
        if _shape(known) != _shape(plan):
            cause = "holds an Output that decides which resources or selectors there are."
            report(
                [Problem("operator.values", cause, "Give a plain value.", "output")], plan.config
            )

    checks = final_check(plan, unchanged)
    if cluster:
        checks += [*cluster.judge_again(plan), *_same_cluster(name, pools, cluster)]
    return Gathered(plan, cluster, pools, args.kubeconfig, has_provider, checks)


def _plan(
    name: str,
    args: InClusterArgs,
    pools: Sequence[Pool],
    cluster: Cluster | None,
    has_provider: bool,
) -> Plan:
    own, arguments = given(args), {"cluster": ""}
    if isinstance(args, GpuOperatorArgs):
        shared = {field.name for field in fields(InClusterArgs)}
        own["operator"] = {key: own.pop(key) for key in list(own) if key not in shared}
        arguments["operator"] = ""
    kubeconfig = own.pop("kubeconfig", _THEIRS if has_provider else None)
    own["cluster"] = {key: own.pop(key) for key in _OF_THE_CLUSTER if key in own}
    own["cluster"] |= {} if cluster else {"kubeconfig": kubeconfig}
    own["pools"] = {
        pool.name: given(pool) | {"name": None, "create": False if cluster else None}
        for pool in args.pools
        if isinstance(pool, ExistingPoolArgs)
    }
    owner = Owner(name, arguments, has_software=True)
    keys = keys_of(owner, own)
    keys["charts"] = _with_locations(keys.get("charts", {}))
    keys["pools"] |= {
        pool.plan.name: settings_of(pool.made_from)["pools"][pool.plan.name] for pool in pools
    }
    if not cluster:
        return plan_for(owner, keys | {"cloud": "none"}, pulumi.get_stack())
    base, config = cluster_settings_of(cluster.plan), cluster.plan.config
    keys["cluster"] = base.get("cluster", {}) | keys["cluster"]
    return plan_for(owner, base | keys, config.stack, config.secret_keys)


def _with_locations(charts: Json) -> Json | None:
    """Adds the locations in the stack's configuration, through which a sandbox gives its charts."""
    configured = pulumi.Config(NAMESPACE).get_object("charts")
    for chart, entry in configured.items() if isinstance(configured, dict) else ():
        location = entry.get("location") if isinstance(entry, dict) else entry
        if location and isinstance(own := charts.get(chart) or {}, dict):
            charts[chart] = {"location": location} | own
    return charts or None


def _listing_problems(name: str, args: InClusterArgs) -> Iterator[Problem]:
    if not isinstance(args.pools, list | tuple):
        yield Problem(f"{name}.pools", "must be a plain list.")
        return
    seen = set()
    for index, pool in enumerate(args.pools):
        key = f"{name}.pools[{index}]"
        if not isinstance(pool, Pool | ExistingPoolArgs):
            yield Problem(key, "must be a pool's component, or ExistingPoolArgs.")
            continue
        pool_name = pool.plan.name if isinstance(pool, Pool) else pool.name
        if not isinstance(pool_name, str):
            yield Problem(f"{key}.name", "must be plain text.")
        elif pool_name in seen:
            yield Problem(key, f"is the second pool named {pool_name}.", "Rename one.")
        else:
            seen.add(pool_name)
    if not isinstance(args.cluster, Cluster | None):
        yield Problem(f"{name}.cluster", "must be a cluster's component.", "Or give kubeconfig.")


def _elsewhere(name: str, pool: Pool) -> Problem:
    cause = "is in another cluster than the other pools."
    return Problem(f"{name}.pools.{pool.plan.name}", cause, "Give each cluster its own software.")


def _cluster_problems(
    name: str, pools: Sequence[Pool], cluster: Cluster | None
) -> Iterator[Problem]:
    for pool in pools:
        assert cluster
        theirs, ours = pool.cluster.plan, cluster.plan
        # An existing AKS cluster is found without its location.
        places = {(each.region, each.project) for each in (theirs, ours) if each.cloud != "aks"}
        if theirs.cloud != ours.cloud or len(places) > 1:
            yield _elsewhere(name, pool)
        elif pool.plan.fabric_type == "tcpxo" and pool.cluster is not cluster:
            yield Problem(
                f"{name}.pools.{pool.plan.name}.cluster",
                "TCPXO pools share their cluster's networks.",
                "Give them all the same GkeCluster, which may have create=False.",
            )


def _same_cluster(name: str, pools: Sequence[Pool], cluster: Cluster) -> Steps:
    def compared(pool: Pool) -> pulumi.Output[None]:
        def compare(ids: list[str]) -> None:
            if ids[0].lower() != ids[1].lower():
                raise Refusal(_elsewhere(name, pool))

        return pulumi.Output.all(cluster.id, pool.cluster.id).apply(compare)

    return as_steps(*(compared(pool) for pool in pools if pool.cluster is not cluster))


def _disagreements(plan: Plan, pools: Sequence[Pool], cluster: Cluster | None) -> Iterator[Problem]:
    """Finds what was declared in one way, and would be otherwise with the whole fleet in view."""
    for pool in pools:
        alone, among_all = pool.plan, plan.pool(pool.plan.name)
        if alone.advertised != among_all.advertised:
            is_mixed = "mig-" in among_all.resource_name
            yield Problem(
                f"{alone.key}.mig_strategy",
                f"The pool expects {alone.resource_name}, but with this operator and these pools "
                f"its nodes advertise {among_all.resource_name}.",
                f'Give the pool mig_strategy="{"mixed" if is_mixed else "single"}".',
                "pool_disagrees",
            )
        elif (alone.labels, alone.taints) != (among_all.labels, among_all.taints):
            yield Problem(
                f"{alone.key}.priority",
                "Other pools of its group have one, which changes the labels of all.",
                "Give the pool a priority, such as 0.",
                "pool_disagrees",
            )
    if cluster and plan.creates_cluster:
        declared, needed = (
            dict(leaves(each.platform.cluster_resources(each)["cluster"].inputs))
            for each in (cluster.plan, plan)
        )
        for path, value in needed.items():
            if value is not None and declared.get(path) != value:
                fix = f"Give the cluster overrides={nest(path, value)}."
                yield Problem(
                    "pools", "need a setting that the cluster lacks.", fix, "cluster_lacks"
                )


def _hazards(
    name: str, plan: Plan, cluster: Cluster | None, has_provider: bool
) -> Iterator[Problem]:
    for pool in sorted(cluster.pool_names - plan.spec.pools.keys()) if cluster else ():
        cause = f"lacks {pool}, a pool of the same cluster, whose nodes then get no software."
        yield warning(f"{name}.pools", cause, "List it.")
    if cluster and plan.spec.registry.id and cluster.pool:
        cause = "needs a cluster's component, as the grant must outlive any one pool."
        yield Problem(f"{name}.registry.id", cause, "Give cluster=AksCluster(...), create=False.")
    if has_provider and plan.operator.delivery == "preinstalled" and plan.operator.config_data:
        yield warning(
            f"{name}.kubeconfig",
            "is absent, so your provider edits the preinstalled operator's ConfigMap.",
            "Give that enable_config_map_mutable=True and upsert_existing_objects=True.",
        )


def _shape(plan: Plan) -> object:
    pools = ((p.advertised, p.outputs, [layer.name for layer in p.layers]) for p in plan.pools)
    return list(pools), plan.operator.runtime_class
