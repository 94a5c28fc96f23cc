config:
  gcp:project: acme
  gcp:zone: us-central1-a
  gpufleet:cloud: gke
  gpufleet:cluster:
    network: {id: mine, subnets: [nodes]}
    apiAllowList: [203.0.113.0/24]
    admins: [ada@example.com]
    nodeIdentity: nodes@acme.iam.gserviceaccount.com
    overrides: {description: GPUs}
  gpufleet:tags: {team: ml}
  gpufleet:pools:
    n1:
      machine: n1-standard-8
      gpu: {model: V100, count: 2}
      capacity: spot
      driver: operator
      diskGb: 300
      labels: {team: a}
      overrides: {nodePool: {nodeConfig: {diskType: pd-ssd}}}
