"""Works out what a drain would do, and what stands in its way. It changes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gpufleet.live.drain.jobs import jobs_that_would_fail
from gpufleet.live.drain.room import future_places, live_places, place_pods
from gpufleet.live.kube import (
    annotations_of,
    daemon_set_of,
    full_name,
    is_deleted,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    satisfies,
    some_of,
)
from gpufleet.live.nodes import comes_and_goes, members
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.problems import Problem, RefusedError, suggestion


class Target(NamedTuple):
    pool: PoolPlan
    # None is the whole pool.
    node: str | None = None

    def nodes(self, cluster_nodes: Sequence[Json]) -> list[Json]:
        found = members(self.pool, cluster_nodes)
        return [node for node in found if self.node in (None, name_of(node))]

    def check(self, cluster_nodes: Sequence[Json]) -> None:
        if self.node is not None and not self.nodes(cluster_nodes):
            names = [name_of(node) for node in members(self.pool, cluster_nodes)]
            hint = suggestion(self.node, names) or f"It has {some_of(names) or 'no node'}."
            cause = f"{self.node} is not a node of the pool {self.pool.name}."
            raise RefusedError(Problem("--node", cause, hint, "unknown_node"))


class Obstacle(NamedTuple):
    cause: str
    fix: str
    can_force: bool = True


@dataclass(frozen=True)
class Survey:
    nodes: list[Json]
    pods: list[Json]
    obstacles: list[Obstacle]
    notes: list[str]


def pods_to_evict(nodes: Sequence[Json], pods: Sequence[Json]) -> list[Json]:
    """Leaves out DaemonSet pods and static pods, which belong to their node."""
    names = set(map(name_of, nodes))
    return [
        pod
        for pod in pods
        if dig(pod, "spec", "nodeName") in names
        and not daemon_set_of(pod)
        and "kubernetes.io/config.mirror" not in annotations_of(pod)
    ]


def survey(
    target: Target,
    plan: Plan,
    nodes: Sequence[Json],
    pods: Sequence[Json],
    budgets: Sequence[Json],
    jobs: Sequence[Json],
) -> Survey:
    """`pods` are those of the whole cluster that have not finished."""
    drained = target.nodes(nodes)
    evicted = pods_to_evict(drained, pods)
    moving = [pod for pod in evicted if not is_deleted(pod)]
    names = set(map(name_of, drained))
    places = live_places(plan, (node for node in nodes if name_of(node) not in names), pods)
    without_room = place_pods(moving, places, plan)
    emptied = None if target.node else target.pool.name
    places += future_places(plan, nodes, emptied, len(without_room))
    stranded = place_pods(without_room, places, plan)

    obstacles = [*_budgets(moving, budgets), *_bare_pods(moving), *_last_tries(moving, jobs)]
    if stranded:
        unfit = [pod for pod in stranded if not any(place.admits(pod) for place in places)]
        obstacles += _no_room(target, plan, unfit, [pod for pod in stranded if pod not in unfit])
    if moving and emptied:
        obstacles += _regrowth(target.pool, plan, len(drained))
    return Survey(drained, evicted, obstacles, list(_notes(target, moving, without_room, stranded)))


def _listed(objects: Sequence[Json]) -> str:
    return some_of(list(map(full_name, objects)))


def _budgets(pods: Sequence[Json], budgets: Sequence[Json]) -> Iterator[Obstacle]:
    """Finds the budgets that would allow no eviction even if all of their pods were healthy."""
    for budget in budgets:
        selector, status = dig(budget, "spec", "selector"), budget.get("status") or {}
        needed, expected = status.get("desiredHealthy", 0), status.get("expectedPods", 0)
        is_current = status.get("observedGeneration") == budget["metadata"].get("generation")
        if selector is None or not is_current or not needed or needed < expected:
            continue
        covered = [
            pod
            for pod in filter(is_ready, pods)
            if namespace_of(pod) == namespace_of(budget)
            and (selector.get("matchLabels") or {}).items() <= labels_of(pod).items()
            and satisfies(labels_of(pod), selector.get("matchExpressions") or ())
        ]
        if covered:
            yield Obstacle(
                f"The PodDisruptionBudget {full_name(budget)} allows no eviction of "
                f"{_listed(covered)}: it needs {needed} healthy pods of {expected}.",
                "Add a replica, or relax the budget.",
                can_force=False,
            )


def _bare_pods(pods: Sequence[Json]) -> Iterator[Obstacle]:
    if bare := [pod for pod in pods if not pod["metadata"].get("ownerReferences")]:
        cause = f"No controller would start {_listed(bare)} again."
        yield Obstacle(cause, "Let such pods finish, or delete them.")


def _last_tries(pods: Sequence[Json], jobs: Sequence[Json]) -> Iterator[Obstacle]:
    if ending := jobs_that_would_fail(pods, jobs):
        cause = f"These Jobs have no retry left, and would fail for good: {_listed(ending)}."
        yield Obstacle(cause, "Let them finish, or suspend them and resume them after the drain.")


def _no_room(target: Target, plan: Plan, unfit: list[Json], crowded: list[Json]) -> list[Obstacle]:
    pool, found = target.pool, []
    if unfit and pool.group and len(plan.groups[pool.group]) > 1:
        fix = (
            "Wait until the group's other pools have nodes, and give the pods the selector and "
            f"the tolerations of the group {pool.group}."
        )
    else:
        fix = f"Add a pool, give it the same `group` as {pool.name}, and select that group."
    if unfit:
        found.append(Obstacle(f"No other node would admit {_listed(unfit)}.", fix))
    if crowded:
        cause = f"Too few GPUs are free elsewhere for {_listed(crowded)}, and no pool can add them."
        found.append(Obstacle(cause, "Add nodes, or wait until the new ones advertise their GPUs."))
    return found


def _regrowth(pool: PoolPlan, plan: Plan, size: int) -> Iterator[Obstacle]:
    """An autoscaler takes the evicted pods as a reason to add nodes to the same pool."""
    peers = plan.groups[pool.group] if pool.group else []
    is_outranked = any(
        peer.size.autoscaled and (peer.spec.priority or 0) > (pool.spec.priority or 0)
        for peer in peers
    )
    if not pool.size.autoscaled or is_outranked:
        return
    if plan.platform.nodes.even_zones:
        size += -size % max(1, len(pool.spec.zones))
    fix = f"Set {pool.key}.nodes: {size} and run pulumi up."
    if pool.capacity == "flex-start":
        # It cannot have a fixed size.
        fix = "Give an autoscaled pool of its group a higher priority, and run pulumi up."
    yield Obstacle(f"The autoscaler could add nodes to {pool.name} for the evicted pods.", fix)


def _notes(
    target: Target, moving: list[Json], without_room: list[Json], stranded: list[Json]
) -> Iterator[str]:
    if waiting := [pod for pod in without_room if pod not in stranded]:
        yield f"These wait until the autoscaler has added nodes: {_listed(waiting)}."
    if with_files := list(filter(_has_scratch_disk, moving)):
        yield f"These lose the files in their emptyDir: {_listed(with_files)}."
    if not target.node and not target.pool.created and comes_and_goes(target.pool):
        yield "Something else owns these nodes. Stop it from adding more, as gpufleet cannot."


def _has_scratch_disk(pod: Json) -> bool:
    folders = (volume.get("emptyDir") for volume in dig(pod, "spec", "volumes", default=()))
    return any(folder is not None and folder.get("medium") != "Memory" for folder in folders)
