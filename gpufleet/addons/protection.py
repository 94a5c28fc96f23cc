"""Keeps what was protected from being lost by the very edit that lifts its protection.

Pulumi refuses a replacement only while the old and the new state are both protected. So each
protected pool and cluster has a small protected marker that is made from it. Replacing the pool
would replace the marker first, and Pulumi judges that by the old state alone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpufleet.plan.addon import Addon, PoolEdit, SideEffect
from gpufleet.plan.inputs import KubernetesObject, Late, manifest
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import Problem


class LastUpdate(NamedTuple):
    """What the stack's outputs say of its last update."""

    created_pools: Sequence[str]


class Protection(Addon):
    name = "protection"

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if plan.creates_cluster:
            yield _marker("gpufleet-cluster", "cluster", plan.spec.cluster.protect)
        for pool in plan.created_pools:
            # A written false keeps the marker, as an update must lift its protection too.
            if pool.protect_option is not None:
                yield _marker(pool.object_name("gpufleet-pool"), pool.key, pool.protect, pool.name)

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
        if edit.was.protect and edit.now.created and edit.now.protect_option is None:
            yield SideEffect(
                "It is protected, and Pulumi refuses to drop that by itself. Write protect: true "
                "to keep it, or protect: false.",
                is_caution=True,
            )


def _marker(name: str, key: str, protect: bool, pool: str | None = None) -> KubernetesObject:
    # Immutable, so that the provider replaces it where it would otherwise update it.
    data = {"guards": Late(key)}
    body = manifest("v1", "ConfigMap", name, "kube-system", immutable=True, data=data)
    return KubernetesObject(
        f"protects-{key}", body, after=(), pool=pool, options={"protect": protect}
    )


@facts_rule(LastUpdate)
def created_pool_stays_ours(last: LastUpdate, plan: Plan) -> Problems:
    for pool in plan.pools:
        if not pool.created and pool.name in last.created_pools:
            yield Problem(
                f"{pool.key}.create",
                "gpufleet created this pool and cannot hand it over: false would delete its nodes.",
                "Remove the key. For other nodes, add a pool of another name.",
            )
