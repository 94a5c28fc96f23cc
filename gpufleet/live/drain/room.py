"""Estimates whether GPU pods would find a place elsewhere. It counts devices, not CPU or memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gpufleet.live.kube import is_ready, labels_of, name_of, quantity, required_terms, satisfies
from gpufleet.live.nodes import (
    MACHINE_LABEL,
    allocatable,
    blocking_taints,
    is_cordoned,
    is_leaving,
    members,
)
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, Taint


@dataclass
class Place:
    """A node that pods could move to, or one that an autoscaler could add."""

    labels: dict[str, str]
    taints: Sequence[Taint]
    free: Counter[str]
    # Of a node that does not exist yet: the label keys that the plan can answer for.
    known_keys: frozenset[str] | None = None

    def admits(self, pod: Json) -> bool:
        """Whether the pod's selector, affinity and tolerations allow it here."""
        spec = pod.get("spec") or {}
        selected = [
            {"key": key, "operator": "In", "values": [value]}
            for key, value in (spec.get("nodeSelector") or {}).items()
        ]
        terms = [term.get("matchExpressions") or [] for term in required_terms(spec)] or [[]]
        return any(self._meets([*selected, *term]) for term in terms) and all(
            taint.effect == "PreferNoSchedule"
            or taint.is_tolerated_by(spec.get("tolerations") or ())
            for taint in self.taints
        )

    def _meets(self, expressions: list[Json]) -> bool:
        known = self.known_keys
        return satisfies(self.labels, (e for e in expressions if not known or e["key"] in known))


def devices_of(pod: Json, resources: Iterable[str]) -> Counter[str]:
    """Returns how much of each of these resources the pod holds."""

    def amounts(kind: str, resource: str) -> list[int]:
        containers = dig(pod, "spec", kind, default=())
        return [quantity(dig(each, "resources", "limits"), resource) for each in containers]

    held = {
        r: max([sum(amounts("containers", r)), *amounts("initContainers", r)]) for r in resources
    }
    return +Counter(held)


def resources_of(plan: Plan) -> set[str]:
    return {name for pool in plan.pools for name in (pool.resource_name, *pool.advertised)}


def live_places(plan: Plan, nodes: Iterable[Json], pods: Iterable[Json]) -> list[Place]:
    resources = resources_of(plan)
    places = {
        name_of(node): Place(
            labels_of(node),
            blocking_taints(node),
            Counter({resource: allocatable(node, resource) for resource in resources}),
        )
        for node in nodes
        if is_ready(node) and not is_cordoned(node) and not is_leaving(node)
    }
    for pod in pods:
        if place := places.get(dig(pod, "spec", "nodeName")):
            place.free -= devices_of(pod, resources)
    return list(places.values())


def future_places(
    plan: Plan, nodes: Sequence[Json], without_pool: str | None, at_most: int
) -> Iterator[Place]:
    """Yields the nodes that autoscaled pools may still add, up to `at_most` of each."""
    keys = {key for pool in plan.pools for key in (*pool.labels, *pool.selector)}
    for pool in plan.pools:
        if pool.size.autoscaled and pool.name != without_pool:
            labels = {**pool.labels, **pool.selector, MACHINE_LABEL: pool.machine.name}
            known = frozenset({*keys, MACHINE_LABEL})
            for _ in range(min(at_most, pool.size.max - len(members(pool, nodes)))):
                yield Place(labels, pool.taints, Counter(pool.advertised), known)


def place_pods(pods: Iterable[Json], places: Sequence[Place], plan: Plan) -> list[Json]:
    """Gives each GPU pod the first place that fits, largest first. Returns those left over."""
    resources, left_over = resources_of(plan), []
    places = [place for place in places if place.free.total()]
    needs = [(devices_of(pod, resources), pod) for pod in pods]
    for need, pod in sorted(needs, key=lambda pair: -pair[0].total()):
        if not need:
            break
        if place := next((p for p in places if need <= p.free and p.admits(pod)), None):
            place.free -= need
        else:
            left_over.append(pod)
    return left_over
