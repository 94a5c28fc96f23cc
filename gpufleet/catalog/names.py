"""Labels, resources and paths that several parts of gpufleet must spell alike."""

GROUP_LABEL = "gpufleet/group"
POOL_LABEL = "gpufleet/pool"
LAYER_LABEL = "gpufleet/layer"
SYSTEM_POOL = "system"

GPU = "nvidia.com/gpu"
HUGE_PAGES = "hugepages-2Mi"

# Set by the GPU Operator.
GPU_PRESENT_LABEL = "nvidia.com/gpu.present"
GPU_CLIENT_LABEL = "nvidia.com/gpu.deploy.client"
# Read by the GPU Operator.
PLUGIN_CONFIG_LABEL = "nvidia.com/device-plugin.config"
MIG_CONFIG_LABEL = "nvidia.com/mig.config"
OPERANDS_LABEL = "nvidia.com/gpu.deploy.operands"
WORKLOAD_LABEL = "nvidia.com/gpu.workload.config"

GKE_NETWORK_PROFILE_LABEL = "gke.networks.io/accelerator-network-profile"
GKE_DRIVER_DIR = "/home/kubernetes/bin/nvidia"
