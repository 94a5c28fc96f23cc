AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mine/providers/Microsoft.ContainerService/managedClusters/wide
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:
  inputs:
    principalId: aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mine/providers/Microsoft.ContainerService/managedClusters/wide
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/4abbcc35-e782-43d8-92c5-2d3f1bd2253f
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mine/providers/Microsoft.ContainerService/managedClusters/wide
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee:
  inputs:
    principalId: aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/4abbcc35-e782-43d8-92c5-2d3f1bd2253f
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mine/providers/Microsoft.ContainerService/managedClusters/wide
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-contributor-456fe5e25d:
  inputs:
    principalId: 11111111-1111-1111-1111-111111111111
    principalType: ServicePrincipal
    roleDefinitionId: /subscriptions/11111111-2222-3333-4444-555555555555/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c
    scope: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/caps
  dependsOn: ['UserAssignedIdentity::gpufleet-identity']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-network-contributor-625338f36b:
  inputs:
    principalId: 11111111-1111-1111-1111-111111111111
    principalType: ServicePrincipal
    roleDefinitionId: /subscriptions/11111111-2222-3333-4444-555555555555/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7
    scope: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v
  dependsOn: ['UserAssignedIdentity::gpufleet-identity']
AksCluster$azure-native:containerservice:ManagedCluster::gpufleet:
  inputs:
    aadProfile: {enableAzureRBAC: true, managed: true}
    agentPoolProfiles:
    - count: 3
      enableNodePublicIP: false
      mode: System
      name: system
      orchestratorVersion: '1.35'
      osType: Linux
      type: VirtualMachineScaleSets
      vmSize: Standard_D8s_v5
      vnetSubnetID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
    apiServerAccessProfile: {authorizedIPRanges: [203.0.113.0/24]}
    autoUpgradeProfile: {nodeOSUpgradeChannel: None}
    disableLocalAccounts: true
    dnsPrefix: gpufleet-2ef6b7108f
    enableRBAC: true
    identity: {type: UserAssigned, userAssignedIdentities: [gpufleet-identity-19fb]}
    kubernetesVersion: '1.35'
    location: northeurope
    networkProfile:
      dnsServiceIP: 172.20.0.10
      networkDataplane: cilium
      networkPlugin: azure
      networkPluginMode: overlay
      networkPolicy: cilium
      serviceCidr: 172.20.0.0/16
    nodeResourceGroup: wide-nodes-0ca8aa201d
    oidcIssuerProfile: {enabled: true}
    resourceGroupName: mine
    resourceName: wide
    securityProfile: {workloadIdentity: {enabled: true}}
    sku: {name: Base, tier: Premium}
    tags: {team: ml}
  options: {protect: true, replaceOnChanges: [apiServerAccessProfile.enablePrivateCluster, dnsPrefix], deleteBeforeReplace: true}
  dependsOn: ['RoleAssignment::gpufleet-network-contributor-625338f36b', 'UserAssignedIdentity::gpufleet-identity']
