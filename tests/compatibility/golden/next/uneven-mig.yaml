GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-mig:
  inputs:
    apiVersion: v1
    data:
      config.yaml: "version: v1\nmig-configs:\n  all-disabled:\n  - devices: all\n    mig-enabled: false\n  2x2g.20gb-1x3g.40gb:\n  - devices: all\n    mig-enabled: true\n    mig-devices:\n\
        \      2g.20gb: 2\n      3g.40gb: 1\n  all-balanced:\n  - devices: all\n    mig-enabled: true\n    mig-devices:\n      1g.6gb: 2\n      2g.12gb: 1\n"
    kind: ConfigMap
    metadata: {name: gpufleet-mig-9efab4e2fd, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace', 'NamespacePatch::gpufleet-operator-namespace-label']
GpuSoftware$GpuOperator$kubernetes:core/v1:NamespacePatch::gpufleet-operator-namespace-label:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:NodePatch::gpufleet-operator-node-n1:
  inputs:
    apiVersion: v1
    kind: Node
    metadata:
      annotations: {pulumi.com/patchForce: 'true'}
      labels: {gpufleet/pool: uneven, nvidia.com/mig.config: 2x2g.20gb-1x3g.40gb}
      name: n1
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace', 'NamespacePatch::gpufleet-operator-namespace-label']
GpuSoftware$GpuOperator$kubernetes:core/v1:NodePatch::gpufleet-operator-node-n2:
  inputs:
    apiVersion: v1
    kind: Node
    metadata: {annotations: {pulumi.com/patchForce: 'true'}, labels: {gpufleet/pool: balanced, nvidia.com/mig.config: all-balanced}, name: n2}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace', 'NamespacePatch::gpufleet-operator-namespace-label']
GpuSoftware$GpuOperator$kubernetes:core/v1:NodePatch::gpufleet-operator-node-n3:
  inputs:
    apiVersion: v1
    kind: Node
    metadata: {annotations: {pulumi.com/patchForce: 'true'}, labels: {gpufleet/pool: theirs, nvidia.com/gpu.deploy.operands: 'false'}, name: n3}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace', 'NamespacePatch::gpufleet-operator-namespace-label']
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
      ccManager: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      clusterPolicy: {deployCR: true}
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgm: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      dcgmExporter: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/k8s, serviceMonitor: {enabled: false}}
      devicePlugin: {enabled: true, imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      driver:
        enabled: true
        imagePullSecrets: [mirror]
        manager: {repository: mirror.example.com/nvidia/cloud-native}
        nvidiaDriverCRD: {deployDefaultCR: false, enabled: true}
      extraObjects:
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: precompiled-balanced}
        spec:
          default: false
          driverType: gpu
          image: driver
          imagePullSecrets: [mirror]
          kernelModuleType: auto
          nodeSelector: {gpufleet/pool: balanced}
          repository: mirror.example.com/nvidia
          usePrecompiled: true
          version: '580'
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-uneven}
        spec:
          default: false
          driverType: gpu
          gds: {enabled: true, image: nvidia-fs, repository: mirror.example.com/nvidia/cloud-native, version: 2.29.4}
          image: driver
          imagePullSecrets: [mirror]
          kernelModuleType: open
          nodeSelector: {gpufleet/pool: uneven}
          repository: mirror.example.com/nvidia
          version: 595.91.07
      gdrcopy: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      gds: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      gfd: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      gpuCluster: {deployCR: false}
      kataSandboxDevicePlugin: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      mig: {strategy: mixed}
      migManager:
        config: {name: gpufleet-mig-9efab4e2fd}
        enabled: true
        imagePullSecrets: [mirror]
        repository: mirror.example.com/nvidia/cloud-native
      nfd: {enabled: false}
      node-feature-discovery: {image: {repository: mirror.example.com/nfd/node-feature-discovery}, imagePullSecrets: [{name: mirror}]}
      nodeStatusExporter: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      operator: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      sandboxDevicePlugin: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      toolkit:
        enabled: true
        env: [{name: CONTAINERD_SOCKET, value: /run/k3s/containerd/containerd.sock}]
        imagePullSecrets: [mirror]
        repository: mirror.example.com/nvidia/k8s
      validator: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia}
      vfioManager:
        driverManager: {repository: mirror.example.com/nvidia/cloud-native}
        imagePullSecrets: [mirror]
        repository: mirror.example.com/nvidia/cloud-native
      vgpuDeviceManager: {imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/cloud-native}
      vgpuManager: {driverManager: {repository: mirror.example.com/nvidia/cloud-native}, imagePullSecrets: [mirror]}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['ConfigMap::gpufleet-operator-mig', 'Namespace::gpufleet-operator-namespace', 'NamespacePatch::gpufleet-operator-namespace-label', 'NodePatch::gpufleet-operator-node-n1',
    'NodePatch::gpufleet-operator-node-n2', 'NodePatch::gpufleet-operator-node-n3']
GpuSoftware$GpuOperator::gpufleet-operator: {}
GpuSoftware::gpufleet: {}
pulumi:providers:kubernetes::gpufleet: {inputs: {clusterIdentifier: existing, context: lab}}
outputs:
  clusterName: uneven-mig
  createdPools: []
  fleet: '[secret]'
  groups: {}
  pools:
    balanced: {nodeSelector: {gpufleet/pool: balanced}, resourceName: nvidia.com/mig-1g.6gb, tolerations: []}
    theirs: {nodeSelector: {gpufleet/pool: theirs}, resourceName: nvidia.com/gpu, tolerations: []}
    uneven: {nodeSelector: {gpufleet/pool: uneven}, resourceName: nvidia.com/mig-2g.20gb, tolerations: []}
