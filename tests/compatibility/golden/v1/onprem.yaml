GpuSoftware$GpuAgent$kubernetes:apps/v1:DaemonSet::gpu-inventory-gpu-inventory:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: gpu-inventory, gpufleet/layer: agent}
      name: gpu-inventory
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: gpu-inventory}}
      template:
        metadata: {labels: {app.kubernetes.io/name: gpu-inventory, gpufleet/layer: agent}}
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - {matchExpressions: [{key: example.com/role, operator: In, values: [dev]}]}
                - {matchExpressions: [{key: example.com/role, operator: In, values: [train]}]}
          automountServiceAccountToken: false
          containers:
          - command: [nvidia-smi, --loop=60]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: NVIDIA_DRIVER_CAPABILITIES, value: 'compute,utility'}]
            image: nvcr.io/nvidia/cuda:12.8.1-base-ubuntu24.04
            name: agent
          initContainers:
          - command: [sh, -c, <wait-for-toolkit.sh fcdb9e54a1>, wait-for-toolkit.sh]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: void}]
            image: docker.io/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: wait-for-toolkit
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            volumeMounts: [{mountPath: /run/nvidia/validations, name: nvidia-validations, readOnly: true}]
          nodeSelector: {nvidia.com/gpu.deploy.client: 'true'}
          runtimeClassName: nvidia
          tolerations: [{effect: NoSchedule, key: dedicated, operator: Exists}]
          volumes: [{hostPath: {path: /run/nvidia/validations, type: DirectoryOrCreate}, name: nvidia-validations}]
  provider: gpufleet
  dependsOn: ['Release::gpufleet-operator-gpu-operator']
GpuSoftware$GpuAgent::gpu-inventory: {}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      dev: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: false\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 4\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-ec376336df, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
GpuSoftware$GpuOperator$kubernetes:core/v1:NodePatch::gpufleet-operator-node-gpu-dev-1:
  inputs:
    apiVersion: v1
    kind: Node
    metadata: {annotations: {pulumi.com/patchForce: 'true'}, labels: {nvidia.com/device-plugin.config: dev}, name: gpu-dev-1}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:NodePatch::gpufleet-operator-node-gpu-dev-2:
  inputs:
    apiVersion: v1
    kind: Node
    metadata: {annotations: {pulumi.com/patchForce: 'true'}, labels: {nvidia.com/device-plugin.config: dev}, name: gpu-dev-2}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:helm.sh/v3:Release::gpufleet-operator-gpu-operator:
  inputs:
    chart: gpu-operator
    compat: 'true'
    disableOpenapiValidation: true
    name: gpu-operator
    namespace: gpu-operator
    repositoryOpts: {repo: 'https://helm.ngc.nvidia.com/nvidia'}
    timeout: 1200
    values:
      cdi: {nriPluginEnabled: false}
      clusterPolicy: {deployCR: true}
      daemonsets:
        tolerations: [{effect: NoSchedule, key: dedicated, operator: Exists}, {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-ec376336df}, enabled: true}
      driver: {enabled: true, nvidiaDriverCRD: {deployDefaultCR: false, enabled: true}}
      extraObjects:
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-dev}
        spec:
          default: false
          driverType: gpu
          image: driver
          kernelModuleType: auto
          nodeSelector: {example.com/role: dev}
          repository: nvcr.io/nvidia
          version: 580.173.02
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-train}
        spec:
          default: false
          driverType: gpu
          image: driver
          kernelModuleType: open
          nodeSelector: {example.com/role: train}
          repository: nvcr.io/nvidia
          tolerations: [{effect: NoSchedule, key: dedicated, operator: Exists}]
          version: 595.91.07
      gpuCluster: {deployCR: false}
      nfd: {enabled: true}
      node-feature-discovery:
        master: {enable: true}
        worker:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - {matchExpressions: [{key: example.com/role, operator: In, values: [dev]}]}
                - {matchExpressions: [{key: example.com/role, operator: In, values: [train]}]}
          config: {sources: {pci: {deviceClassWhitelist: ['0300', '0302']}}}
          enable: true
          tolerations:
          - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ''}
          - {effect: NoSchedule, key: dedicated, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      toolkit: {enabled: true}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace', 'NodePatch::gpufleet-operator-node-gpu-dev-1', 'NodePatch::gpufleet-operator-node-gpu-dev-2']
GpuSoftware$GpuOperator::gpufleet-operator: {}
GpuSoftware::gpufleet: {}
pulumi:providers:kubernetes::gpufleet: {inputs: {clusterIdentifier: existing, context: lab, kubeconfig: '[secret]'}}
outputs:
  clusterName: lab
  createdPools: []
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    dev: {nodeSelector: {example.com/role: dev}, resourceName: nvidia.com/gpu, tolerations: []}
    train:
      nodeSelector: {example.com/role: train}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: dedicated, operator: Exists}]
