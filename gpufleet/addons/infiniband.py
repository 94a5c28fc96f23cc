"""InfiniBand on AKS: the Network Operator, with its OFED driver and an RDMA plugin, and peermem."""

import json
from collections.abc import Iterator

from gpufleet.catalog.versions import BUSYBOX, Chart
from gpufleet.merging import Json
from gpufleet.plan.fabric import FabricAddon
from gpufleet.plan.inputs import Group, KubernetesObject, manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan, affinity_to, image_fields, tolerations_of
from gpufleet.plan.objects import own_layer, privileged_namespace, release
from gpufleet.plan.pods import PodParts, PodSpec, env, privileged, run_on_host
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import Problem

CHART = Chart("network-operator", "https://helm.ngc.nvidia.com/nvidia", "26.4.1")
OFED_DRIVER = "nvcr.io/nvidia/mellanox/doca-driver:doca3.4.1-26.04-1.1.0.0-1"
SRIOV_PLUGIN = "nvcr.io/nvidia/mellanox/sriov-network-device-plugin:network-operator-v26.4.1"
SHARED_PLUGIN = "nvcr.io/nvidia/mellanox/k8s-rdma-shared-dev-plugin:network-operator-v26.4.1"

EXCLUSIVE, SHARED = "rdma/ib", "rdma/shared_ib"
# How many pods may hold a node's adapters at once, where they are shared.
SHARES = 63
MELLANOX = "15b3"
# ConnectX virtual functions. The vendor alone would match accelerated-networking Ethernet too.
DEVICES = ("101c", "101e")
IF_SLOW = (
    "The virtual machine hides its PCI layout from NCCL. Try again with --nccl-topology FILE: "
    "Azure publishes ndv4-topo.xml and ndv5-topo.xml in github.com/Azure/azhpc-images."
)


class InfiniBand(FabricAddon):
    name, cloud, chart = "infiniband", "aks", CHART
    takes_shared_nics = True

    def connect(self, pool: PoolPlan) -> PoolPlan:
        assert pool.fabric and pool.spec.fabric
        if pool.spec.fabric.nics == "shared":
            return pool.with_fabric(resource=SHARED, advertised=SHARES)
        return pool.with_fabric(resource=EXCLUSIVE, advertised=pool.fabric.nics)

    def chart_values(self, plan: Plan) -> Json | None:
        # The GPU Operator's node discovery is the only one.
        no_discovery = {"enabled": False, "deployNodeFeatureRules": False}
        return {"nfd": no_discovery} if _served(plan) else None

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        if not pool.fabric or pool.fabric.type != self.name:
            return
        resource, controller = pool.fabric.resource, (CHART.name, CHART.name)
        plugin = "rdma-shared-dp" if resource == SHARED else "network-operator-sriov-device-plugin"
        # Nothing restarts the driver's pods: they are replaced by hand only.
        yield Layer(
            "ofed-driver", "fabric: infiniband", "^mofed-", lambda _: None, controller=controller
        )
        yield Layer(
            "rdma-device-plugin",
            f"advertises {resource}",
            f"^{plugin}",
            _nic_policy,
            controller=controller,
        )
        if pool.driver.source == "cloud":
            unready = (
                "nvidia-peermem is not loaded. NCCL can use dma-buf instead; run the NCCL test."
            )
            reason = "AKS's driver never loads peermem"
            yield own_layer(pool, "nvidia-peermem-reloader", reason, _peermem, unready)

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if not _served(plan):
            return
        group = Group("InfiniBand", "infiniband")
        device = {
            "vendor": {"op": "In", "value": [MELLANOX]},
            "device": {"op": "In", "value": list(DEVICES)},
        }
        rule = {
            "name": "InfiniBand adapters",
            "labels": {f"feature.node.kubernetes.io/pci-{MELLANOX}.present": "true"},
            "matchFeatures": [{"feature": "pci.device", "matchExpressions": device}],
        }
        lost = "Nodes get no InfiniBand driver."
        body = manifest(
            "nfd.k8s-sigs.io/v1alpha1",
            "NodeFeatureRule",
            "gpufleet-infiniband",
            spec={"rules": [rule]},
        )
        marking = KubernetesObject("devices", body, group=group, if_missing=lost)
        namespace = privileged_namespace(CHART.name, group=group)
        values = plan.charts[CHART.name].values
        operator = release(
            plan, CHART, CHART.name, values, after=(namespace, "operator"), group=group
        )
        # The operator ignores a policy of any other name.
        body = manifest(
            "mellanox.com/v1alpha1",
            "NicClusterPolicy",
            "nic-cluster-policy",
            spec=_nic_policy(plan),
        )
        yield from (marking, namespace, operator)
        yield KubernetesObject("policy", body, (operator, marking), group, if_missing=lost)

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        if not pool.fabric or pool.fabric.type != self.name or not pod.uses_fabric:
            return
        takes_all = pod.whole_node and pool.fabric.resource == EXCLUSIVE
        pod.main["resources"]["limits"][pool.fabric.resource] = pool.fabric.nics if takes_all else 1
        pod.main["securityContext"] = {"capabilities": {"add": ["IPC_LOCK"]}}
        pod.if_slow = IF_SLOW
        # The virtual machine hides its PCI layout, so NCCL would not use GPUDirect by itself.
        pod.main["env"] += env(
            {
                "NCCL_NET_GDR_LEVEL": "SYS",
                "CUDA_DEVICE_ORDER": "PCI_BUS_ID",
                "NCCL_SOCKET_IFNAME": "eth0",
            }
        )


