config:
  gpufleet:cloud: none
  gpufleet:cluster: {context: lab, openshift: true}
  gpufleet:pools:
    all:
      sharing: {mode: kuartis, allowMultiGpu: true}
