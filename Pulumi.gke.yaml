# yaml-language-server: $schema=docs/stack.schema.json
# Reserved H100s on TCPXO, and shared L4s for inference.
config:
  gcp:project: my-project
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {name: ml, version: "1.35"}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:pools:
    train:
      machine: a3-megagpu-8g
      nodes: 2
      zones: [us-central1-a]
      capacity: {type: reservation, id: my-h100-reservation}
      fabric: tcpxo
    infer:
      machine: g2-standard-8
      nodes: {min: 2, max: 10}
      zones: [us-central1-a, us-central1-b]
      taints: ["workload=inference:NoSchedule"]
      sharing: {mode: time-slicing, replicas: 2}
