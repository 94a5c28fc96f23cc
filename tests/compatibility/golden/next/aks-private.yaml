AksCluster$azure-native:authorization:RoleAssignment::gpufleet-acr-pull-9830fa6b24:
  inputs:
    principalId: 22222222-2222-2222-2222-222222222222
    principalType: ServicePrincipal
    roleDefinitionId: /subscriptions/s/providers/Microsoft.Authorization/roleDefinitions/7f951dda-4ed3-4680-a7ca-43fe172d538d
    scope: /subscriptions/s/resourceGroups/r/providers/Microsoft.ContainerRegistry/registries/mirror
  dependsOn: ['ManagedCluster::gpufleet', 'ResourceGroup::gpufleet-group']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/aks-private-gpufleet/providers/Microsoft.ContainerService/managedClusters/aks-private
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000:
  inputs:
    principalId: 00000000-0000-0000-0000-000000000000
    roleDefinitionId: /subscriptions/00000000-0000-0000-0000-000000000000/providers/Microsoft.Authorization/roleDefinitions/4abbcc35-e782-43d8-92c5-2d3f1bd2253f
    scope: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/aks-private-gpufleet/providers/Microsoft.ContainerService/managedClusters/aks-private
  options: {ignoreChanges: [principalType]}
  dependsOn: ['ManagedCluster::gpufleet']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-network-contributor-a86e9bfeea:
  inputs:
    principalId: 11111111-1111-1111-1111-111111111111
    principalType: ServicePrincipal
    roleDefinitionId: /subscriptions/s/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7
    scope: /subscriptions/s/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v
  dependsOn: ['UserAssignedIdentity::gpufleet-identity']
AksCluster$azure-native:authorization:RoleAssignment::gpufleet-repository-reader-9830fa6b24:
  inputs:
    principalId: 22222222-2222-2222-2222-222222222222
    principalType: ServicePrincipal
    roleDefinitionId: /subscriptions/s/providers/Microsoft.Authorization/roleDefinitions/b93aa761-3e63-49ed-ac28-beffa264f7ac
    scope: /subscriptions/s/resourceGroups/r/providers/Microsoft.ContainerRegistry/registries/mirror
  dependsOn: ['ManagedCluster::gpufleet', 'ResourceGroup::gpufleet-group']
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
      vnetSubnetID: /subscriptions/s/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
    apiServerAccessProfile: {authorizedIPRanges: [], enablePrivateCluster: true}
    autoScalerProfile: {expander: priority}
    autoUpgradeProfile: {nodeOSUpgradeChannel: None}
    disableLocalAccounts: true
    dnsPrefix: gpufleet-2e400ebbf0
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
    nodeResourceGroup: aks-private-nodes-9555f63084
    oidcIssuerProfile: {enabled: true}
    resourceGroupName: aks-private-gpufleet
    resourceName: aks-private
    securityProfile: {workloadIdentity: {enabled: true}}
    sku: {name: Base, tier: Standard}
  options: {protect: true, replaceOnChanges: [apiServerAccessProfile.enablePrivateCluster, dnsPrefix], deleteBeforeReplace: true}
  dependsOn: ['RoleAssignment::gpufleet-network-contributor-a86e9bfeea', 'UserAssignedIdentity::gpufleet-identity', 'ResourceGroup::gpufleet-group']
AksCluster$azure-native:managedidentity:UserAssignedIdentity::gpufleet-identity: {inputs: {location: westeurope, resourceGroupName: aks-private-gpufleet}, dependsOn: ['ResourceGroup::gpufleet-group']}
AksCluster$azure-native:resources:ResourceGroup::gpufleet-group: {inputs: {location: westeurope, resourceGroupName: aks-private-gpufleet}, options: {protect: true, deleteBeforeReplace: true}}
AksCluster::gpufleet: {}
AksGpuPool$azure-native:containerservice:AgentPool::gpufleet-work:
  inputs:
    agentPoolName: work
    count: 0
    creationData: {sourceResourceId: /subscriptions/s/resourceGroups/r/providers/Microsoft.ContainerService/snapshots/good}
    enableAutoScaling: true
    gpuProfile: {driver: Install}
    maxCount: 4
    minCount: 0
    mode: User
    nodeLabels: {gpufleet/group: serve, gpufleet/pool: work}
    nodeTaints: ['nvidia.com/gpu=present:NoSchedule']
    orchestratorVersion: '1.34'
    osSKU: AzureLinux
    osType: Linux
    resourceGroupName: aks-private-gpufleet
    resourceName: aks-private
    tags: {k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu: '1'}
    type: VirtualMachineScaleSets
    vmSize: Standard_NC24ads_A100_v4
    vnetSubnetID: /subscriptions/s/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v/subnets/s
  options:
    ignoreChanges: [count]
    replaceOnChanges: [availabilityZones, capacityReservationGroupID, enableEncryptionAtHost, enableNodePublicIP, enableUltraSSD, gpuProfile, hostGroupID, kubeletConfig, kubeletDiskType,
      linuxOSConfig, maxPods, osDiskSizeGB, osDiskType, podSubnetID, proximityPlacementGroupID, scaleSetEvictionPolicy, scaleSetPriority, spotMaxPrice, vmSize, vnetSubnetID]
    deleteBeforeReplace: true
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet', 'ResourceGroup::gpufleet-group']
AksGpuPool::gpufleet-work: {dependsOn: ['ManagedCluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet']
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
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {enabled: true}
      driver: {enabled: false}
      gpuCluster: {deployCR: false}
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
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet', 'AgentPool::gpufleet-work', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-priorities:
  inputs:
    apiVersion: v1
    data: {priorities: '2: ["^aks-work-"]

        0: [".*"]

        '}
    kind: ConfigMap
    metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet', 'AgentPool::gpufleet-work']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: aks-private}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet']
GpuSoftware::gpufleet:
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet']
pulumi:providers:kubernetes::gpufleet:
  inputs:
    clusterIdentifier: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/aks-private-gpufleet/providers/Microsoft.ContainerService/managedClusters/aks-private
    kubeconfig: '[secret]'
  dependsOn: ['RoleAssignment::gpufleet-acr-pull-9830fa6b24', 'RoleAssignment::gpufleet-cluster-admin-00000000-0000-0000-0000-000000000000', 'RoleAssignment::gpufleet-cluster-user-00000000-0000-0000-0000-000000000000',
    'RoleAssignment::gpufleet-repository-reader-9830fa6b24', 'ManagedCluster::gpufleet', 'ResourceGroup::gpufleet-group', 'AgentPool::gpufleet-work']
outputs:
  clusterName: aks-private
  createdPools: [work]
  fleet: '[secret]'
  groups:
    serve:
      nodeSelector: {gpufleet/group: serve}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
  kubeconfig: '[secret]'
  pools:
    work:
      nodeSelector: {gpufleet/pool: work}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
