# A pool of each kind, with the keys that an edit can take away.
config:
  gcp:project: my-project
  gcp:region: us-central1
  gpufleet:cloud: gke
  gpufleet:cluster: {version: "1.35", apiAllowList: [203.0.113.0/24]}
  gpufleet:tags: {team: research}
  gpufleet:pools:
    plain:
      machine: g2-standard-8
      nodes: 2
      zones: [us-central1-a, us-central1-b]
      diskGb: 400
      labels: {team: a}
      taints: ["team=a:NoSchedule", "flag:NoExecute"]
    elastic: {machine: n1-standard-8, gpu: T4, capacity: spot, nodes: {min: 0, max: 4}}
    big: {machine: a3-megagpu-8g, nodes: 2, zones: [us-central1-a]}
    tcpxo: {machine: a3-megagpu-8g, nodes: 2, zones: [us-central1-a], fabric: tcpxo}
    held: {machine: g2-standard-8, zones: [us-central1-a], version: 1.35.1-gke.1000}
    unplaced: {machine: a3-megagpu-8g, zones: [us-central1-a], fabric: {type: tcpxo, placement: false}}
    tuned:
      machine: a3-ultragpu-8g
      zones: [us-central1-b]
      capacity: {type: reservation, id: first}
      fabric: roce
      overrides: {nodePool: {networkConfig: {enablePrivateNodes: true}}}
    reserved:
      machine: a3-ultragpu-8g
      zones: [us-central1-b]
      capacity: {type: reservation, id: first}
    roce:
      machine: a3-ultragpu-8g
      zones: [us-central1-b]
      capacity: {type: reservation, id: first}
      fabric: roce
