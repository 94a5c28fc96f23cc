"""Cases for the rules that hold on every cloud."""

from tests.rules.stacks import AUTOSCALED, TWO_ZONES, WARNS, fabric, on_prem
from tests.support import (
    A100,
    AKS_SUBNET,
    EXISTING,
    FAST,
    H100,
    PLAIN,
    RESERVED,
    ROCE,
    SLICED,
    stack,
    stack_with_pool,
)

# fmt: off
CASES = {
    "at_least_one_pool": [
        (stack("aks", {}), "pools: is empty"),
    ],
    "pool_name_fits_cloud": [
        (stack("aks", {"gpu-pool": PLAIN["aks"]}), "pools.gpu-pool: AKS takes up to 12"),
        (stack("aks", {"abcdefghijklm": PLAIN["aks"]}), "up to 12"),
        (stack("gke", {"a" * 40: PLAIN["gke"]}), "up to 39"),
    ],
    "system_name_is_taken": [
        (stack("eks", {"system": PLAIN["eks"]}), "pools.system: is the name"),
    ],
    "pool_keys_fit_cloud": [
        (stack_with_pool("none", nodes=2), "pools.work.nodes: has no effect"),
        (stack_with_pool("eks", selector={"a": "b"}), "pools.work.selector: is for cloud: none"),
    ],
    "machine_is_known": [
        (stack_with_pool("gke", machine="a3-ultragpu8g"), "pools.work.machine: .* Did you mean a3-ultragpu-8g"),
        (stack_with_pool("aks", machine="p5.48xlarge"), "a machine of EKS"),
        (stack("eks", {"work": {}}), "pools.work.machine: is required"),
        (stack_with_pool("eks", machine="p9.48xlarge", gpu="H200"), "taken on trust", WARNS),
    ],
    "gpu_agrees_with_machine": [
        (stack_with_pool("aks", gpu="H100"), "pools.work.gpu: .* has 1 x T4"),
        (stack_with_pool("aks", gpu={"model": "T4", "count": 2}), "has 1 x T4"),
    ],
    "gpu_is_known": [
        (stack_with_pool("none", gpu="H1000"), "Did you mean H100", WARNS),
    ],
    "machine_has_caveat": [
        (stack_with_pool("eks", machine="g7.2xlarge"), "driver 595", WARNS),
    ],
    "disk_fits_cloud": [
        (stack_with_pool("aks", diskGb=10), "pools.work.diskGb: must lie between 30"),
    ],
    "label_is_not_reserved": [
        (stack_with_pool("eks", labels={"node-role.kubernetes.io/gpu": "x"}), "labels.node-role.*never join"),
        (stack_with_pool("gke", labels={"k8s.io/a": "x"}), "reserved on GKE"),
        (stack_with_pool("gke", labels={"cloud.google.com/gke-spot": "true"}), "reserved on GKE"),
        (stack_with_pool("aks", labels={"accelerator": "nvidia"}), "reserved on AKS"),
        (stack_with_pool("aks", labels={"kubernetes.azure.com/mode": "x"}), "reserved on AKS"),
        (stack_with_pool("aks", labels={"nvidia.com/gpu.deploy.device-plugin": "false"}), "erases it"),
        (stack_with_pool("none", labels={"nvidia.com/gpu.present": "true"}), "erases it"),
        (stack_with_pool("aks", labels={"nvidia.com/mig.config": "all-1g.5gb"}), "follows from mig"),
        (stack_with_pool("aks", labels={"gpufleet/pool": "other"}), "pool's name"),
    ],
    "one_value_per_taint": [
        (stack_with_pool("aks", taints=["a=1:NoSchedule", "a=2:NoSchedule"]), "2 values"),
    ],
    "taint_is_not_reserved": [
        (stack_with_pool("eks", taints=["node.kubernetes.io/not-ready:NoSchedule"]), "sets and clears"),
    ],
    "selector_is_stable": [
        (stack_with_pool("none", selector={"nvidia.com/gpu.product": "T4"}), "set by node discovery"),
        (stack_with_pool("none", selector={"a": "1"}, labels={"a": "2"}), "out of the pool's selector"),
    ],
    "several_pools_are_described": [
        (on_prem({}, {"selector": {"a": "1"}}), "pools.a.selector: is required"),
        (on_prem({"selector": {"a": "2"}, "gpu": None}, {"selector": {"a": "1"}}), "pools.a.gpu"),
    ],
    "pools_are_disjoint": [
        (on_prem({"selector": {"x": "1"}}, {"selector": {"y": "1"}}), "pools.b.selector: could match"),
        (on_prem({"nodeNames": ["n"]}, {"nodeNames": ["n"]}), "n is in a too"),
    ],
    "labels_need_a_hand": [
        (stack_with_pool("none", selector={"a": "1"}, **SLICED),
         "kubectl label nodes -l a=1 --overwrite nvidia.com/device-plugin.config=work", WARNS),
    ],
    "capacity_is_on_offer": [
        (stack_with_pool("aks", capacity="flex-start"), "AKS has no flex-start"),
        (stack_with_pool("gke", machine="a3-ultragpu-8g"), "has no on-demand .* spot or flex-start"),
        (stack_with_pool("eks", machine="p6e-gb200.36xlarge"), "Use capacity-block"),
    ],
    "reservation_has_id": [
        (stack_with_pool("eks", capacity="reservation", zones=["us-east-1a"]), "capacity.id: must be .* cr-"),
        (stack_with_pool("aks", capacity={"type": "reservation", "id": "group"}), "resource ID"),
        (stack_with_pool("eks", capacity={"id": "cr-1"}), "no effect on on-demand"),
    ],
    "zones_are_in_region": [
        (stack_with_pool("gke", zones=["europe-west4-a"]), "like us-central1-a"),
        (stack_with_pool("eks", zones=["use1-az4"]), "like us-east-1a"),
        (stack_with_pool("aks", zones=["westeurope-1"]), 'like "1"'),
    ],
    "subnets_fit_network": [
        (stack_with_pool("eks", subnets=["subnet-1"]), "Set cluster.network"),
        (stack("aks", {"w": PLAIN["aks"] | {"subnets": ["s"]}}, cluster=EXISTING["aks"]), "resource ID"),
    ],
    "autoscaler_knows_resources": [
        (stack_with_pool("gke", **AUTOSCALED, sharing=SLICED["sharing"] | {"renameByDefault": True}), "gpu.shared", WARNS),
        (stack_with_pool("aks", **FAST["aks"] | AUTOSCALED), "rdma/ib", WARNS),
    ],
    "machine_has_fabric": [
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="tcpxo"), "pools.work.fabric: tcpxo needs a3-megagpu-8g"),
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="auto"), "TCPX, .* not supported"),
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="tcpx"), "TCPX, .* not supported"),
        (stack_with_pool("aks", fabric="auto"), "auto finds no fabric"),
        (stack_with_pool("aks", machine=H100, fabric="efa"), "Use infiniband"),
        (stack_with_pool("eks", fabric="efa", zones=["us-east-1a"]), "needs g6.8xlarge"),
        (stack_with_pool("none", fabric="infiniband"), "no fabric on cloud: none"),
    ],
    "fabric_is_not_forgotten": [
        (stack_with_pool("aks", machine=H100, nodes=2), "fabric: auto", WARNS),
    ],
    "fabric_options_fit": [
        (fabric("gke", cuda=11), "fabric.cuda: .* 12 or 13"),
        (fabric("aks", cuda=12), "for tcpxo only"),
        (fabric("eks", nics="shared"), "infiniband only"),
        (fabric("eks", nics=33), "the machine has 32"),
        (stack_with_pool("eks", **FAST["eks"] | {"machine": "p9.48xlarge", "gpu": "H200"}), "nics: is required"),
    ],
    "fabric_is_in_one_zone": [
        (stack_with_pool("gke", **FAST["gke"] | TWO_ZONES), "exactly one"),
        (stack_with_pool("aks", **FAST["aks"], zones=[1, 2]), "exactly one"),
    ],
    "placement_is_possible": [
        (stack_with_pool("eks", **FAST["eks"] | RESERVED["eks"] | {"fabric": {"type": "efa", "placement": True}}), "an existing one"),
    ],
    "fabric_takes_whole_gpus": [
        (stack_with_pool("gke", **FAST["gke"], **SLICED), "pools.work.sharing: tcpxo"),
        (stack_with_pool("gke", **FAST["gke"], mig="1g.10gb"), "pools.work.mig: tcpxo"),
        (stack_with_pool("aks", **FAST["aks"], **SLICED), "whole GPUs", WARNS),
    ],
    "cluster_keys_have_an_effect": [
        (stack("eks", cluster={"resourceGroup": "x"}), "cluster.resourceGroup: has no effect"),
        (stack("aks", cluster={"kubeconfig": "x"}), "cluster.kubeconfig: has no effect"),
        (stack("gke", cluster=EXISTING["gke"] | {"systemPool": "e2-medium"}), "with create: false"),
        (stack("aks", cluster=EXISTING["aks"] | {"location": "eastus"}), "cluster.location: has no effect"),
        (stack("none", cluster={"context": "c", "version": "1.35"}), "cluster.version: has no effect"),
    ],
    "cluster_name_fits_cloud": [
        (stack("gke", cluster="My_Cluster"), "cluster.name: GKE takes"),
    ],
    "version_is_usable": [
        (stack("eks", cluster={"version": "1.35.2"}), "too exact"),
        (stack("eks", cluster={"version": "1.34"}), "left standard support", WARNS),
    ],
    "identities_fit_cloud": [
        (stack("eks", cluster={"admins": ["arn:aws:sts::1:assumed-role/a/b"]}), "IAM role or user"),
        (stack("gke", cluster={"nodeIdentity": "nodes"}), "service account's email"),
    ],
    "system_pool_can_run_controllers": [
        (stack("eks", cluster={"systemPool": "g6.xlarge"}), "has GPUs"),
    ],
    "tags_fit_cloud": [
        (stack("gke", tags={"Team": "ML"}), "tags.Team: GKE takes"),
        (stack("eks", tags={"aws:x": "y"}), "aws:"),
    ],
    "pool_overrides_leave_derived_fields": [
        (stack_with_pool("aks", overrides={"nodePool": {"nodeTaints": []}}), "nodePool.nodeTaints: .* taints"),
        (stack_with_pool("gke", overrides={"nodePool": {"node_config": {"labels": {"a": "b"}}}}), "from labels"),
        (stack_with_pool("gke", overrides={"nodePool": {"nodeConfig": "x"}}), "derived"),
        (stack_with_pool("eks", overrides={"launchTemplate": {"imageId": "ami-1"}}), "imageId"),
        (stack_with_pool("aks", overrides={"launchTemplate": {"keyName": "k"}}), "does not exist on AKS"),
        (stack_with_pool("eks", overrides={"launchTemplate": {"namePrefix": "a"}}), "the pool's name"),
    ],
    "cluster_overrides_leave_derived_fields": [
        (stack("gke", cluster={"overrides": {"datapathProvider": "LEGACY_DATAPATH"}}), "fabric"),
    ],
    "provider_knows_the_place": [
        (stack("eks", **{"aws:region": ""}), "aws:region: is required"),
        (stack("gke", **{"gcp:project": ""}), "gcp:project: is required"),
    ],
}
VALID = [
    stack_with_pool("aks", machine=A100, gpu="A100"),
    stack_with_pool("aks", capacity="spot", taints=["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]),
    stack_with_pool("aks", labels={"gpufleet/pool": "work", "node.kubernetes.io/team": "a"}),
    stack_with_pool("aks", machine=H100, nodes=2, fabric="none"),
    stack_with_pool("aks", taints=["a=1:NoSchedule", "a=1:NoSchedule", "a=2:NoExecute"], nodes=0),
    stack_with_pool("gke", nodes=4, **TWO_ZONES),
    stack_with_pool("gke", labels={"cloud.google.com/compute-class": "x"}),
    stack_with_pool("eks", taints=["nvidia.com/gpu=true:NoSchedule"], os="al2023"),
    stack_with_pool("none", gpu="Tesla V100"),
    stack("eks", {"GPU_pool": PLAIN["eks"]}),
    stack("aks", {"system": PLAIN["aks"]}, cluster=EXISTING["aks"]),
    stack("aks", {"w": PLAIN["aks"] | {"subnets": AKS_SUBNET}}, cluster={"network": AKS_SUBNET}),
    stack("gke", {"a": ROCE | {"version": "1.34.1-gke.2037000"}}, cluster={"version": "1.34"}),
    stack_with_pool("gke", overrides={"nodePool": {"nodeConfig": {"gvnic": {"enabled": True}}}}),
]
