AksCluster::gpufleet: {}
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-work:
  inputs:
    agentPoolName: work
    count: 1
    enableAutoScaling: false
    gpuProfile: {driver: Install}
    mode: User
    nodeLabels: {gpufleet/pool: work, nvidia.com/device-plugin.config: work}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule']
    osSKU: Ubuntu
    osType: Linux
    resourceGroupName: rg
    resourceName: theirs
    type: VirtualMachineScaleSets
    vmSize: Standard_NC4as_T4_v3
  options:
    ignoreChanges: [podSubnetID, vnetSubnetID]
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
AksGpuPool::gpufleet-work: {}
GpuSoftware$GpuOperator$kubernetes:argoproj.io/v1alpha1:Application::gpufleet-operator-application:
  inputs:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {finalizers: [resources-finalizer.argocd.argoproj.io], name: gpu-operator, namespace: gitops}
    spec:
      destination: {namespace: gpu-operator, server: 'https://kubernetes.default.svc'}
      project: gpus
      source:
        chart: gpu-operator
        helm:
          releaseName: gpu-operator
          valuesObject:
            cdi: {nriPluginEnabled: false}
            clusterPolicy: {deployCR: true}
            daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
            dcgmExporter: {serviceMonitor: {enabled: false}}
            devicePlugin: {config: {default: '', name: gpufleet-device-plugin-a253495e71}, enabled: true}
            driver: {enabled: false}
            gfd: {enabled: true}
            gpuCluster: {deployCR: false}
            mig: {strategy: single}
            migManager: {env: [{name: WITH_REBOOT, value: 'true'}]}
            nfd: {enabled: true}
            node-feature-discovery:
              master: {enable: true}
              worker:
                affinity:
                  nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpufleet/pool, operator: Exists}]}]}}
                config: {sources: {pci: {deviceClassWhitelist: ['0300', '0302']}}}
                enable: true
                tolerations:
                - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ''}
                - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
            operator: {runtimeClass: nvidia-container-runtime}
            toolkit: {enabled: false}
        repoURL: https://helm.ngc.nvidia.com/nvidia
        targetRevision: v26.7.0
      syncPolicy: {automated: {prune: true, selfHeal: true}}
  provider: gpufleet
  dependsOn: ['AgentPool::gpufleet-work', 'ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      work: "version: v1\nsharing:\n  mps:\n    renameByDefault: true\n    failRequestsGreaterThanOne: true\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 4\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-a253495e71, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
GpuSoftware$GpuOperator::gpufleet-operator: {}
GpuSoftware::gpufleet: {}
pulumi:providers:kubernetes::gpufleet:
  inputs:
    clusterIdentifier: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/theirs
    kubeconfig: '[secret]'
  dependsOn: ['AgentPool::gpufleet-work']
outputs:
  clusterName: theirs
  createdPools: [work]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    work:
      nodeSelector: {gpufleet/pool: work}
      resourceName: nvidia.com/gpu.shared
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
