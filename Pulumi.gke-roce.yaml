# yaml-language-server: $schema=docs/stack.schema.json
# Flex-start H200s on RoCE, for bursts. Google does not support RoCE in a cluster that has TCPXO.
config:
  gcp:project: my-project
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {name: burst, version: "1.35"}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:pools:
    burst:
      machine: a3-ultragpu-8g
      nodes: {min: 0, max: 4}
      zones: [us-central1-b]
      capacity: flex-start
      fabric: roce
