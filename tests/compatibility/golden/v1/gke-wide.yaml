GkeCluster$gcp:container/cluster:Cluster::gpufleet:
  inputs:
    datapathProvider: ADVANCED_DATAPATH
    deletionProtection: true
    description: GPUs
    enableMultiNetworking: true
    initialNodeCount: 1
    ipAllocationPolicy: {stackType: IPV4}
    location: us-central1-a
    masterAuthorizedNetworksConfig: {cidrBlocks: [{cidrBlock: 203.0.113.0/24}], gcpPublicCidrsAccessEnabled: false}
    name: gke-wide
    network: mine
    networkingMode: VPC_NATIVE
    nodeConfig: {oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'], serviceAccount: nodes@acme.iam.gserviceaccount.com}
    privateClusterConfig: {enablePrivateNodes: true}
    releaseChannel: {channel: REGULAR}
    removeDefaultNodePool: true
    resourceLabels: {team: ml}
    subnetwork: nodes
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
  options: {protect: true, ignoreChanges: [nodeConfig], deleteBeforeReplace: true}
GkeCluster$gcp:container/nodePool:NodePool::gpufleet-system:
  inputs:
    cluster: gke-wide
    location: us-central1-a
    management: {autoRepair: true, autoUpgrade: true}
    name: system
    nodeConfig:
      machineType: e2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {team: ml}
      serviceAccount: nodes@acme.iam.gserviceaccount.com
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 2
    nodeLocations: [us-central1-a]
  options:
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet']
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-n1:
  inputs:
    cluster: gke-wide
    location: us-central1-a
    management: {autoRepair: true, autoUpgrade: true}
    name: n1
    nodeConfig:
      diskSizeGb: 300
      diskType: pd-ssd
      guestAccelerators: [{count: 2, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-tesla-v100}]
      imageType: UBUNTU_CONTAINERD
      labels: {gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: n1, team: a}
      machineType: n1-standard-8
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      reservationAffinity: {consumeReservationType: NO_RESERVATION}
      resourceLabels: {team: ml}
      serviceAccount: nodes@acme.iam.gserviceaccount.com
      spot: true
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 1
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
  options:
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GkeGpuPool::gpufleet-n1: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware$GpuOperator$kubernetes:core/v1:ResourceQuota::gpufleet-operator-critical-pods:
  inputs:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: critical-pods, namespace: gpu-operator}
    spec:
      hard: {pods: '9999'}
      scopeSelector: {matchExpressions: [{operator: In, scopeName: PriorityClass, values: [system-node-critical, system-cluster-critical]}]}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Namespace::gpufleet-operator-namespace']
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
      clusterPolicy: {deployCR: true}
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {enabled: true}
      driver: {enabled: true, nvidiaDriverCRD: {deployDefaultCR: false, enabled: true}}
      extraObjects:
      - apiVersion: nvidia.com/v1alpha1
        kind: NVIDIADriver
        metadata: {name: gpufleet-n1}
        spec:
          default: false
          driverType: gpu
          image: driver
          kernelModuleType: auto
          nodeSelector: {gpufleet/pool: n1}
          repository: nvcr.io/nvidia
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          version: 580.173.02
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
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}]}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-n1', 'Namespace::gpufleet-operator-namespace', 'ResourceQuota::gpufleet-operator-critical-pods']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['NodePool::gpufleet-system']}
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: gke-wide}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GpuSoftware$kubernetes:rbac.authorization.k8s.io/v1:ClusterRoleBinding::gpufleet-admins:
  inputs:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: gpufleet-admins}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: ada@example.com}]
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware::gpufleet: {dependsOn: ['NodePool::gpufleet-system']}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1-a/clusters/gke-wide, kubeconfig: '[secret]'}
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'NodePool::gpufleet-n1']
outputs:
  clusterName: gke-wide
  createdPools: [n1]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    n1:
      nodeSelector: {gpufleet/pool: n1}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