AksCluster$azure-native:managedidentity:UserAssignedIdentity::gpufleet-identity: {inputs: {location: northeurope, resourceGroupName: mine, tags: {team: ml}}}
AksCluster::gpufleet: {}
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-ib:
  inputs:
    agentPoolName: ib
    availabilityZones: ['1']
    capacityReservationGroupID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/caps/providers/Microsoft.Compute/capacityReservationGroups/g
    count: 2
    enableAutoScaling: false
    gpuProfile: {driver: None}
    maxPods: 60
    mode: User
    nodeLabels: {gpufleet/pool: ib}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule']
    orchestratorVersion: '1.35'
    osDiskSizeGB: 512
    osSKU: Ubuntu
    osType: Linux
    proximityPlacementGroupID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/caps/providers/Microsoft.Compute/proximityPlacementGroups/p
    resourceGroupName: mine
    resourceName: wide
    tags: {team: ml}
    type: VirtualMachineScaleSets
    upgradeSettings: {maxSurge: '0', maxUnavailable: '1'}
    vmSize: Standard_ND96isr_H100_v5
    vnetSubnetID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/gpus
  options:
    protect: true
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-contributor-456fe5e25d', 'ManagedCluster::gpufleet']
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-mig:
  inputs:
    agentPoolName: mig
    count: 2
    enableAutoScaling: true
    gpuProfile: {driver: None}
    maxCount: 4
    minCount: 1
    mode: User
    nodeLabels: {gpufleet/pool: mig, nvidia.com/device-plugin.config: mig, nvidia.com/mig.config: all-1g.10gb}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule', 'slow=:PreferNoSchedule', 'team=a:NoExecute']
    orchestratorVersion: '1.35'
    osSKU: Ubuntu
    osType: Linux
    resourceGroupName: mine
    resourceName: wide
    tags: {k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: '14', team: ml}
    type: VirtualMachineScaleSets
    vmSize: Standard_NC24ads_A100_v4
    vnetSubnetID: /subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
  options:
    ignoreChanges: [count]
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
AksGpuPool::gpufleet-ib: {dependsOn: ['ManagedCluster::gpufleet']}
AksGpuPool::gpufleet-mig: {dependsOn: ['ManagedCluster::gpufleet']}
GpuSoftware$GpuAgent$kubernetes:apps/v1:DaemonSet::probe-probe:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: probe, gpufleet/layer: agent}
      name: probe
      namespace: gpus
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: probe}}
      template:
        metadata: {labels: {app.kubernetes.io/name: probe, gpufleet/layer: agent}}
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpufleet/pool, operator: In, values: [mig]}]}]}
          automountServiceAccountToken: false
          containers:
          - command: [probe, --all]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}, {name: NVIDIA_DRIVER_CAPABILITIES, value: 'compute,utility'}]
            image: example.com/probe:1
            name: agent
          imagePullSecrets: [{name: mirror}]
          initContainers:
          - command: [sh, -c, <wait-for-toolkit.sh fcdb9e54a1>, wait-for-toolkit.sh]
            env: [{name: NVIDIA_VISIBLE_DEVICES, value: void}]
            image: mirror.example.com/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: wait-for-toolkit
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            volumeMounts: [{mountPath: /run/nvidia/validations, name: nvidia-validations, readOnly: true}]
          nodeSelector: {nvidia.com/gpu.deploy.client: 'true'}
          runtimeClassName: nvidia
          tolerations:
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          - {effect: PreferNoSchedule, key: slow, operator: Exists}
          - {effect: NoExecute, key: team, operator: Exists}
          volumes: [{hostPath: {path: /run/nvidia/validations, type: DirectoryOrCreate}, name: nvidia-validations}]
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$GpuAgent::probe:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      mig: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: true\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 2\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-723175175c, namespace: gpus}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpus}}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$GpuOperator$kubernetes:helm.sh/v3:Release::gpufleet-operator-gpu-operator:
  inputs:
    chart: gpu-operator
    compat: 'true'
    disableOpenapiValidation: true
    name: gpu-operator
    namespace: gpus
    repositoryOpts: {repo: 'https://helm.ngc.nvidia.com/nvidia'}
    timeout: 1200
    values:
      cdi: {nriPluginEnabled: false}
      clusterPolicy: {deployCR: true}
      daemonsets:
        labels: {team: ml}
        tolerations:
        - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
        - {effect: PreferNoSchedule, key: slow, operator: Exists}
        - {effect: NoExecute, key: team, operator: Exists}
        - {effect: NoExecute, key: example.com/drain, operator: Equal, value: soon}
      dcgmExporter: {enabled: true, serviceMonitor: {additionalLabels: {release: prometheus}, enabled: true}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-723175175c}, enabled: true}
      driver: {enabled: true, nvidiaDriverCRD: {deployDefaultCR: false, enabled: true}}
      extraObjects:
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-ib}
        spec:
          default: false
          driverType: gpu
          env: [{name: A, value: b}]
          image: driver
          imagePullSecrets: [mirror]
          kernelModuleType: proprietary
          labels: {team: ml}
          nodeSelector: {gpufleet/pool: ib}
          rdma: {enabled: true, useHostMofed: false}
          repository: mirror.example.com/nvidia
          tolerations:
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          - {effect: NoExecute, key: example.com/drain, operator: Equal, value: soon}
          version: 595.91.07
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-mig}
        spec:
          default: false
          driverType: gpu
          image: driver
          imagePullSecrets: [mirror]
          kernelModuleType: auto
          labels: {team: ml}
          nodeSelector: {gpufleet/pool: mig}
          repository: mirror.example.com/nvidia
          tolerations:
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          - {effect: PreferNoSchedule, key: slow, operator: Exists}
          - {effect: NoExecute, key: team, operator: Exists}
          - {effect: NoExecute, key: example.com/drain, operator: Equal, value: soon}
          version: 595.91.07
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
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          - {effect: PreferNoSchedule, key: slow, operator: Exists}
          - {effect: NoExecute, key: team, operator: Exists}
          - {effect: NoExecute, key: example.com/drain, operator: Equal, value: soon}
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}]}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'AgentPool::gpufleet-ib', 'AgentPool::gpufleet-mig', 'ConfigMap::gpufleet-operator-device-plugin',
    'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$InfiniBand$kubernetes:core/v1:Namespace::gpufleet-infiniband-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: network-operator}}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$InfiniBand$kubernetes:helm.sh/v3:Release::gpufleet-infiniband-network-operator:
  inputs:
    chart: oci://mirror.example.com/charts/network-operator
    compat: 'true'
    disableOpenapiValidation: true
    name: network-operator
    namespace: network-operator
    timeout: 1200
    values: {nfd: {deployNodeFeatureRules: false, enabled: false}, operator: {tag: v26.4.1}}
    version: 26.4.1
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Release::gpufleet-operator-gpu-operator', 'Namespace::gpufleet-infiniband-namespace']
GpuSoftware$InfiniBand$kubernetes:mellanox.com/v1alpha1:NicClusterPolicy::gpufleet-infiniband-policy:
  inputs:
    apiVersion: mellanox.com/v1alpha1
    kind: NicClusterPolicy
    metadata: {name: nic-cluster-policy}
    spec:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gpufleet/pool, operator: In, values: [ib]}]}]}
      ofedDriver: {image: doca-driver, imagePullSecrets: [mirror], repository: mirror.example.com/nvidia/mellanox, version: doca3.4.1-26.04-1.1.0.0-1}
      rdmaSharedDevicePlugin:
        config: '{"configList": [{"resourcePrefix": "rdma", "resourceName": "shared_ib", "selectors": {"vendors": ["15b3"], "linkTypes": ["infiniband"]}, "rdmaHcaMax": 63}]}'
        image: k8s-rdma-shared-dev-plugin
        imagePullSecrets: [mirror]
        repository: mirror.example.com/nvidia/mellanox
        version: network-operator-v26.4.1
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Release::gpufleet-infiniband-network-operator', 'NodeFeatureRule::gpufleet-infiniband-devices']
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
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$InfiniBand::gpufleet-infiniband:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-dashboard:
  inputs:
    apiVersion: v1
    data:
      gpufleet.json: <JSON b61ba19b1c>
    kind: ConfigMap
    metadata: {labels: {grafana_dashboard: '1', release: prometheus}, name: gpufleet-dashboard, namespace: gpus}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: wide}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.ib:
  inputs:
    apiVersion: v1
    data: {guards: ib}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-ib, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'AgentPool::gpufleet-ib']
