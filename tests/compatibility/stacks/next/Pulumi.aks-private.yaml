config:
  azure-native:location: westeurope
  gpufleet:cloud: aks
  gpufleet:cluster:
    version: "1.35"
    private: true
    network: /subscriptions/s/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
  gpufleet:registry:
    host: mirror.azurecr.io
    id: /subscriptions/s/resourceGroups/r/providers/Microsoft.ContainerRegistry/registries/mirror
  gpufleet:pools:
    work:
      machine: Standard_NC24ads_A100_v4
      os: azurelinux
      nodes: {max: 4}
      group: serve
      priority: 1
      version: "1.34"
      nodeImage: /subscriptions/s/resourceGroups/r/providers/Microsoft.ContainerService/snapshots/good
