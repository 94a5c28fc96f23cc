config:
  gpufleet:cloud: none
  gpufleet:cluster: {name: lab, kubeconfig: ~/.kube/config, context: lab}
  gpufleet:operator: {version: v26.7.0}
  gpufleet:pools:
    train:
      selector: {example.com/role: train}
      gpu: {model: H100, count: 8}
      taints: ["dedicated=train:NoSchedule"]
      driver: {source: operator, kernelModules: open}
    dev:
      selector: {example.com/role: dev}
      nodeNames: [gpu-dev-1, gpu-dev-2]
      gpu: {model: L40S, count: 2}
      driver: {source: operator, version: 580.173.02}
      sharing: {mode: time-slicing, replicas: 4}
  gpufleet:agents:
    gpu-inventory:
      image: nvcr.io/nvidia/cuda:12.8.1-base-ubuntu24.04
      command: [nvidia-smi, --loop=60]
