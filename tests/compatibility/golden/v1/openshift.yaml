GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs:
    apiVersion: v1
    kind: Namespace
    metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: nvidia-gpu-operator}
  provider: gpufleet
GpuSoftware$GpuOperator$kubernetes:core/v1:ServiceAccount::gpufleet-operator-privileged:
  inputs: {apiVersion: v1, kind: ServiceAccount, metadata: {name: gpufleet, namespace: nvidia-gpu-operator}}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:helm.sh/v3:Release::gpufleet-operator-gpu-operator:
  inputs:
    chart: gpu-operator
    compat: 'true'
    disableOpenapiValidation: true
    name: gpu-operator
    namespace: nvidia-gpu-operator
    repositoryOpts: {repo: 'https://helm.ngc.nvidia.com/nvidia'}
    timeout: 1200
    values:
      cdi: {enabled: true, nriPluginEnabled: false}
      clusterPolicy: {deployCR: true}
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {enabled: false}
      driver: {enabled: true, nvidiaDriverCRD: {deployDefaultCR: false, enabled: true}}
      extraObjects:
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-all}
        spec:
          default: false
          driverType: gpu
          image: driver
          kernelModuleType: auto
          nodeSelector: {nvidia.com/gpu.present: 'true'}
          repository: nvcr.io/nvidia
          version: 595.91.07
      gpuCluster: {deployCR: false}
      nfd: {enabled: true}
      node-feature-discovery:
        master: {enable: true}
        worker:
          config: {sources: {pci: {deviceClassWhitelist: ['0300', '0302']}}}
          enable: true
          tolerations:
          - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ''}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      platform: {openshift: true}
      toolkit: {enabled: true}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace', 'ServiceAccount::gpufleet-operator-privileged', 'RoleBinding::gpufleet-operator-privileged']
GpuSoftware$GpuOperator$kubernetes:rbac.authorization.k8s.io/v1:RoleBinding::gpufleet-operator-privileged:
  inputs:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: gpufleet, namespace: nvidia-gpu-operator}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:openshift:scc:privileged'}
    subjects: [{kind: ServiceAccount, name: gpufleet, namespace: nvidia-gpu-operator}]
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator: {}
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-kuartis-device-plugin-all:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: kuartis-device-plugin-all, gpufleet/layer: kuartis-device-plugin}
      name: kuartis-device-plugin-all
      namespace: nvidia-gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: kuartis-device-plugin-all}}
      template:
        metadata: {labels: {app.kubernetes.io/name: kuartis-device-plugin-all, gpufleet/layer: kuartis-device-plugin}}
        spec:
          automountServiceAccountToken: false
          containers:
          - args: [--vgpu=10, --allowmultigpu=true]
            command: [/usr/bin/virtual-gpu-device-plugin]
            env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: 'compute,utility'}
            image: ghcr.io/kuartis/kuartis-virtual-gpu-device-plugin:0.7.0
            name: plugin
            ports: [{containerPort: 8080, name: metrics}]
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            volumeMounts: [{mountPath: /var/lib/kubelet/device-plugins, name: sockets}, {mountPath: /host/proc, name: proc, readOnly: true}]
          - command: [nvidia-cuda-mps-control, -f]
            env:
            - {name: CUDA_MPS_PIPE_DIRECTORY, value: /tmp/nvidia-mps}
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: 'compute,utility'}
            image: nvcr.io/nvidia/cuda:12.8.1-base-ubuntu24.04
            name: mps
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            volumeMounts: [{mountPath: /tmp/nvidia-mps, name: mps}]
          hostIPC: true
          initContainers:
          - command: [sh, -c, <wait-for-toolkit.sh fcdb9e54a1>, wait-for-toolkit.sh]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: void}]
            image: docker.io/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: wait-for-toolkit
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {seLinuxOptions: {type: spc_t}}
            volumeMounts: [{mountPath: /run/nvidia/validations, name: nvidia-validations, readOnly: true}]
          - command: [nvidia-smi, --compute-mode=EXCLUSIVE_PROCESS]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: NVIDIA_DRIVER_CAPABILITIES, value: 'compute,utility'}]
            image: nvcr.io/nvidia/cuda:12.8.1-base-ubuntu24.04
            name: set-compute-mode
            securityContext: {capabilities: {add: [SYS_ADMIN]}}
          nodeSelector: {k8s.kuartis.com/accelerator: vgpu, nvidia.com/gpu.deploy.client: 'true', nvidia.com/gpu.present: 'true'}
          priorityClassName: system-node-critical
          runtimeClassName: nvidia
          securityContext: {seLinuxOptions: {type: spc_t}}
          serviceAccountName: gpufleet
          tolerations: []
          volumes:
          - {hostPath: {path: /var/lib/kubelet/device-plugins}, name: sockets}
          - {hostPath: {path: /proc}, name: proc}
          - {hostPath: {path: /tmp/nvidia-mps, type: DirectoryOrCreate}, name: mps}
          - {hostPath: {path: /run/nvidia/validations, type: DirectoryOrCreate}, name: nvidia-validations}
  provider: gpufleet
  dependsOn: ['Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:Service::gpufleet-kuartis-device-plugin:
  inputs:
    apiVersion: v1
    kind: Service
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {gpufleet/layer: kuartis-device-plugin}
      name: kuartis-device-plugin
      namespace: nvidia-gpu-operator
    spec: {ports: [{name: metrics, port: 8080}], selector: {gpufleet/layer: kuartis-device-plugin}}
  provider: gpufleet
  dependsOn: ['Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:monitoring.coreos.com/v1:ServiceMonitor::gpufleet-kuartis-device-plugin:
  inputs:
    apiVersion: monitoring.coreos.com/v1
    kind: ServiceMonitor
    metadata: {labels: {gpufleet/layer: kuartis-device-plugin}, name: kuartis-device-plugin, namespace: nvidia-gpu-operator}
    spec: {endpoints: [{interval: 15s, path: /metrics, port: metrics}], selector: {matchLabels: {gpufleet/layer: kuartis-device-plugin}}}
  provider: gpufleet
  dependsOn: ['Release::gpufleet-operator-gpu-operator']
GpuSoftware::gpufleet: {}
pulumi:providers:kubernetes::gpufleet: {inputs: {clusterIdentifier: existing, context: lab}}
outputs:
  clusterName: openshift
  createdPools: []
  fleet: '[secret]'
  groups: {}
  pools: {all: {nodeSelector: {nvidia.com/gpu.present: 'true'}, resourceName: k8s.kuartis.com/vgpu, tolerations: []}}
