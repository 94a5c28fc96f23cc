"""The DaemonSets of a cluster, and which of their pods is on which node."""

import re
from collections.abc import Iterable

from gpufleet.live.kube import (
    Api,
    daemon_set_of,
    is_deleted,
    name_of,
    namespace_of,
    required_terms,
)
from gpufleet.merging import Json, dig

# NVIDIA's under any of its usual names, GKE's, HAMi's and kuartis. NVIDIA's own chart gives the
# same prefix to three DaemonSets that advertise nothing.
_GPU_PLUGIN = (
    r"(?!.*(mps-control|feature-discovery|sandbox)).*(nvidia|gpu|hami|kuartis).*device-plugin"
)


def is_gpu_plugin(daemon_set: Json) -> bool:
    return bool(re.match(_GPU_PLUGIN, name_of(daemon_set)))


def pod_spec_of(daemon_set: Json) -> Json:
    return dict(dig(daemon_set, "spec", "template", "spec", default={}))


def read_pods(api: Api, daemon_sets: Iterable[Json]) -> list[Json]:
    """Returns the pods in the namespaces of these DaemonSets. All pods would be far more."""
    namespaces = sorted(set(map(namespace_of, daemon_sets)))
    return [pod for name in namespaces for pod in api.items(f"/api/v1/namespaces/{name}/pods")]


class PodIndex:
    def __init__(self, pods: Iterable[Json]) -> None:
        self._pods = {
            (namespace_of(pod), daemon_set_of(pod), _node_of(pod)): pod
            for pod in pods
            if not is_deleted(pod)
        }

    def find(self, daemon_set: Json, node: Json) -> Json | None:
        return self._pods.get((namespace_of(daemon_set), name_of(daemon_set), name_of(node)))


def _node_of(pod: Json) -> str | None:
    """A DaemonSet's pod names its node in its affinity, even before it is scheduled."""
    fields = (f for term in required_terms(pod.get("spec")) for f in term.get("matchFields") or ())
    pinned = (name for field in fields for name in field.get("values") or ())
    node: str | None = dig(pod, "spec", "nodeName") or next(pinned, None)
    return node
