config:
  azure-native:location: westeurope
  gpufleet:cloud: aks
  gpufleet:cluster: {name: ml, version: "1.35"}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:tags: {cost-centre: research}
  gpufleet:pools:
    train:
      machine: Standard_ND96isr_H100_v5
      nodes: 2
      fabric: infiniband
      protect: true
    infer:
      machine: Standard_NC24ads_A100_v4
      nodes: {min: 1, max: 4}
      mig: 1g.10gb
    notebooks:
      machine: Standard_NC4as_T4_v3
      nodes: {min: 0, max: 8}
      capacity: spot
      taints: ["team=research:NoSchedule"]
      labels: {team: research}
      sharing: {mode: time-slicing, replicas: 4}
