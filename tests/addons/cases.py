"""Cases for the rules of the add-ons."""

from gpufleet.addons.agents import AgentPod
from gpufleet.addons.kuartis import LABEL
from tests.rules.advice import ELSEWHERE, as_told, keys, pool
from tests.rules.stacks import AUTOSCALED, WARNS, Case
from tests.support import EXISTING, FAST, PLAIN, stack, stack_with_pool

CUDA_13 = FAST["gke"] | {"fabric": {"type": "tcpxo", "cuda": 13}}
WHOLE, SHARED = FAST["aks"], FAST["aks"] | {"fabric": {"type": "auto", "nics": "shared"}}
GROWS = PLAIN["eks"] | AUTOSCALED
KUARTIS = PLAIN["eks"] | {"sharing": "kuartis"}
MPS = PLAIN["eks"] | {"sharing": {"mode": "mps", "replicas": 4}}
UNTOUCHED = PLAIN["eks"] | {"create": False, "software": False, "selector": {"team": "x"}}
TAG = {"cluster-autoscaler": {"values": {"image": {"tag": "v1.99.0"}}}}


def delivered(how):
    return stack("aks", {"a": FAST["aks"]}, cluster=EXISTING["aks"], operator={"delivery": how})


def kuartis(replicas):
    return stack_with_pool("eks", sharing={"mode": "kuartis", "replicas": replicas})


def their_efa(**selector):
    theirs = {"machine": "p5.48xlarge", "fabric": "efa", "create": False, "selector": selector}
    pools = {"a": theirs, "ours": FAST["eks"], "plain": PLAIN["eks"]}
    return stack("eks", pools, cluster=EXISTING["eks"])


def agent(name, **settings):
    return stack("aks", agents={name: {"image": "x:1", **settings}})


# fmt: off
CASES = {
    "empty_pool_may_grow": [
        Case(stack("eks", {"a": PLAIN["eks"] | {"nodes": 0}, "b": GROWS}), "one node", WARNS, as_told(r"Write (\{.*\})")),
    ],
    "tcpxo_driver_is_new_enough": [
        Case(stack_with_pool("gke", **CUDA_13, driver={"version": "535.230.02"}), "580", followed=stack_with_pool("gke", **CUDA_13)),
    ],
    "one_rdma_plugin_per_cluster": [
        Case(stack("aks", {"a": WHOLE, "b": SHARED}), "pools.b.fabric.nics: .*Remove it", followed=stack("aks", {"a": WHOLE, "b": WHOLE})),
        Case(stack("aks", {"a": SHARED, "b": WHOLE}), "pools.b.fabric.nics: .*Set it to shared", followed=stack("aks", {"a": SHARED, "b": SHARED})),
    ],
    "efa_plugin_keeps_to_its_pools": [
        Case(their_efa(team="ml", efa="true"), "any one of these", followed=their_efa(efa="true")),
        Case(their_efa(role="plain"), "would run on plain", followed=their_efa(role="efa")),
    ],
    "kuartis_settings_fit": [
        Case(kuartis(49), "48 at most", followed=kuartis(48)),
        Case(kuartis(1), "1 shares nothing", WARNS, followed=kuartis(2)),
        Case(stack_with_pool("eks", labels={LABEL: "true"}), "Use that key", followed=pool(labels=None, sharing="kuartis")),
    ],
    "kuartis_is_all_or_none": [
        Case(stack("eks", {"a": KUARTIS, "b": PLAIN["eks"]}), "pools.b.sharing: .* all pools", followed=stack("eks", {"a": MPS, "b": PLAIN["eks"]})),
        Case(stack("eks", {"a": KUARTIS}), "unmaintained.*mps", WARNS, followed=stack("eks", {"a": MPS})),
    ],
    "autoscaler_may_be_the_second": [
        Case(stack("eks", {"a": GROWS}, cluster=EXISTING["eks"]), "external", WARNS, followed=stack("eks", {"a": GROWS}, cluster=EXISTING["eks"] | {"autoscaler": advised}))
        for advised in ("external", "managed")
    ],
    "network_operator_has_its_namespace": [
        Case(stack("aks", operator={"namespace": "network-operator"}), "Choose another", followed=stack("aks", operator={"namespace": "gpus"})),
    ],
    "argocd_keeps_the_order": [
        Case(delivered("argocd"), "CRDs", followed=delivered("helm")),
    ],
    "agents_name_their_pools": [
        Case(agent("a", pools=["wrok"]), "Did you mean work", followed=agent("a", pools=["work"])),
        Case(stack("eks", {"ours": PLAIN["eks"], "theirs": UNTOUCHED}, cluster=EXISTING["eks"], agents={"a": {"image": "x:1", "pools": ["theirs"]}}),
             "Name other pools", followed=keys(agents={"a": {"pools": ["ours"]}})),
        Case(agent("nvidia-dcgm-exporter"), "Rename it", followed=agent("exporter")),
        Case(agent("kuartis-device-plugin-work"), "Rename it", followed=agent("plugin")),
    ],
    "monitoring_needs_prometheus": [
        Case(stack("aks", monitoring="true"), "CRDs", WARNS),
    ],
    "autoscaler_fits_version": [
        Case(stack("eks", {"a": GROWS}, cluster={"version": "1.99"}), "image.tag", WARNS, followed=stack("eks", {"a": GROWS}, cluster={"version": "1.99"}, charts=TAG)),
    ],
    "agent_pod_leaves_room": [
        Case(stack("eks"), "no containers", followed=ELSEWHERE, facts=AgentPod("a", {})),
        Case(stack("eks"), "requests a GPU", followed=ELSEWHERE, facts=AgentPod("a", {"containers": [{"resources": {"limits": {"nvidia.com/gpu": 1}}}]})),
        Case(stack("eks"), "node affinity", followed=ELSEWHERE, facts=AgentPod("a", {"affinity": {"nodeAffinity": {}}})),
        Case(stack("eks"), "RuntimeClass", followed=ELSEWHERE, facts=AgentPod("a", {"runtimeClassName": "mine"})),
    ],
}
