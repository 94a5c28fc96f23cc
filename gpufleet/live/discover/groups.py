"""Sorts GPU nodes into pools, and finds labels that select each pool and no other node."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from gpufleet.live.discover.gpus import capacity_of, describe_gpus
from gpufleet.live.kube import is_ready, labels_of, name_of
from gpufleet.live.nodes import MACHINE_LABEL, blocking_taints
from gpufleet.merging import Json, digest
from gpufleet.plan.cloud import Cloud

_HOSTNAME_LABEL = "kubernetes.io/hostname"
# Labels that come with node discovery, or that tell pools apart only by chance.
_UNFIT = r"(nvidia\.com|feature\.node\.kubernetes\.io|(.*\.)?beta\.kubernetes\.io|topology\.[^/]*)/"


@dataclass
class Group:
    nodes: list[Json] = field(default_factory=list)
    # The label by which their owner names them, such as that of a node group.
    owner: dict[str, str] = field(default_factory=dict)
    # Empty where no label tells them from the other nodes.
    selector: dict[str, str] = field(default_factory=dict)

    @property
    def sample(self) -> Json:
        """The node to describe the group by: not one that is starting, or has lost a GPU."""
        return max(
            self.nodes,
            key=lambda n: (is_ready(n), sum(capacity_of(n).values()), -len(blocking_taints(n))),
        )


def find_groups(gpu_nodes: Sequence[Json], all_nodes: Sequence[Json], cloud: Cloud) -> list[Group]:
    by_likeness: dict[str, Group] = {}
    for node in sorted(gpu_nodes, key=name_of):
        labels = labels_of(node)
        key = next((key for key in cloud.nodes.owner_labels if key in labels), None)
        owner = {key: labels[key]} if key else {}
        # An owner makes all nodes of one machine alike, even if some are still starting.
        taints = sorted(map(str, blocking_taints(node)))
        kind = labels.get(MACHINE_LABEL) if owner else [describe_gpus(node, cloud).keys, taints]
        by_likeness.setdefault(digest([owner, kind]), Group(owner=owner)).nodes.append(node)
    groups = list(by_likeness.values())

    common = set(labels_of(groups[0].nodes[0])) if groups else set()
    keys = sorted((k for k in common if not re.match(_UNFIT, k)), key=_preference)
    for key in (None, *keys):
        selectors = [_selector(group, key, all_nodes) for group in groups]
        pairs = combinations(selectors, 2)
        if all(selectors) and not any(cloud.nodes.may_overlap(*pair) for pair in pairs):
            for group, selector in zip(groups, selectors, strict=True):
                group.selector = selector
            break
    return groups


def _preference(key: str) -> tuple[bool, bool, str]:
    """The user's own labels come first, and the one that fits a single node last."""
    return key == _HOSTNAME_LABEL, "kubernetes.io/" in key, key


def _selector(group: Group, key: str | None, all_nodes: Sequence[Json]) -> dict[str, str]:
    """Returns the owner's label and this key, with the machine if need be, where that is exact."""
    labels = labels_of(group.nodes[0])
    if key and key not in labels:
        return {}
    base = group.owner | ({key: labels[key]} if key else {})
    machine = {MACHINE_LABEL: labels[MACHINE_LABEL]} if MACHINE_LABEL in labels else {}
    for selector in (base, base | machine) if base else ():
        matched = {name_of(n) for n in all_nodes if selector.items() <= labels_of(n).items()}
        if matched == set(map(name_of, group.nodes)):
            return selector
    return {}
