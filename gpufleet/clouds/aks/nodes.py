"""What AKS's nodes look like from inside the cluster."""

from gpufleet.plan.node_traits import FaultCondition, NodeTraits

NODES = NodeTraits(
    pool_label="kubernetes.azure.com/agentpool",
    kubeconfig_cluster=r"(?P<name>[-\w]+)",
    cluster_keys={"resourceGroup": "kubernetes.azure.com/network-resourcegroup"},
    # AKS's node problem detector sets these, on pools with AKS's own driver.
    fault_conditions=(
        FaultCondition("GPUMissing"),
        FaultCondition("XIDErrors"),
        FaultCondition("NVLinkStatusInactive"),
        FaultCondition("IBLinkFlapping"),
        FaultCondition("GPUClockThrottling", is_fatal=False),
    ),
)
