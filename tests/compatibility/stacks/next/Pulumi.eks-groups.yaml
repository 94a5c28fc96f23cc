config:
  aws:region: us-east-1
  gpufleet:cloud: eks
  gpufleet:cluster: {version: "1.35", private: true, network: vpc-0123, apiAllowList: [10.0.0.0/16]}
  gpufleet:preflight: warn
  gpufleet:monitoring: {runbook: https://git.example.com/gpus/docs/troubleshooting.md}
  gpufleet:pools:
    cheap: {machine: [g6.xlarge, g5.xlarge], capacity: spot, nodes: {max: 8}, group: serve, priority: 20, pricePerHour: 0.3}
    sure: {machine: g6.xlarge, nodes: {max: 4}, group: serve, version: "1.35", nodeImage: 1.35.2-20260917}
    theirs: {create: false, machine: g6.xlarge, selector: {karpenter.sh/nodepool: gpu}}
