config:
  azure-native:location: westeurope
  gpufleet:cloud: aks
  gpufleet:cluster:
    name: wide
    version: "1.35"
    location: northeurope
    resourceGroup: mine
    network: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
    apiAllowList: [203.0.113.0/24]
    admins: [aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee]
    systemPool: {machine: Standard_D8s_v5, nodes: 3}
    overrides: {sku: {tier: Premium}}
  gpufleet:operator:
    version: v26.7.0
    namespace: gpus
    tolerations: [{key: example.com/drain, operator: Equal, value: soon, effect: NoExecute}]
    values: {daemonsets: {labels: {team: ml}}}
  gpufleet:charts:
    network-operator: {location: "oci://mirror.example.com/charts", values: {operator: {tag: v26.4.1}}}
  gpufleet:registry: {host: mirror.example.com, pullSecrets: [mirror]}
  gpufleet:monitoring: {enabled: true, labels: {release: prometheus}}
  gpufleet:agents:
    probe: {image: "example.com/probe:1", command: [probe, --all], pools: [mig]}
  gpufleet:tags: {team: ml}
  gpufleet:pools:
    ib:
      machine: Standard_ND96isr_H100_v5
      nodes: {count: 2}
      zones: ["1"]
      subnets: [/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/gpus]
      capacity:
        type: reservation
        id: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/caps/providers/Microsoft.Compute/capacityReservationGroups/g
      driver: {source: operator, kernelModules: proprietary}
      fabric:
        type: infiniband
        nics: shared
        placement: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/caps/providers/Microsoft.Compute/proximityPlacementGroups/p
      os: ubuntu
      diskGb: 512
      overrides:
        nodePool: {maxPods: 60}
        nvidiaDriver: {env: [{name: A, value: b}]}
    mig:
      machine: Standard_NC24ads_A100_v4
      nodes: {min: 1, max: 4, initial: 2}
      driver: operator
      mig: {profile: 1g.10gb}
      sharing: {mode: time-slicing, replicas: 2, failRequestsGreaterThanOne: true}
      taints: [{key: team, value: a, effect: NoExecute}, "slow:PreferNoSchedule"]
