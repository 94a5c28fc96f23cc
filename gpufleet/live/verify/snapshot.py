"""The cluster at one moment, read with a number of requests that does not grow with it."""

import re
from collections import Counter

from gpufleet.catalog import names
from gpufleet.live.kube import Api, daemon_set_of, labels_of, name_of
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Layer, Plan, PoolPlan

_DISCOVERED_GPU = "feature.node.kubernetes.io/pci-10de.present"


class Snapshot:
    def __init__(self, api: Api, plan: Plan) -> None:
        namespace = plan.operator.namespace
        self.nodes = api.request("GET", "/api/v1/nodes")["items"]
        self.policy = api.get(f"/apis/nvidia.com/v1/clusterpolicies/{plan.operator.cluster_policy}")
        in_namespace = api.items(f"/api/v1/namespaces/{namespace}/configmaps")
        self.config_maps = {(namespace, name_of(found)): found for found in in_namespace}

        everywhere = api.items("/apis/apps/v1/daemonsets")
        patterns = {layer.daemon_set for pool in plan.pools for layer in pool.layers}
        self._daemon_sets = {
            pattern: [found for found in everywhere if re.search(pattern, name_of(found))]
            for pattern in patterns
        }
        namespaces = {
            found["metadata"]["namespace"] for sets in self._daemon_sets.values() for found in sets
        }
        self._pods = {
            (space, daemon_set_of(pod), _node_of(pod)): pod
            for space in sorted(namespaces)
            for pod in api.items(f"/api/v1/namespaces/{space}/pods")
            if not pod["metadata"].get("deletionTimestamp")
        }

        classes = {pool.fabric.device_class for pool in plan.pools if pool.fabric} - {None}
        self.rdma_nics = _rdma_nics(api, classes) if classes else Counter()

    def nodes_of(self, pool: PoolPlan) -> list[Json]:
        def belongs(node: Json) -> bool:
            labels = labels_of(node)
            if not pool.selector:
                return "true" in (labels.get(names.GPU_PRESENT_LABEL), labels.get(_DISCOVERED_GPU))
            return pool.selector.items() <= labels.items() or name_of(node) in pool.spec.node_names

        return list(filter(belongs, self.nodes))

    def daemon_sets(self, layer: Layer) -> list[Json]:
        """Several where an operator makes one for each driver or kernel."""
        return self._daemon_sets[layer.daemon_set]

    def pod(self, daemon_set: Json, node: Json) -> Json | None:
        namespace = daemon_set["metadata"]["namespace"]
        return self._pods.get((namespace, name_of(daemon_set), name_of(node)))


def _node_of(pod: Json) -> str | None:
    """A DaemonSet's pod names its node in its affinity, even before it is scheduled."""
    required = "requiredDuringSchedulingIgnoredDuringExecution"
    terms = dig(pod, "spec", "affinity", "nodeAffinity", required, "nodeSelectorTerms", default=())
    pinned = (match["values"][0] for term in terms for match in term.get("matchFields") or ())
    node: str | None = pod["spec"].get("nodeName") or next(pinned, None)
    return node


def _rdma_nics(api: Api, classes: set[str | None]) -> Counter[str]:
    """By node. One that a pod holds may have left the driver's list, so claims count too."""
    base, found = "/apis/resource.k8s.io/v1", set()
    for spec in (published["spec"] for published in api.items(f"{base}/resourceslices")):
        for device in spec.get("devices") or ():
            if dig(device, "attributes", "dra.net/rdma", "bool"):
                found.add((spec["pool"]["name"], device["name"]))
    for claim in api.items(f"{base}/resourceclaims"):
        requests = dig(claim, "spec", "devices", "requests", default=())
        if any(dig(request, "exactly", "deviceClassName") in classes for request in requests):
            held = dig(claim, "status", "allocation", "devices", "results", default=())
            found |= {(device["pool"], device["device"]) for device in held}
    # The driver names each pool of devices after its node.
    return Counter(node for node, _ in found)
