"""What GKE's nodes look like from inside the cluster."""

from gpufleet.plan.node_traits import FaultCondition, KnownPlugin, NodeTraits

NODES = NodeTraits(
    pool_label="cloud.google.com/gke-nodepool",
    kubelet_version=r"-gke\.",
    kubeconfig_cluster=r"gke_(?P<project>[^_]+)_(?P<location>[^_]+)_(?P<name>[^_]+)",
    provider_id=r"gce://(?P<project>[^/]+)/.*",
    gpu_label="cloud.google.com/gke-accelerator",
    # Only GKE's own device plugin sets it.
    fault_conditions=(FaultCondition("XidCriticalError"),),
    plugin=KnownPlugin(
        "^nvidia-gpu-device-plugin", "GKE", "gke-no-default-nvidia-gpu-device-plugin=true"
    ),
    even_zones=True,
)
