"""Cases for the rules that hold on every cloud."""

from tests.rules.advice import (
    ELSEWHERE,
    as_told,
    both,
    keys,
    pool,
    remove_it,
    rename_it,
    set_it,
    take_the_advice,
    take_the_value,
)
from tests.rules.stacks import AUTOSCALED, BLOCK, TWO_ZONES, WARNS, fabric, on_prem
from tests.support import (
    A100,
    AKS_SUBNET,
    EXISTING,
    FAST,
    H100,
    PLAIN,
    RESERVATION_GROUP,
    RESERVED,
    ROCE,
    SLICED,
    stack,
    stack_with_pool,
)

LIKE = as_told(r"like (\S+)\.")
OWN_LABEL = rename_it("example.com/x")
EKS_ZONE = {"zones": ["us-east-1a"]}

# fmt: off
CASES = {
    "at_least_one_pool": [
        (stack("aks", {}), "pools: is empty", keys(pools={"a": PLAIN["aks"] | {"nodes": 0}})),
    ],
    "pool_name_fits_cloud": [
        (stack("aks", {"gpu-pool": PLAIN["aks"]}), "pools.gpu-pool: AKS takes up to 12", rename_it("gpupool")),
        (stack("aks", {"abcdefghijklm": PLAIN["aks"]}), "up to 12", rename_it("abcdefghijkl")),
        (stack("gke", {"a" * 40: PLAIN["gke"]}), "up to 39", rename_it("a" * 39)),
    ],
    "system_name_is_taken": [
        (stack("eks", {"system": PLAIN["eks"]}), "pools.system: is the name", rename_it("gpu")),
    ],
    "pool_keys_fit_cloud": [
        (stack_with_pool("none", diskGb=200), "pools.work.diskGb: has no effect"),
        (stack_with_pool("eks", selector={"a": "b"}), "pools.work.selector: is for nodes that", pool(create=False)),
        (stack_with_pool("none", overrides={"nodePool": {"maxPods": 1}}), "takes only nvidiaDriver", pool(overrides={"nodePool": None})),
    ],
    "machine_is_known": [
        (stack_with_pool("gke", machine="a3-ultragpu8g"), "pools.work.machine: .* Did you mean a3-ultragpu-8g", both(take_the_value, pool(capacity="spot"))),
        (stack_with_pool("aks", machine="p5.48xlarge"), "a machine of EKS", set_it(A100)),
        (stack("eks", {"work": {}}), "pools.work.machine: is required", pool(machine="g6.xlarge")),
        (stack_with_pool("eks", machine="p9.48xlarge", gpu="H200"), "taken on trust", WARNS, set_it("p5e.48xlarge")),
        (stack_with_pool("eks", machine="p9.48xlarge"), "newer than the catalog", pool(gpu={"model": "H200", "count": 8})),
    ],
    "gpu_agrees_with_machine": [
        (stack_with_pool("aks", gpu="H100"), "pools.work.gpu: .* has 1 x T4", remove_it),
        (stack_with_pool("aks", gpu={"model": "T4", "count": 2}), "has 1 x T4", remove_it),
    ],
    "gpu_is_known": [
        (stack_with_pool("none", gpu="H1000"), "Did you mean H100", WARNS, take_the_value),
    ],
    "machine_has_caveat": [
        (stack_with_pool("eks", machine="g6f.large"), "GRID driver", WARNS),
    ],
    "disk_fits_cloud": [
        (stack_with_pool("aks", diskGb=10), "pools.work.diskGb: must lie between 30", as_told(r"between (\d+)")),
    ],
    "label_is_not_reserved": [
        (stack_with_pool("eks", labels={"node-role.kubernetes.io/gpu": "x"}), "labels.node-role.*never join", OWN_LABEL),
        (stack_with_pool("gke", labels={"k8s.io/a": "x"}), "reserved on GKE", OWN_LABEL),
        (stack_with_pool("gke", labels={"cloud.google.com/gke-spot": "true"}), "reserved on GKE", OWN_LABEL),
        (stack_with_pool("aks", labels={"accelerator": "nvidia"}), "reserved on AKS", OWN_LABEL),
        (stack_with_pool("aks", labels={"kubernetes.azure.com/mode": "x"}), "reserved on AKS", OWN_LABEL),
        (stack_with_pool("aks", labels={"nvidia.com/gpu.deploy.device-plugin": "false"}), "erases it"),
        (stack_with_pool("none", labels={"nvidia.com/gpu.present": "true"}), "erases it"),
        (stack_with_pool("aks", labels={"nvidia.com/mig.config": "all-1g.5gb"}), "follows from mig", both(remove_it, pool(machine=A100, mig="1g.10gb"))),
        (stack_with_pool("aks", labels={"gpufleet/pool": "other"}), "pool's name"),
        (stack_with_pool("aks", capacity="spot", labels={"kubernetes.azure.com/scalesetpriority": "no"}), "must be spot"),
        (stack_with_pool("eks", labels={"nvidia.com/device-plugin.config": "a"}), "from sharing", both(remove_it, pool(**SLICED))),
    ],
    "one_value_per_taint": [
        (stack_with_pool("aks", taints=["a=1:NoSchedule", "a=2:NoSchedule"]), "2 values", set_it(["a=1:NoSchedule"])),
    ],
    "taint_is_not_reserved": [
        (stack_with_pool("eks", taints=["node.kubernetes.io/not-ready:NoSchedule"]), "sets and clears", set_it(["example.com/new:NoSchedule"])),
    ],
    "selector_is_stable": [
        (stack_with_pool("none", selector={"nvidia.com/gpu.product": "T4"}), "set by node discovery", OWN_LABEL),
        (stack_with_pool("none", selector={"a": "1"}, labels={"a": "2"}), "out of the pool's selector"),
    ],
    "several_pools_are_described": [
        (on_prem({}, {"selector": {"a": "1"}}), "pools.a.selector: is required", pool(selector={"a": "2"})),
        (on_prem({"selector": {"a": "2"}, "gpu": None}, {"selector": {"a": "1"}}), "pools.a.gpu", pool(gpu={"model": "T4", "count": 2})),
    ],
    "pools_are_disjoint": [
        (on_prem({"selector": {"role": "b"}}, {"nodeNames": ["n"]}), "pools.a.selector: .* pools.b.nodeNames", as_told(r"Give b (.*) as", lambda pair: keys(pools={"b": {"selector": pair, "labels": pair}}))),
        (on_prem({"selector": {"x": "1"}}, {"selector": {"y": "1"}}), "pools.b.selector: could match", pool(selector={"x": "2"})),
        (on_prem({"nodeNames": ["n"]}, {"nodeNames": ["n"]}), "n is in a too", set_it(["m"])),
    ],
    "labels_need_a_hand": [
        (stack_with_pool("none", selector={"a": "1"}, **SLICED),
         "kubectl label nodes -l a=1 --overwrite nvidia.com/device-plugin.config=work", WARNS, ELSEWHERE),
    ],
    "capacity_is_on_offer": [
        (stack_with_pool("aks", capacity="flex-start"), "AKS has no flex-start", take_the_advice),
        (stack_with_pool("gke", machine="a3-ultragpu-8g"), "has no on-demand .* Use spot. It also has flex-start", pool(capacity="spot")),
        (stack_with_pool("eks", machine="p6e-gb200.36xlarge"), "Use capacity-block.* capacity.id: must .* zones: must", pool(**BLOCK, **EKS_ZONE)),
    ],
    "reservation_has_id": [
        (stack_with_pool("eks", capacity="reservation", zones=["us-east-1a"]), "capacity.id: must be .* cr-", set_it({"type": "reservation", "id": "cr-1"})),
        (stack_with_pool("aks", capacity={"type": "reservation", "id": "group"}), "resource ID", set_it(RESERVATION_GROUP)),
        (stack_with_pool("eks", capacity={"id": "cr-1"}), "no effect on on-demand.* zones: must", pool(capacity={"type": "reservation"}, **EKS_ZONE)),
    ],
    "zones_are_in_region": [
        (stack_with_pool("gke", zones=["europe-west4-a"]), "like us-central1-a", LIKE),
        (stack_with_pool("eks", zones=["use1-az4"]), "like us-east-1a", LIKE),
        (stack_with_pool("aks", zones=["westeurope-1"]), 'like "1"', LIKE),
    ],
    "subnets_fit_network": [
        (stack_with_pool("eks", subnets=["subnet-1"]), "as cluster.network", keys(cluster={"network": "vpc-1"})),
        (stack("aks", {"w": PLAIN["aks"] | {"subnets": ["s"]}}, cluster=EXISTING["aks"]), "resource ID", set_it([AKS_SUBNET])),
    ],
    "autoscaler_sees_nodes_as_ready": [
        (stack_with_pool("aks", machine=A100, mig={"layout": {"3g.40gb": 1, "2g.20gb": 2}}, **AUTOSCALED), "give mig one profile", WARNS, set_it("1g.10gb")),
        (stack_with_pool("aks", sharing="kuartis", **AUTOSCALED), "by time-slicing or mps", WARNS, pool(**SLICED)),
    ],
    "autoscaler_knows_resources": [
        (stack_with_pool("gke", **AUTOSCALED, sharing=SLICED["sharing"] | {"renameByDefault": True}), "gpu.shared", WARNS, pool(nodes={"min": 1})),
        (stack_with_pool("aks", **FAST["aks"] | AUTOSCALED), "rdma/ib", WARNS, pool(nodes={"min": 1})),
    ],
    "machine_has_fabric": [
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="tcpxo"), "pools.work.fabric: tcpxo needs a3-megagpu-8g"),
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="auto"), "TCPX, .* not supported", set_it("none")),
        (stack_with_pool("gke", machine="a3-highgpu-8g", fabric="tcpx"), "TCPX, .* not supported", pool(machine="a3-megagpu-8g", fabric="tcpxo")),
        (stack_with_pool("aks", fabric="auto"), "auto finds no fabric"),
        (stack_with_pool("aks", machine=H100, fabric="efa"), "Use infiniband", take_the_advice),
        (stack_with_pool("eks", fabric="efa", zones=["us-east-1a"]), "needs g6.8xlarge"),
        (stack_with_pool("none", fabric="infiniband"), "no fabric on cloud: none"),
        (stack_with_pool("aks", machine=H100, fabric="tcpx"), "no tcpx on AKS", take_the_advice),
        (stack_with_pool("aks", fabric="efa"), "no efa on AKS. Remove it"),
        (stack_with_pool("gke", **ROCE | {"fabric": "tcpxo"}), "Use roce", take_the_advice),
        (stack_with_pool("eks", machine="p5.48xlarge", fabric="roce"), "Use efa. .* zones: efa", pool(fabric="efa", **EKS_ZONE)),
        (stack_with_pool("aks", machine="Standard_N9", gpu="H200", fabric="auto"), "or write infiniband", set_it("infiniband")),
    ],
    "fabric_is_not_forgotten": [
        (stack_with_pool("aks", machine=H100, nodes=2), "fabric: auto", WARNS, pool(fabric="auto")),
        (stack_with_pool("aks", machine=H100, nodes=2), "fabric: none", WARNS, pool(fabric="none")),
        (stack_with_pool("eks", machine="p5.48xlarge", nodes=2), "auto. .* zones: .* Name exactly one", WARNS, pool(fabric="auto", **EKS_ZONE)),
        (stack_with_pool("gke", machine="a3-megagpu-8g", nodes=2, driver="operator", **SLICED), "sharing: .* driver: ", WARNS, pool(fabric="auto", driver=None, sharing=None)),
    ],
    "fabric_options_fit": [
        (fabric("gke", cuda=11), "fabric.cuda: .* 12 or 13", set_it(13)),
        (fabric("aks", cuda=12), "for tcpxo only"),
        (fabric("eks", nics="shared"), "infiniband only"),
        (fabric("eks", nics=33), "the machine has 32"),
        (stack_with_pool("eks", **FAST["eks"] | {"machine": "p9.48xlarge", "gpu": "H200"}), "nics: is required", pool(fabric={"type": "efa", "nics": 16})),
        (stack_with_pool("eks", fabric={"type": "none", "placement": True}), "no effect without a fabric"),
    ],
    "fabric_is_in_one_zone": [
        (stack_with_pool("gke", **FAST["gke"] | TWO_ZONES), "exactly one", set_it(["us-central1-a"])),
        (stack_with_pool("aks", **FAST["aks"], zones=[1, 2]), "exactly one", set_it([1])),
    ],
    "placement_is_possible": [
        (stack_with_pool("eks", **FAST["eks"] | RESERVED["eks"] | {"fabric": {"type": "efa", "placement": True}}), "an existing one", set_it("mine")),
    ],
    "fabric_takes_whole_gpus": [
        (stack_with_pool("gke", **FAST["gke"], **SLICED), "pools.work.sharing: tcpxo", remove_it),
        (stack_with_pool("gke", **FAST["gke"], mig="1g.10gb"), "pools.work.mig: tcpxo", remove_it),
        (stack_with_pool("aks", **FAST["aks"], **SLICED), "whole GPUs", WARNS, remove_it),
    ],
    "cluster_keys_have_an_effect": [
        (stack("eks", cluster={"resourceGroup": "x"}), "cluster.resourceGroup: has no effect"),
        (stack("aks", cluster={"kubeconfig": "x"}), "cluster.kubeconfig: has no effect"),
        (stack("gke", cluster=EXISTING["gke"] | {"systemPool": "e2-medium"}), "with create: false"),
        (stack("aks", cluster=EXISTING["aks"] | {"location": "eastus"}), "cluster.location: has no effect"),
        (stack("none", cluster={"context": "c", "version": "1.35"}), "cluster.version: has no effect"),
    ],
    "cluster_name_fits_cloud": [
        (stack("gke", cluster="My_Cluster"), "cluster.name: GKE takes", set_it("my-cluster")),
    ],
    "version_is_usable": [
        (stack("eks", cluster={"version": "1.35.2"}), "too exact", as_told(r"Write (\S+)\.")),
        (stack("eks", cluster={"version": "1.34"}), "left standard support", WARNS, take_the_advice),
    ],
    "identities_fit_cloud": [
        (stack("eks", cluster={"admins": ["arn:aws:sts::1:assumed-role/a/b"]}), "IAM role or user", set_it(["arn:aws:iam::1:role/a"])),
        (stack("gke", cluster={"nodeIdentity": "nodes"}), "service account's email", set_it("nodes@acme.iam.gserviceaccount.com")),
    ],
    "system_pool_can_run_controllers": [
        (stack("eks", cluster={"systemPool": "g6.xlarge"}), "has GPUs", set_it("m6i.xlarge")),
    ],
    "tags_fit_cloud": [
        (stack("gke", tags={"Team": "ML"}), "tags.Team: GKE takes", keys(tags={"Team": None, "team": "ml"})),
        (stack("eks", tags={"aws:x": "y"}), "aws:", rename_it("x")),
    ],
    "pool_overrides_leave_derived_fields": [
        (stack_with_pool("aks", overrides={"nodePool": {"nodeTaints": []}}), "nodePool.nodeTaints: .* taints"),
        (stack_with_pool("gke", overrides={"nodePool": {"node_config": {"labels": {"a": "b"}}}}), "from labels"),
        (stack_with_pool("gke", overrides={"nodePool": {"nodeConfig": "x"}}), "derived"),
        (stack_with_pool("eks", overrides={"launchTemplate": {"imageId": "ami-1"}}), "imageId: .* not supported. nodeImage"),
        (stack_with_pool("aks", overrides={"launchTemplate": {"keyName": "k"}}), "does not exist on AKS"),
        (stack_with_pool("eks", overrides={"launchTemplate": {"namePrefix": "a"}}), "the pool's name"),
        (stack_with_pool("aks", overrides={"nodePool": {"maxPods": None}}), "is null"),
    ],
    "cluster_overrides_leave_derived_fields": [
        (stack("gke", cluster={"overrides": {"datapathProvider": "LEGACY_DATAPATH"}}), "datapathProvider: is derived"),
    ],
    "place_is_a_name": [
        (stack("eks", **{"aws:region": "us-east-1\x1b[2J"}), "aws:region: holds a character", set_it("us-east-1")),
        (stack("gke", **{"gcp:project": "acme\n"}), "gcp:project: holds", set_it("example.com:acme")),
        (stack("aks", **{"azure-native:location": "west\u200beurope"}), "location: holds", set_it("West Europe")),
    ],
    "provider_knows_the_place": [
        (stack("eks", **{"aws:region": ""}), "aws:region: is required", set_it("us-east-1")),
        (stack("gke", **{"gcp:project": ""}), "gcp:project: is required", set_it("acme")),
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
