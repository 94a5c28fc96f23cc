"""Cases for the rules of the add-ons."""

from gpufleet.addons.agents import AgentPod
from tests.rules.stacks import AUTOSCALED, WARNS, Case
from tests.support import (
    EXISTING,
    FAST,
    PLAIN,
    stack,
    stack_with_pool,
)

# fmt: off
CASES = {
    "empty_pool_may_grow": [
        (stack("eks", {"a": PLAIN["eks"] | {"nodes": 0}, "b": PLAIN["eks"] | AUTOSCALED}), "one node", WARNS),
    ],
    "tcpxo_driver_is_new_enough": [
        (stack_with_pool("gke", **FAST["gke"] | {"fabric": {"type": "tcpxo", "cuda": 13}}, driver={"version": "535.230.02"}), "580"),
    ],
    "one_rdma_plugin_per_cluster": [
        (stack("aks", {"a": FAST["aks"], "b": FAST["aks"] | {"fabric": {"type": "auto", "nics": "shared"}}}),
         "pools.b.fabric.nics"),
    ],
    "kuartis_settings_fit": [
        (stack_with_pool("eks", sharing={"mode": "kuartis", "replicas": 49}), "48 at most"),
    ],
    "kuartis_is_all_or_none": [
        (stack("eks", {"a": PLAIN["eks"] | {"sharing": "kuartis"}, "b": PLAIN["eks"]}), "pools.b.sharing: .* all pools"),
        (stack_with_pool("eks", sharing="kuartis"), "unmaintained.*mps", WARNS),
    ],
    "autoscaler_may_be_the_second": [
        (stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster=EXISTING["eks"]), "external", WARNS),
    ],
    "network_operator_has_its_namespace": [
        (stack("aks", operator={"namespace": "network-operator"}), "Choose another"),
    ],
    "argocd_keeps_the_order": [
        (stack("aks", {"a": FAST["aks"]}, cluster=EXISTING["aks"], operator={"delivery": "argocd"}), "CRDs"),
    ],
    "agents_name_their_pools": [
        (stack("aks", agents={"a": {"image": "x:1", "pools": ["wrok"]}}), "Did you mean work"),
        (stack("aks", agents={"nvidia-dcgm-exporter": "x:1"}), "Rename it"),
        (stack("aks", agents={"kuartis-device-plugin-work": "x:1"}), "Rename it"),
    ],
    "monitoring_needs_prometheus": [
        (stack("aks", monitoring="true"), "CRDs", WARNS),
    ],
    "autoscaler_fits_version": [
        (stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, cluster={"version": "1.99"}), "image.tag", WARNS),
    ],
    "agent_pod_leaves_room": [
        Case(stack("eks"), "no containers", facts=AgentPod("a", {})),
        Case(stack("eks"), "requests a GPU", facts=AgentPod("a", {"containers": [{"resources": {"limits": {"nvidia.com/gpu": 1}}}]})),
        Case(stack("eks"), "node affinity", facts=AgentPod("a", {"affinity": {"nodeAffinity": {}}})),
        Case(stack("eks"), "RuntimeClass", facts=AgentPod("a", {"runtimeClassName": "mine"})),
    ],
}
