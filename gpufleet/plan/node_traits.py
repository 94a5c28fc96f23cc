"""What a cloud's nodes look like from inside the cluster."""

from collections.abc import Mapping
from typing import NamedTuple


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
    # Keys below `cluster` that an existing cluster needs, and the node label that holds each.
    cluster_keys: Mapping[str, str] = {}
    # The label in which the cloud names a node's GPU model.
    gpu_label: str = ""
    fault_conditions: tuple[FaultCondition, ...] = ()
    plugin: KnownPlugin | None = None
    # Whether the nodes of a pool without a version of its own run `cluster.version`.
    follows_cluster_version: bool = True
    # Whether a fixed size must be a multiple of the number of zones.
    even_zones: bool = False
