"""Which nodes a job's pods may take, and whether they can ever all start."""

from collections.abc import Mapping, Sequence
from itertools import product

from gpufleet.addons.queues.model import Queue, most_usable, queues_of, quota_key
from gpufleet.merging import Json
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.pods import PodParts
from gpufleet.plan.room import devices_of, how_to_grow, most_nodes
from gpufleet.problems import suggestion
from gpufleet.workloads.options import refusal

JOB_LABEL = "batch.kubernetes.io/job-name"
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def find_queue(plan: Plan, name: str) -> Queue:
    queues = {queue.name: queue for queue in queues_of(plan)}
    if name not in queues:
        others = f"Use one of {', '.join(queues)}." if queues else "Add it under gpufleet:queues."
        cause = f"{name} is not a queue of this stack."
        raise refusal("--queue", cause, suggestion(name, queues) or others)
    return queues[name]


def namespace_in(queue: Queue, namespace: str | None) -> str:
    """Returns a namespace of the queue. In any other, the job would wait for ever."""
    if namespace is None and len(queue.namespaces) == 1:
        return queue.namespaces[0]
    if namespace is None or namespace not in queue.namespaces:
        cause = f"must be a namespace of the queue {queue.name}."
        raise refusal("--namespace", cause, f"Give one of {', '.join(queue.namespaces)}.")
    return namespace


def affinity_of(
    plan: Plan, target: str, pod: PodParts, job: str, nodes: int, queue: Queue | None
) -> Json:
    """Returns what puts each pod on a node of its own, in a pool that can hold the job."""
    members = list(plan.groups.get(target) or [plan.pool(target)])
    # A fabric ends at its pool's edge, and Kueue admits a job to one pool.
    in_one_pool = bool(queue or members[0].fabric)
    allowed = _large_enough(members, target, nodes, in_one_pool)
    rivals = members
    if queue:
        allowed = _with_quota(plan, allowed, queue, pod.resource, nodes * pod.gpus)
        rivals = [plan.pool(name) for name in queue.quota]

    affinity: Json = {}
    names = {pool.name for pool in allowed}
    if terms := _away_from([p for p in rivals if p.name not in names], pod.spec["nodeSelector"]):
        affinity["nodeAffinity"] = {_REQUIRED: {"nodeSelectorTerms": terms}}
    peers = {"labelSelector": {"matchLabels": {JOB_LABEL: job}}}
    if nodes > 1 and any(devices_of(pool).get(pod.resource) != pod.gpus for pool in allowed):
        affinity["podAntiAffinity"] = {
            _REQUIRED: [peers | {"topologyKey": "kubernetes.io/hostname"}]
        }
    if nodes > 1 and in_one_pool and not queue and len(allowed) > 1:
        affinity["podAffinity"] = {_REQUIRED: [peers | {"topologyKey": _telling_label(allowed)}]}
    return affinity


def _large_enough(
    pools: list[PoolPlan], target: str, nodes: int, in_one_pool: bool
) -> list[PoolPlan]:
    sizes = [nodes if (size := most_nodes(pool)) is None else size for pool in pools]
    most = max(sizes) if in_one_pool else sum(sizes)
    if most < nodes:
        where = f"One pool of {target}" if in_one_pool and len(pools) > 1 else target
        largest = pools[sizes.index(max(sizes))]
        fix = f"Ask for fewer, or {how_to_grow(largest)}."
        raise refusal("--nodes", f"{where} has room for {most}, and the job needs {nodes}.", fix)
    return [p for p, size in zip(pools, sizes, strict=True) if size >= nodes or not in_one_pool]


def _with_quota(
    plan: Plan, pools: list[PoolPlan], queue: Queue, resource: str, needed: int
) -> list[PoolPlan]:
    usable = [most_usable(plan, queue, pool.name, resource) for pool in pools]
    if max(usable) < needed:
        pool = pools[usable.index(max(usable))]
        best = quota_key(pool, resource)
        way = "Ask for less" if max(usable) else "Use another queue"
        for other in devices_of(pool):
            if most_usable(plan, queue, pool.name, other) >= needed:
                profile = quota_key(pool, other).partition("/")[2]
                way = f"Pass --resource {profile}, for which {queue.name} has quota"
        fix = f"{way}, or give {best} more in queues.{queue.name}.quota."
        raise refusal(
            "--queue",
            f"The job needs {needed} {resource}, and {queue.name} can never have more than "
            f"{max(usable)} on {best}.",
            fix,
        )
    return [pool for pool, most in zip(pools, usable, strict=True) if most >= needed]


def _away_from(pools: Sequence[PoolPlan], selector: Mapping[str, str]) -> list[Json]:
    """Returns node selector terms that rule these pools out, where the selector does not.

    Kueue judges a pool by that pool's own labels alone. It would admit a job to any pool whose
    labels the job does not mention, and the pods would then fit no node.
    """
    by_keys: dict[tuple[str, ...], list[Mapping[str, str]]] = {}
    for labels in (pool.node_selector for pool in pools):
        contradicted = any(selector.get(key, value) != value for key, value in labels.items())
        if not contradicted and (keys := tuple(sorted(labels.keys() - selector.keys()))):
            by_keys.setdefault(keys, []).append(labels)
    # A node is outside a pool where any one of the pool's labels differs.
    choices = [
        [
            {"key": key, "operator": "NotIn", "values": sorted({each[key] for each in alike})}
            for key in keys
        ]
        for keys, alike in by_keys.items()
    ]
    return [{"matchExpressions": list(term)} for term in product(*choices) if term]


def _telling_label(pools: Sequence[PoolPlan]) -> str:
    """Returns a node label that has another value in each of these pools."""
    for key in pools[0].node_selector:
        values = {pool.node_selector.get(key) for pool in pools} - {None}
        if len(values) == len(pools):
            return key
    names = ", ".join(pool.name for pool in pools)
    cause = "The job must stay on one pool's fabric, and no label tells the group's pools apart."
    raise refusal("--nodes", cause, f"Name one of {names} in place of the group.")