GpuSoftware$kubernetes:monitoring.coreos.com/v1:PrometheusRule::gpufleet-alerts:
  inputs:
    apiVersion: monitoring.coreos.com/v1
    kind: PrometheusRule
    metadata: {labels: {release: prometheus}, name: gpufleet-alerts, namespace: gpus}
    spec:
      groups:
      - name: gpufleet
        rules:
        - {expr: 'group by (node) (kube_node_labels{label_gpufleet_pool="ib"})', labels: {pool: ib}, record: 'gpufleet:pool_member'}
        - {expr: 'group by (node) (kube_node_labels{label_gpufleet_pool="mig"})', labels: {pool: mig}, record: 'gpufleet:pool_member'}
        - {expr: 'topk by (node) (1, gpufleet:pool_member)', record: 'gpufleet:node_pool'}
        - {expr: 'gpufleet:node_pool{pool="ib"} * 8', labels: {resource: nvidia_com_gpu}, record: 'gpufleet:node_gpus_planned'}
        - {expr: 'gpufleet:node_pool{pool="mig"} * 14', labels: {resource: nvidia_com_gpu}, record: 'gpufleet:node_gpus_planned'}
        - expr: count_values by (node, gpu, UUID, Hostname, hostname, namespace) ("xid", label_replace(label_replace(DCGM_FI_DEV_XID_ERRORS > 0, "node", "$1", "Hostname", "(.+)"), "node",
            "$1", "hostname", "(.+)"))
          record: gpufleet:gpu_last_xid
        - expr: max by (node, gpu, GPU_I_ID, holder) (label_replace(label_join(label_replace(label_replace(DCGM_FI_PROF_GR_ENGINE_ACTIVE or DCGM_FI_DEV_GPU_UTIL / 100, "node", "$1",
            "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"), "holder", "/", "exported_namespace", "exported_pod"), "holder", "", "holder", "/|.*/nvidia-dcgm-exporter-.*"))
          record: gpufleet:gpu_activity
        - alert: GpuXidError
          annotations:
            runbook_url: docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}, which means a bad node.
          expr: (max_over_time(gpufleet:gpu_last_xid{xid=~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158"}[30m])) * on (node) group_left (pool) gpufleet:node_pool
            or label_replace((max_over_time(gpufleet:gpu_last_xid{xid=~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158"}[30m])) unless on (node) gpufleet:node_pool,
            "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: critical}
        - alert: GpuXidError
          annotations:
            runbook_url: docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}.
          expr: (gpufleet:gpu_last_xid{xid!~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158|13|31|43|45|68"} unless gpufleet:gpu_last_xid offset 30m) * on
            (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_last_xid{xid!~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158|13|31|43|45|68"}
            unless gpufleet:gpu_last_xid offset 30m) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: warning}
        - alert: GpuXidError
          annotations:
            runbook_url: docs/troubleshooting.md#an-application-caused-an-xid
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}, which applications cause.
          expr: (gpufleet:gpu_last_xid{xid=~"13|31|43|45|68"} unless gpufleet:gpu_last_xid offset 30m) * on (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_last_xid{xid=~"13|31|43|45|68"}
            unless gpufleet:gpu_last_xid offset 30m) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: info}
        - alert: GpuRowRemapFailed
          annotations:
            runbook_url: docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} could not remap a bad row of its memory.
          expr: (max by (node, gpu) (label_replace(label_replace(DCGM_FI_DEV_ROW_REMAP_FAILURE, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) > 0) * on (node)
            group_left (pool) gpufleet:node_pool or label_replace((max by (node, gpu) (label_replace(label_replace(DCGM_FI_DEV_ROW_REMAP_FAILURE, "node", "$1", "Hostname", "(.+)"), "node",
            "$1", "hostname", "(.+)")) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations: {runbook_url: docs/troubleshooting.md#a-bad-gpu, summary: 'AKS reports GPUMissing=True on {{ $labels.node }} in pool {{ $labels.pool }}.'}
          expr: (max by (node, condition) (kube_node_status_condition{condition="GPUMissing", status="true"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or label_replace((max
            by (node, condition) (kube_node_status_condition{condition="GPUMissing", status="true"}) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 5m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations: {runbook_url: docs/troubleshooting.md#a-bad-gpu, summary: 'AKS reports XIDErrors=True on {{ $labels.node }} in pool {{ $labels.pool }}.'}
          expr: (max by (node, condition) (kube_node_status_condition{condition="XIDErrors", status="true"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or label_replace((max
            by (node, condition) (kube_node_status_condition{condition="XIDErrors", status="true"}) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 5m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations:
            runbook_url: docs/troubleshooting.md#a-bad-gpu
            summary: AKS reports NVLinkStatusInactive=True on {{ $labels.node }} in pool {{ $labels.pool }}.
          expr: (max by (node, condition) (kube_node_status_condition{condition="NVLinkStatusInactive", status="true"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or label_replace((max
            by (node, condition) (kube_node_status_condition{condition="NVLinkStatusInactive", status="true"}) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 5m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations: {runbook_url: docs/troubleshooting.md#a-bad-gpu, summary: 'AKS reports IBLinkFlapping=True on {{ $labels.node }} in pool {{ $labels.pool }}.'}
          expr: (max by (node, condition) (kube_node_status_condition{condition="IBLinkFlapping", status="true"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or label_replace((max
            by (node, condition) (kube_node_status_condition{condition="IBLinkFlapping", status="true"}) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 5m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations:
            runbook_url: docs/troubleshooting.md#a-bad-gpu
            summary: AKS reports GPUClockThrottling=True on {{ $labels.node }} in pool {{ $labels.pool }}.
          expr: (max by (node, condition) (kube_node_status_condition{condition="GPUClockThrottling", status="true"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or label_replace((max
            by (node, condition) (kube_node_status_condition{condition="GPUClockThrottling", status="true"}) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 5m
          labels: {severity: warning}
        - alert: GpuNodeAdvertisesNoGpu
          annotations:
            runbook_url: docs/troubleshooting.md#a-node-offers-too-few-gpus
            summary: '{{ $labels.node }} in pool {{ $labels.pool }} has GPUs, but offers none to pods. Run gpufleet verify.'
          expr: (group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"} or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""}) unless on (node) (sum by (node)
            (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"})) > 0)) * on (node) group_left (pool) gpufleet:node_pool
            or label_replace((group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"} or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""}) unless on (node) (sum
            by (node) (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"})) > 0)) unless on (node) gpufleet:node_pool,
            "pool", "(unknown)", "", "")
          for: 30m
          labels: {severity: warning}
        - alert: GpuNodeAdvertisesTooFew
          annotations:
            runbook_url: docs/troubleshooting.md#a-node-offers-too-few-gpus
            summary: '{{ $labels.node }} in pool {{ $labels.pool }} offers less than the planned {{ $value }} of {{ $labels.resource }}.'
          expr: (gpufleet:node_gpus_planned unless on (node, resource) (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"})
            >= on (node, resource) gpufleet:node_gpus_planned)) and on (node) (sum by (node) (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"}))
            > 0)
          for: 15m
          labels: {severity: warning}
        - alert: GpuPoolTooSmall
          annotations: {runbook_url: docs/troubleshooting.md#a-pool-has-too-few-nodes, summary: 'Pool ib has {{ $value }} of its 2 nodes.'}
          expr: label_replace((count(gpufleet:pool_member{pool="ib"}) or 0 * count(kube_node_info)) < 2 unless on () (count(group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"}
            or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""})) unless on () gpufleet:node_pool), "pool", "ib", "", "")
          for: 30m
          labels: {severity: warning}
        - alert: GpuPoolTooSmall
          annotations: {runbook_url: docs/troubleshooting.md#a-pool-has-too-few-nodes, summary: 'Pool mig has {{ $value }} of its 1 nodes.'}
          expr: label_replace((count(gpufleet:pool_member{pool="mig"}) or 0 * count(kube_node_info)) < 1 unless on () (count(group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"}
            or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""})) unless on () gpufleet:node_pool), "pool", "mig", "", "")
          for: 30m
          labels: {severity: warning}
        - alert: GpuHeldButIdle
          annotations:
            runbook_url: docs/troubleshooting.md#a-gpu-is-held-but-idle
            summary: '{{ $labels.holder }} has held GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} for an hour without using it.'
          expr: (gpufleet:gpu_activity{holder!=""} < 0.01) * on (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_activity{holder!=""} < 0.01) unless on (node)
            gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 1h
          labels: {severity: info}
        - alert: GpuMetricsMissing
          annotations:
            runbook_url: docs/troubleshooting.md#gpu-metrics-are-missing
            summary: The DCGM exporter {{ $labels.pod }} in pool {{ $labels.pool }} does not answer, so XID errors go unseen.
          expr: ((up{job="nvidia-dcgm-exporter"} == 0) * on (namespace, pod) group_left (node) group by (namespace, pod, node) (kube_pod_info) or on (namespace, pod) (up{job="nvidia-dcgm-exporter"}
            == 0)) * on (node) group_left (pool) gpufleet:node_pool or label_replace(((up{job="nvidia-dcgm-exporter"} == 0) * on (namespace, pod) group_left (node) group by (namespace,
            pod, node) (kube_pod_info) or on (namespace, pod) (up{job="nvidia-dcgm-exporter"} == 0)) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 15m
          labels: {severity: warning}
        - alert: GpuPoolLabelsMissing
          annotations:
            runbook_url: docs/troubleshooting.md#gpu-metrics-are-missing
            summary: No GPU node is known to be in a pool. Start kube-state-metrics with --metric-labels-allowlist=nodes=[gpufleet/pool]
          expr: label_replace(count(group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"} or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""})) unless on ()
            gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 30m
          labels: {severity: info}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'DaemonSet::probe-probe', 'Release::gpufleet-operator-gpu-operator', 'Namespace::gpufleet-infiniband-namespace',
    'Release::gpufleet-infiniband-network-operator', 'NicClusterPolicy::gpufleet-infiniband-policy', 'NodeFeatureRule::gpufleet-infiniband-devices', 'ConfigMap::gpufleet-dashboard']
GpuSoftware::gpufleet:
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet']
pulumi:providers:kubernetes::gpufleet:
  inputs:
    clusterIdentifier: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/mine/providers/Microsoft.ContainerService/managedClusters/wide
    kubeconfig: '[secret]'
  dependsOn: ['RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-admin-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-cluster-user-aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee', 'ManagedCluster::gpufleet', 'AgentPool::gpufleet-ib', 'AgentPool::gpufleet-mig']
outputs:
  clusterName: wide
  createdPools: [ib, mig]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    ib:
      nodeSelector: {gpufleet/pool: ib}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    mig:
      nodeSelector: {gpufleet/pool: mig}
      resourceName: nvidia.com/gpu
      tolerations:
      - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      - {effect: PreferNoSchedule, key: slow, operator: Exists}
      - {effect: NoExecute, key: team, operator: Exists}
