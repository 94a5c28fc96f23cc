"""What EKS's nodes look like from inside the cluster."""

from gpufleet.plan.node_traits import FaultCondition, KnownPlugin, NodeTraits

NODES = NodeTraits(
    pool_label="eks.amazonaws.com/nodegroup",
    kubelet_version="-eks-",
    # The AWS CLI writes the cluster's ARN, and eksctl writes NAME.REGION.eksctl.io.
    kubeconfig_cluster=r"(arn:.*:cluster/)?(?P<name>[-\w]+)(\.[-\w]+\.eksctl\.io)?",
    cluster_keys={"name": "alpha.eksctl.io/cluster-name"},
    gpu_label="k8s.amazonaws.com/accelerator",
    # The node monitoring agent sets it.
    fault_conditions=(FaultCondition("AcceleratedHardwareReady", "False"),),
    plugin=KnownPlugin("^nvidia-device-plugin-daemonset$", "eksctl"),
)
