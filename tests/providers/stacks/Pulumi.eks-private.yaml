# A cluster with no public endpoint, in the user's network.
config:
  aws:region: us-east-2
  gpufleet:cloud: eks
  gpufleet:cluster:
    version: "1.35"
    private: true
    network: {subnets: [subnet-0a, subnet-0b]}
  gpufleet:pools:
    plain: {machine: g6.xlarge, subnets: [subnet-0a]}
