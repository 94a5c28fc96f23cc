config:
  gcp:project: acme
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {version: "1.35", private: true}
  gpufleet:pools:
    work:
      machine: g2-standard-8
      zones: [us-central1-a]
      nodes: {max: 4}
      group: serve
      priority: 1
      version: 1.34.1-gke.2037000
