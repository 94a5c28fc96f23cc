AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/ml-gpufleet/providers/Microsoft.ContainerService/managedClusters/ml
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/4abbcc35-e782-43d8-92c5-2d3f1bd2253f
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/ml-gpufleet/providers/Microsoft.ContainerService/managedClusters/ml
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:containerservice:ManagedCluster::gpufleet:
  inputs:
    aadProfile: {enableAzureRBAC: true, managed: true}
    agentPoolProfiles:
    - count: 2
      enableNodePublicIP: false
      mode: System
      name: system
      orchestratorVersion: '1.35'
      osType: Linux
      type: VirtualMachineScaleSets
      vmSize: Standard_D4s_v5
    apiServerAccessProfile: {authorizedIPRanges: []}
    autoUpgradeProfile: {nodeOSUpgradeChannel: None}
    disableLocalAccounts: true
    dnsPrefix: gpufleet-4d0bbb3ef2
    enableRBAC: true
    identity: {type: UserAssigned, userAssignedIdentities: [gpufleet-identity-19fb]}
    kubernetesVersion: '1.35'
    location: westeurope
    networkProfile:
      dnsServiceIP: 172.20.0.10
      networkDataplane: cilium
      networkPlugin: azure
      networkPluginMode: overlay
      networkPolicy: cilium
      serviceCidr: 172.20.0.0/16
    nodeResourceGroup: ml-nodes-9555f63084
    oidcIssuerProfile: {enabled: true}
    resourceGroupName: ml-gpufleet
    resourceName: ml
    securityProfile: {workloadIdentity: {enabled: true}}
    sku: {name: Base, tier: Standard}
    tags: {cost-centre: research}
  options: {protect: true, replaceOnChanges: [apiServerAccessProfile.enablePrivateCluster, dnsPrefix], deleteBeforeReplace: true}
  dependsOn: ['UserAssignedIdentity::gpufleet-identity', 'ResourceGroup::gpufleet-group']
AksCluster$azure-native:managedidentity:UserAssignedIdentity::gpufleet-identity:
  inputs: {location: westeurope, resourceGroupName: ml-gpufleet, tags: {cost-centre: research}}
  dependsOn: ['ResourceGroup::gpufleet-group']
AksCluster$azure-native:resources:ResourceGroup::gpufleet-group:
  inputs: {location: westeurope, resourceGroupName: ml-gpufleet, tags: {cost-centre: research}}
  options: {protect: true, deleteBeforeReplace: true}
