import pytest

from tests.support import (
    AKS_SUBNET,
    EXISTING,
    FAST,
    PLAIN,
    RESERVATION_GROUP,
    RESERVED,
    SLICED,
    SUBSCRIPTION,
    T4,
    Altered,
    Rendered,
    kubeconfig_of,
    refusal_on,
    stack,
    stack_with_pool,
)


def test_spot_pool():
    config = stack_with_pool(
        "aks", capacity="spot", taints=["team=ml:NoSchedule"], zones=[2], nodes={"max": 3}
    )
    assert Rendered(config).pool()["inputs"] == {
        "agentPoolName": "work",
        "resourceName": "test",
        "resourceGroupName": "test-gpufleet",
        "mode": "User",
        "type": "VirtualMachineScaleSets",
        "vmSize": T4,
        "osType": "Linux",
        "osSKU": "Ubuntu",
        "gpuProfile": {"driver": "Install"},
        "availabilityZones": ["2"],
        "enableAutoScaling": True,
        "count": 0,
        "minCount": 0,
        "maxCount": 3,
        "scaleSetPriority": "Spot",
        "scaleSetEvictionPolicy": "Delete",
        "spotMaxPrice": -1,
        "nodeLabels": {"gpufleet/pool": "work", "kubernetes.azure.com/scalesetpriority": "spot"},
        "nodeTaints": [
            "kubernetes.azure.com/scalesetpriority=spot:NoSchedule",
            "nvidia.com/gpu=present:NoSchedule",
            "team=ml:NoSchedule",
        ],
        "tags": {"k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu": "1"},
    }


def test_reserved_pool_upgrades_in_place_with_a_grant_on_its_group():
    held = PLAIN["aks"] | RESERVED["aks"]
    rendered = Rendered(stack("aks", {"a": held, "b": held}))
    pool = rendered.pool("a")
    assert pool["inputs"]["capacityReservationGroupID"] == RESERVATION_GROUP
    assert pool["inputs"]["upgradeSettings"] == {"maxSurge": "0", "maxUnavailable": "1"}
    (grant,) = [g for g in rendered.of("RoleAssignment") if "contributor" in g["name"]]
    assert grant["inputs"]["scope"] == f"{SUBSCRIPTION}/resourceGroups/caps"
    assert rendered.follows(pool, grant)


def test_cluster_defaults():
    cluster = {"apiAllowList": "203.0.113.7", "network": AKS_SUBNET, "resourceGroup": "mine"}
    rendered = Rendered(stack("aks", cluster=cluster))
    inputs = rendered.inputs("ManagedCluster")
    assert inputs["disableLocalAccounts"]
    assert inputs["securityProfile"]["workloadIdentity"]["enabled"]
    assert inputs["identity"]["type"] == "UserAssigned"
    assert inputs["apiServerAccessProfile"] == {"authorizedIPRanges": ["203.0.113.7/32"]}
    (system,) = inputs["agentPoolProfiles"]
    assert (system["mode"], system["count"], system["enableNodePublicIP"]) == ("System", 2, False)
    assert system["vnetSubnetID"] == rendered.pool()["inputs"]["vnetSubnetID"] == AKS_SUBNET
    assert not rendered.of("ResourceGroup")
    (grant,) = [g for g in rendered.of("RoleAssignment") if "network" in g["name"]]
    assert rendered.follows(rendered.one("ManagedCluster"), grant)


def test_kubeconfig_logs_in_without_a_prompt():
    login = kubeconfig_of(stack("aks"))["users"][0]["user"]["exec"]
    assert [login["command"], *login["args"][:3]] == [
        "kubelogin",
        "get-token",
        "--login",
        "azurecli",
    ]


@pytest.mark.parametrize(
    ("source", "profile", "toolkit", "runtime"),
    [
        ("cloud", "Install", {"enabled": False}, {"runtimeClass": "nvidia-container-runtime"}),
        (
            "operator",
            "None",
            {"enabled": True, "env": [{"name": "RUNTIME_CONFIG_SOURCE", "value": "file"}]},
            None,
        ),
    ],
)
def test_driver_source_decides_pool_and_values_together(source, profile, toolkit, runtime):
    rendered = Rendered(stack_with_pool("aks", driver=source))
    assert rendered.pool()["inputs"]["gpuProfile"] == {"driver": profile}
    assert (rendered.values["toolkit"], rendered.values.get("operator")) == (toolkit, runtime)


@pytest.mark.parametrize("answer", [{"properties": {"state": "Pending"}}, LookupError("404")])
def test_infiniband_needs_the_subscription_feature(answer):
    message = refusal_on(
        stack_with_pool("aks", **FAST["aks"]), getSubscriptionFeatureRegistration=answer
    )
    assert "pools.work.fabric" in message
    assert "az feature register --namespace Microsoft.ContainerService" in message
    assert Rendered(
        stack_with_pool("aks"), cloud=Altered(getSubscriptionFeatureRegistration=answer)
    ).pool()


def test_infiniband_layers():
    fast = FAST["aks"] | {"capacity": "spot"}
    rendered = Rendered(stack("aks", {"ib": fast, "other": PLAIN["aks"] | SLICED}))
    network = rendered.one("Release", "network-operator")
    assert network["inputs"]["values"] == {
        "nfd": {"enabled": False, "deployNodeFeatureRules": False}
    }
    pci = rendered.values["node-feature-discovery"]["worker"]["config"]["sources"]["pci"]
    assert pci == {"deviceClassWhitelist": ["0300", "0302"]}
    rule, policy = rendered.one("NodeFeatureRule"), rendered.one("NicClusterPolicy")
    tests = rule["inputs"]["spec"]["rules"][0]["matchFeatures"][0]["matchExpressions"]
    assert tests["device"]["value"] == ["101c", "101e"]
    assert rendered.follows(rule, rendered.one("Release", "gpu-operator"))
    assert rendered.follows(policy, network)
    assert (
        policy["inputs"]["spec"]["tolerations"]
        == rendered.pod("peermem-reloader-ib")["tolerations"]
    )

    reloader = rendered.one("DaemonSet")["inputs"]
    (container,) = reloader["spec"]["template"]["spec"]["containers"]
    assert reloader["metadata"]["annotations"] == {"pulumi.com/skipAwait": "true"}
    assert not {"livenessProbe", "startupProbe"} & container.keys()


def test_existing_cluster_lends_its_subnet_without_following_it():
    profiles = [
        {"name": "user", "mode": "User"},
        {"name": "s", "mode": "System", "vnetSubnetID": "x"},
    ]
    cloud = Altered(getManagedCluster={"agentPoolProfiles": profiles})
    pool = Rendered(stack("aks", cluster=EXISTING["aks"]), cloud=cloud).pool()
    assert pool["inputs"]["vnetSubnetID"] == "x"
    assert "vnetSubnetID" in pool["options"]["ignoreChanges"]


def test_existing_cluster_that_cannot_carry_the_stack():
    tainted = {"name": "s", "mode": "System", "nodeTaints": ["CriticalAddonsOnly=true:NoSchedule"]}
    config = stack("aks", {"a": PLAIN["aks"] | RESERVED["aks"]}, cluster=EXISTING["aks"])
    found = {"identity": {"type": "SystemAssigned"}, "agentPoolProfiles": [tainted]}
    message = refusal_on(config, getManagedCluster=found)
    assert "pools.a.capacity: A reservation needs a cluster with a user-assigned" in message
    assert "operator.values.operator.tolerations: Every pool of the cluster is tainted" in message
