"""What a cloud's nodes look like from inside the cluster."""

from collections.abc import Mapping
from typing import NamedTuple

KARPENTER_LABEL = "karpenter.sh/nodepool"


class FaultCondition(NamedTuple):
    """A node condition by which a cloud reports broken GPU hardware."""

    type: str
    # The status that means a fault.
    status: str = "True"
    # False where the node still works, only more slowly.
    is_fatal: bool = True


class KnownPlugin(NamedTuple):
    """A GPU device plugin that the cloud or its usual tool installs in kube-system."""

    # A pattern that matches the DaemonSet's name.
    daemon_set: str
    installer: str
    # The node label that keeps it away, where an edit of the DaemonSet would be reverted.
    off_label: str = ""


class NodeTraits(NamedTuple):
    # The label in which the cloud names a node's pool. It also tells that the cloud manages it.
    pool_label: str = ""
    # A pattern that matches the kubelet's version, for nodes outside the cloud's own pools.
    kubelet_version: str = "(?!)"
    # A pattern for the name of a kubeconfig's cluster, as the cloud's CLI writes it. Its groups
    # are `name`, and any of `location` and `project`.
    kubeconfig_cluster: str = "(?!)"
    # A pattern for a node's providerID, with such groups too.
    provider_id: str = "(?!)"
    # Keys below `cluster` that an existing cluster needs, and the node label that holds each.
    cluster_keys: Mapping[str, str] = {}
    # The label in which the cloud names a node's GPU model.
    gpu_label: str = ""
    fault_conditions: tuple[FaultCondition, ...] = ()
    plugin: KnownPlugin | None = None
    # Whether a fixed size must be a multiple of the number of zones.
    even_zones: bool = False

    @property
    def owner_labels(self) -> tuple[str, ...]:
        """The labels by which an owner names its pool. A node has one owner."""
        return tuple(filter(None, (KARPENTER_LABEL, self.pool_label)))

    def may_overlap(self, one: Mapping[str, str], other: Mapping[str, str]) -> bool:
        """Whether one node could match both selectors."""
        if any(other.get(key, value) != value for key, value in one.items()):
            return False
        owners = [{key for key in self.owner_labels if key in each} for each in (one, other)]
        return not (all(owners) and owners[0].isdisjoint(owners[1]))
