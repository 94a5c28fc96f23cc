# A cluster with no public endpoint, in the user's network.
config:
  gcp:project: my-project
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {version: "1.35", private: true, network: {id: theirs, subnets: [theirs]}}
  gpufleet:pools:
    plain: {machine: g2-standard-8, zones: [us-central1-a]}
