# A pool of each kind, with the keys that an edit can take away.
config:
  aws:region: us-east-2
  gpufleet:cloud: eks
  gpufleet:cluster: {version: "1.35", apiAllowList: [203.0.113.0/24]}
  gpufleet:tags: {team: research}
  gpufleet:pools:
    plain:
      machine: g6.xlarge
      nodes: 2
      zones: [us-east-2a]
      diskGb: 400
      labels: {team: a}
      taints: ["team=a:NoSchedule", "flag:NoExecute"]
    elastic: {machine: g5g.xlarge, capacity: spot, nodes: {min: 0, max: 4}}
    big: {machine: p4d.24xlarge, nodes: 2, zones: [us-east-2b]}
    efa: {machine: p4d.24xlarge, nodes: 2, zones: [us-east-2b], fabric: efa}
    held: {machine: [g6.xlarge, g5.xlarge], version: "1.35", nodeImage: 1.35.2-20260917}
    behind: {machine: g6.xlarge, version: "1.34"}
    reserved:
      machine: p5.48xlarge
      zones: [us-east-2a]
      capacity: {type: reservation, id: cr-0123456789abcdef0}
    block:
      machine: p5.48xlarge
      zones: [us-east-2a]
      capacity: {type: capacity-block, id: cr-0123456789abcdef1}
