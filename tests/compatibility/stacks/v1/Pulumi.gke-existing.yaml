config:
  gcp:project: acme
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {name: theirs, create: false}
  gpufleet:registry: {host: mirror.example.com, pullSecrets: [mirror]}
  gpufleet:pools:
    arm:
      machine: a4x-highgpu-4g
      nodes: 2
      zones: [us-central1-a]
      capacity: {type: reservation, id: held}
      driver: {version: latest}
      fabric: {type: roce, placement: rack}
    mega:
      machine: a3-megagpu-8g
      zones: [us-central1-a]
      fabric: {type: tcpxo, cuda: 13}
