"""What only Google can tell about a stack, and the rules that judge it in a preview."""

from typing import NamedTuple

from gpufleet.clouds.gke.rules import version_problems
from gpufleet.plan.model import Plan
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import Problem


class ExistingCluster(NamedTuple):
    version: str
    is_autopilot: bool = False
    has_dataplane_v2: bool = True
    has_multi_networking: bool = True
    is_dual_stack: bool = False


@facts_rule(ExistingCluster)
def gke_cluster_can_carry_the_pools(cluster: ExistingCluster, plan: Plan) -> Problems:
    if cluster.is_autopilot:
        cause = "is an Autopilot cluster, which cannot run the GPU Operator."
        yield Problem("cluster.name", cause, "Use a Standard one.")
    yield from version_problems(plan, cluster.version)
    for pool in plan.pools:
        lacks = {
            "Dataplane V2": pool.fabric and not cluster.has_dataplane_v2,
            "multi-networking": pool.fabric_type == "tcpxo" and not cluster.has_multi_networking,
            "IPv4 alone": pool.fabric and cluster.is_dual_stack,
        }
        if missing := [feature for feature, is_missing in lacks.items() if is_missing]:
            yield Problem(
                f"{pool.key}.fabric",
                f"{pool.fabric_type} needs a cluster created with {' and '.join(missing)}.",
                "Use another cluster, or let gpufleet create one.",
            )
