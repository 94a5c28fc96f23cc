config:
  gpufleet:cloud: none
  gpufleet:cluster: {context: lab, distribution: rke2}
  gpufleet:operator: {createNamespace: false, values: {nfd: {enabled: false}}}
  gpufleet:registry: {host: mirror.example.com, all: true, pullSecrets: [mirror]}
  gpufleet:pools:
    uneven:
      nodeNames: [n1]
      gpu: {model: H100, count: 8}
      mig: {layout: {3g.40gb: 1, 2g.20gb: 2}}
      overrides: {nvidiaDriver: {gds: {enabled: true}}}
    balanced:
      nodeNames: [n2]
      gpu: A30
      mig: all-balanced
      driver: {version: "580"}
      overrides: {nvidiaDriver: {usePrecompiled: true}}
    theirs:
      nodeNames: [n3]
      gpu: P40
      create: false
      software: false
