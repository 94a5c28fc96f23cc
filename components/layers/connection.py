"""The step between a cluster and its software: the provider, and what it waits for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.addons.protection import LastUpdate
from gpufleet.catalog.names import POOL_LABEL
from gpufleet.components.common import (
    Cluster,
    after,
    check,
    filled_in,
    for_a_sibling,
    kubernetes_provider,
    once_known,
    settings_of,
    with_providers,
)
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan
from gpufleet.spec.config import NAMESPACE
from gpufleet.spec.fields import OPAQUE
from gpufleet.spec.record import record_of


class Connection(NamedTuple):
    # None where the caller's own provider is used.
    provider: k8s.Provider | None
    kubeconfig: pulumi.Output[str] | None
    # The pools, and anything else of the cloud's that the software needs.
    needed: Sequence[pulumi.Resource]
    # For the software's component.
    opts: pulumi.ResourceOptions


def connect(
    name: str,
    plan: Plan,
    cluster: Cluster | None,
    needed: Sequence[pulumi.Resource],
    kubeconfig: pulumi.Input[str] | None,
    cluster_name: pulumi.Input[str] | None,
    opts: pulumi.ResourceOptions | None,
    has_provider: bool = False,
) -> Connection:
    """Declares the Kubernetes provider beside the software, unless `opts` has the one to use."""
    if plan.platform.creates_nodes and len(plan.created_pools) < len(plan.pools):
        _check_last_update(name, plan)
    ready = cluster.ready if cluster else []
    if has_provider:
        return Connection(None, cluster.kubeconfig if cluster else None, needed, after(opts, ready))
    own = cluster.kubeconfig if cluster else filled_in(plan.spec.cluster.kubeconfig)
    secret = pulumi.Output.secret(source) if (source := kubeconfig or own) else None
    # Not cluster.name, which is only a label here: with a new provider for the same cluster,
    # Pulumi would install everything again and then delete it.
    identifier = cluster.id if cluster else cluster_name or "existing"
    # The provider tests its connection once, so it waits until the deployer's access has spread.
    waiting = after(for_a_sibling(opts), [*ready, *needed])
    provider = kubernetes_provider(name, plan, secret, identifier, waiting)
    ours = with_providers(opts).merge(pulumi.ResourceOptions(providers=[provider]))
    return Connection(provider, secret, needed, after(ours, ready))


def _check_last_update(name: str, plan: Plan) -> None:
    """Reads the stack's own outputs, which are all that a program can see of its state."""

    def judge(outputs: Json | None) -> None:
        pools = dig(outputs, "pools", default={})
        # Version 1 has no createdPools.
        labelled = [pool for pool in pools if dig(pools, pool, "nodeSelector", POOL_LABEL) == pool]
        check(plan, LastUpdate(dig(outputs, "createdPools", default=labelled)))

    stack = f"{pulumi.get_organization()}/{pulumi.get_project()}/{pulumi.get_stack()}"
    pulumi.StackReference(f"{name}-last-update", stack_name=stack).outputs.apply(judge)


def record(plan: Plan, kubeconfig: pulumi.Output[str] | None) -> pulumi.Output[Json]:
    """Returns the fleet's settings and its kubeconfig as a secret, for a stack output."""
    # Any Output may be a secret.
    late = (key for key, text in plan.config.values.items() if OPAQUE.search(text))
    secret_keys = plan.config.secret_keys | {key for key in late if key.startswith(NAMESPACE)}
    config = replace(plan.config, secret_keys=secret_keys)
    settings = once_known(
        plan, plan.config.values, lambda known: record_of(settings_of(known), config)
    )
    whole = pulumi.Output.all(settings, kubeconfig)
    return pulumi.Output.secret(whole.apply(lambda both: both[0] | {"kubeconfig": both[1]}))
