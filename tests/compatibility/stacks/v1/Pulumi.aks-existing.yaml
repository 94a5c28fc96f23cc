config:
  gpufleet:cloud: aks
  gpufleet:cluster: {name: theirs, create: false, resourceGroup: rg}
  gpufleet:operator: {delivery: argocd, argocd: {namespace: gitops, project: gpus}}
  gpufleet:pools:
    work:
      machine: Standard_NC4as_T4_v3
      sharing: {mode: mps, replicas: 4, renameByDefault: true}
