config:
  gcp:project: acme
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:pools:
    train:
      machine: a3-ultragpu-8g
      nodes: {min: 0, max: 4}
      zones: [us-central1-a]
      capacity: spot
      fabric: auto
    dev:
      machine: g2-standard-4
      zones: [us-central1-a]
      sharing: {mode: time-slicing, replicas: 4}
  gpufleet:queues:
    research:
      namespaces: [research, default]
      quota: {train: 24, dev: 4}
    product:
      namespaces: [product]
      quota: {train: 8}
      borrow: false
