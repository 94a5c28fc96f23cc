"""Cases for the rules of cloud: none."""

from tests.rules.stacks import WARNS, Case
from tests.support import EXISTING, stack

TALOS = {"context": "lab", "distribution": "talos"}
GROUP = {"selector": {"eks.amazonaws.com/nodegroup": "gpus"}}

# fmt: off
CASES = {
    "cluster_is_named": [
        Case(stack("none", cluster={}), "cluster.kubeconfig: or cluster.context", followed=stack("none")),
    ],
    "nothing_to_tag": [
        Case(stack("none", tags={"a": "b"}), "nothing to tag", followed=stack("none")),
    ],
    "distribution_fits": [
        Case(stack("none", {"a": {"driver": "operator"}}, cluster=TALOS), "pools.a.driver: .*Talos", followed=stack("none", cluster=TALOS)),
        Case(stack("none", cluster=TALOS | {"openshift": True}), "contradicts", followed=stack("none", cluster=TALOS)),
    ],
    "nodes_are_not_a_clouds": [
        Case(stack("none", {"a": GROUP}), "Use cloud: eks", WARNS, stack("eks", {"a": GROUP | {"create": False}}, cluster=EXISTING["eks"])),
        Case(stack("none", cluster={"context": "gke_acme_us-central1_prod"}), "cluster.context: looks like GKE", WARNS,
             stack("gke", {"a": {"create": False, "selector": {"a": "1"}}}, cluster=EXISTING["gke"])),
    ],
}
