config:
  aws:region: us-east-1
  gpufleet:cloud: eks
  gpufleet:cluster: {name: theirs, create: false, autoscaler: managed}
  gpufleet:operator: {delivery: preinstalled, clusterPolicy: theirs}
  gpufleet:pools:
    work:
      machine: g6.xlarge
      nodes: {min: 0, max: 2}
      sharing: {mode: time-slicing, replicas: 4}