def _served(plan: Plan) -> list[PoolPlan]:
    return [pool for pool in plan.with_fabric("infiniband") if pool.has_software]


def _peermem(plan: Plan, pool: PoolPlan) -> PodSpec:
    # Ready means loaded, which is what `gpufleet verify` reads. Nothing restarts or waits on it.
    loaded = {"exec": {"command": ["test", "-d", "/sys/module/nvidia_peermem"]}}
    reloader = privileged(
        "reloader", plan.image(BUSYBOX), command=run_on_host("peermem.sh"), readinessProbe=loaded
    )
    return {"hostPID": True, "containers": [reloader]}


def _nic_policy(plan: Plan) -> Json:
    pools = _served(plan)
    resource = next(pool.fabric.resource for pool in pools if pool.fabric) or ""
    prefix, _, short_name = resource.partition("/")
    adapters = {"vendors": [MELLANOX], "linkTypes": ["infiniband"]}
    entry: Json = {"resourcePrefix": prefix, "resourceName": short_name, "selectors": adapters}
    if resource == SHARED:
        plugin, image = "rdmaSharedDevicePlugin", SHARED_PLUGIN
        config = {"configList": [entry | {"rdmaHcaMax": SHARES}]}
    else:
        plugin, image = "sriovDevicePlugin", SRIOV_PLUGIN
        config = {"resourceList": [entry | {"selectors": adapters | {"isRdma": True}}]}
    return {
        "nodeAffinity": affinity_to(pools),
        "tolerations": tolerations_of(pools),
        "ofedDriver": image_fields(plan.spec, OFED_DRIVER),
        plugin: image_fields(plan.spec, image) | {"config": json.dumps(config)},
    }


@fleet_rule()
def one_rdma_plugin_per_cluster(plan: Plan) -> Problems:
    pools = _served(plan)
    resources = [pool.fabric.resource for pool in pools if pool.fabric]
    for pool, resource in zip(pools, resources, strict=True):
        if resource != resources[0]:
            cause = f"must be as on {pools[0].name}: one NicClusterPolicy serves all pools."
            fix = "Set it to shared." if resources[0] == SHARED else "Remove it."
            yield Problem(f"{pool.key}.fabric.nics", cause, fix)


@fleet_rule()
def argocd_keeps_the_order(plan: Plan) -> Problems:
    for pool in _served(plan) if plan.operator.delivery == "argocd" else ():
        yield Problem(
            "operator.delivery",
            f"The infiniband fabric of {pool.name} needs the operator's CRDs, and Pulumi cannot "
            "wait for argocd to sync them.",
            "Use helm.",
        )


@fleet_rule()
def network_operator_has_its_namespace(plan: Plan) -> Problems:
    if plan.operator.namespace == CHART.name and plan.cloud == InfiniBand.cloud:
        yield Problem("operator.namespace", "is the Network Operator's.", "Choose another.")
