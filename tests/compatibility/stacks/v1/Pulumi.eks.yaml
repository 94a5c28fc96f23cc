config:
  aws:region: us-east-2
  gpufleet:cloud: eks
  gpufleet:cluster: {name: ml, version: "1.35"}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:tags: {cost-centre: research}
  gpufleet:pools:
    train:
      machine: p5.48xlarge
      nodes: 2
      zones: [us-east-2c]
      capacity: {type: reservation, id: cr-0123456789abcdef0}
      fabric: efa
    infer:
      machine: g6.xlarge
      nodes: {min: 0, max: 10}
      capacity: spot
      taints: ["workload=inference:NoSchedule"]
      sharing: {mode: mps, replicas: 4}