AksCluster::gpufleet: {}
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-infer:
  inputs:
    agentPoolName: infer
    count: 1
    enableAutoScaling: true
    gpuProfile: {driver: Install}
    maxCount: 4
    minCount: 1
    mode: User
    nodeLabels: {gpufleet/pool: infer, nvidia.com/mig.config: all-1g.10gb}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule']
    orchestratorVersion: '1.35'
    osSKU: Ubuntu
    osType: Linux
    resourceGroupName: ml-gpufleet
    resourceName: ml
    tags: {cost-centre: research, k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: '7'}
    type: VirtualMachineScaleSets
    vmSize: Standard_NC24ads_A100_v4
  options:
    ignoreChanges: [count]
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'ResourceGroup::gpufleet-group']
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-notebooks:
  inputs:
    agentPoolName: notebooks
    count: 0
    enableAutoScaling: true
    gpuProfile: {driver: Install}
    maxCount: 8
    minCount: 0
    mode: User
    nodeLabels: {gpufleet/pool: notebooks, kubernetes.azure.com/scalesetpriority: spot, nvidia.com/device-plugin.config: notebooks, team: research}
    nodeTaints: ['kubernetes.azure.com/scalesetpriority=spot:NoSchedule', 'nvidia.com/gpu=present:NoSchedule', 'team=research:NoSchedule']
    orchestratorVersion: '1.35'
    osSKU: Ubuntu
    osType: Linux
    resourceGroupName: ml-gpufleet
    resourceName: ml
    scaleSetEvictionPolicy: Delete
    scaleSetPriority: Spot
    spotMaxPrice: -1
    tags: {cost-centre: research, k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: '4'}
    type: VirtualMachineScaleSets
    vmSize: Standard_NC4as_T4_v3
  options:
    ignoreChanges: [count]
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'ResourceGroup::gpufleet-group']
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-train:
  inputs:
    agentPoolName: train
    count: 2
    enableAutoScaling: false
    gpuProfile: {driver: Install}
    mode: User
    nodeLabels: {gpufleet/pool: train}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule']
    orchestratorVersion: '1.35'
    osSKU: Ubuntu
    osType: Linux
    resourceGroupName: ml-gpufleet
    resourceName: ml
    tags: {cost-centre: research}
    type: VirtualMachineScaleSets
    vmSize: Standard_ND96isr_H100_v5
  options:
    protect: true
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'ResourceGroup::gpufleet-group']
AksGpuPool::gpufleet-infer: {dependsOn: ['ManagedCluster::gpufleet']}
AksGpuPool::gpufleet-notebooks: {dependsOn: ['ManagedCluster::gpufleet']}
AksGpuPool::gpufleet-train: {dependsOn: ['ManagedCluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      notebooks: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: false\n    resources:\n    - name: nvidia.com/gpu\n      replicas:\
        \ 4\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-cc241c4a92, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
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
        tolerations:
        - {effect: NoSchedule, key: kubernetes.azure.com/scalesetpriority, operator: Exists}
        - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
        - {effect: NoSchedule, key: team, operator: Exists}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-cc241c4a92}, enabled: true}
      driver: {enabled: false}
      gpuCluster: {deployCR: false}
      mig: {strategy: single}
      migManager: {enabled: true, env: [{name: WITH_REBOOT, value: 'true'}]}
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
          - {effect: NoSchedule, key: kubernetes.azure.com/scalesetpriority, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          - {effect: NoSchedule, key: team, operator: Exists}
      operator: {runtimeClass: nvidia-container-runtime}
      toolkit: {enabled: false}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'AgentPool::gpufleet-infer', 'AgentPool::gpufleet-notebooks', 'AgentPool::gpufleet-train', 'ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
GpuSoftware$InfiniBand$kubernetes:core/v1:Namespace::gpufleet-infiniband-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: network-operator}}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
GpuSoftware$InfiniBand$kubernetes:helm.sh/v3:Release::gpufleet-infiniband-network-operator:
  inputs:
    chart: network-operator
    compat: 'true'
    disableOpenapiValidation: true
    name: network-operator
    namespace: network-operator
    repositoryOpts: {repo: 'https://helm.ngc.nvidia.com/nvidia'}
    timeout: 1200
    values: {nfd: {deployNodeFeatureRules: false, enabled: false}}
    version: 26.4.1
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'Release::gpufleet-operator-gpu-operator', 'Namespace::gpufleet-infiniband-namespace']
GpuSoftware$InfiniBand$kubernetes:mellanox.com/v1alpha1:NicClusterPolicy::gpufleet-infiniband-policy:
  inputs:
    apiVersion: mellanox.com/v1alpha1
    kind: NicClusterPolicy
    metadata: {name: nic-cluster-policy}
    spec:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpufleet/pool, operator: In, values: [train]}]}]}
      ofedDriver: {image: doca-driver, repository: nvcr.io/nvidia/mellanox, version: doca3.4.1-26.04-1.1.0.0-1}
      sriovDevicePlugin:
        config: '{"resourceList": [{"resourcePrefix": "rdma", "resourceName": "ib", "selectors": {"vendors": ["15b3"], "linkTypes": ["infiniband"], "isRdma": true}}]}'
        image: sriov-network-device-plugin
        repository: nvcr.io/nvidia/mellanox
        version: network-operator-v26.4.1
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'Release::gpufleet-infiniband-network-operator', 'NodeFeatureRule::gpufleet-infiniband-devices']
GpuSoftware$InfiniBand$kubernetes:nfd.k8s-sigs.io/v1alpha1:NodeFeatureRule::gpufleet-infiniband-devices:
  inputs:
    apiVersion: nfd.k8s-sigs.io/v1alpha1
    kind: NodeFeatureRule
    metadata: {name: gpufleet-infiniband}
    spec:
      rules:
      - labels: {feature.node.kubernetes.io/pci-15b3.present: 'true'}
        matchFeatures: [{feature: pci.device, matchExpressions: {device: {op: In, value: [101c, 101e]}, vendor: {op: In, value: [15b3]}}}]
        name: InfiniBand adapters
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'Release::gpufleet-operator-gpu-operator']
GpuSoftware$InfiniBand::gpufleet-infiniband:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-peermem-reloader-train:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-peermem-reloader-train, gpufleet/layer: nvidia-peermem-reloader}
      name: nvidia-peermem-reloader-train
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-peermem-reloader-train}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-peermem-reloader-train, gpufleet/layer: nvidia-peermem-reloader}}
        spec:
          automountServiceAccountToken: false
          containers:
          - command: [nsenter, -t, '1', -m, -n, --, sh, -c, <peermem.sh 93ed6849ef>, peermem.sh]
            image: docker.io/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: reloader
            readinessProbe: {exec: {command: [test, -d, /sys/module/nvidia_peermem]}}
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
          hostPID: true
          nodeSelector: {gpufleet/pool: train}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: ml}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.train:
  inputs:
    apiVersion: v1
    data: {guards: train}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-train, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'AgentPool::gpufleet-train']
GpuSoftware::gpufleet:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet']
pulumi:providers:kubernetes::gpufleet:
  inputs:
    clusterIdentifier: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/ml-gpufleet/providers/Microsoft.ContainerService/managedClusters/ml
    kubeconfig: '[secret]'
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000', 'ManagedCluster::gpufleet',
    'ResourceGroup::gpufleet-group', 'AgentPool::gpufleet-infer', 'AgentPool::gpufleet-notebooks', 'AgentPool::gpufleet-train']
outputs:
  clusterName: ml
  createdPools: [infer, notebooks, train]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    infer:
      nodeSelector: {gpufleet/pool: infer}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    notebooks:
      nodeSelector: {gpufleet/pool: notebooks}
      resourceName: nvidia.com/gpu
      tolerations:
      - {effect: NoSchedule, key: kubernetes.azure.com/scalesetpriority, operator: Exists}
      - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      - {effect: NoSchedule, key: team, operator: Exists}
    train:
      nodeSelector: {gpufleet/pool: train}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
