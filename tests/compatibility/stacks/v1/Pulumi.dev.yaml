config:
  azure-native:location: westeurope
  gpufleet:cloud: aks
  gpufleet:cluster: {name: gpu-dev, version: "1.35", protect: false}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:pools:
    notebooks:
      machine: Standard_NC4as_T4_v3
      capacity: spot
      sharing: {mode: time-slicing, replicas: 4}
    train:
      machine: Standard_ND96isr_H100_v5
      nodes: {min: 0, max: 2}
      fabric: infiniband
