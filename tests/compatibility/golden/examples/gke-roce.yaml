GkeCluster$gcp:container/cluster:Cluster::gpufleet:
  inputs:
    datapathProvider: ADVANCED_DATAPATH
    deletionProtection: true
    enableMultiNetworking: true
    initialNodeCount: 1
    ipAllocationPolicy: {stackType: IPV4}
    location: us-central1
    masterAuthorizedNetworksConfig: {cidrBlocks: [{cidrBlock: 0.0.0.0/0}], gcpPublicCidrsAccessEnabled: true}
    minMasterVersion: '1.35'
    name: burst
    network: gpufleet-network-63f8
    networkingMode: VPC_NATIVE
    nodeConfig: {oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'], serviceAccount: gpufleet-c3a33bdfe8@sandbox.iam.gserviceaccount.com}
    privateClusterConfig: {enablePrivateNodes: true}
    releaseChannel: {channel: REGULAR}
    removeDefaultNodePool: true
    subnetwork: gpufleet-network-aa41
    workloadIdentityConfig: {workloadPool: my-project.svc.id.goog}
  options: {protect: true, ignoreChanges: [nodeConfig], deleteBeforeReplace: true}
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Account::gpufleet-nodes', 'Network::gpufleet-network', 'Router::gpufleet-network',
    'RouterNat::gpufleet-network', 'Subnetwork::gpufleet-network']
GkeCluster$gcp:container/nodePool:NodePool::gpufleet-system:
  inputs:
    cluster: burst
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: system
    nodeConfig:
      machineType: e2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-c3a33bdfe8@sandbox.iam.gserviceaccount.com
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 1
    nodeLocations: [us-central1-a, us-central1-b]
  options:
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-artifactregistry.reader:
  inputs: {member: 'serviceAccount:gpufleet-c3a33bdfe8@sandbox.iam.gserviceaccount.com', project: my-project, role: roles/artifactregistry.reader}
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-container.defaultNodeServiceAccount:
  inputs:
    member: serviceAccount:gpufleet-c3a33bdfe8@sandbox.iam.gserviceaccount.com
    project: my-project
    role: roles/container.defaultNodeServiceAccount
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:serviceaccount/account:Account::gpufleet-nodes: {inputs: {accountId: gpufleet-c3a33bdfe8, displayName: Nodes of the GKE cluster burst}, options: {protect: true}}
GkeCluster$GkeNetwork$gcp:compute/network:Network::gpufleet-network: {inputs: {autoCreateSubnetworks: false, name: burst-gpufleet}, options: {protect: true, deleteBeforeReplace: true}}
GkeCluster$GkeNetwork$gcp:compute/router:Router::gpufleet-network:
  inputs: {name: burst-gpufleet, network: gpufleet-network-63f8, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/routerNat:RouterNat::gpufleet-network:
  inputs:
    name: burst-gpufleet
    natIpAllocateOption: AUTO_ONLY
    region: us-central1
    router: burst-gpufleet
    sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
  options: {deleteBeforeReplace: true}
  dependsOn: ['Router::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/subnetwork:Subnetwork::gpufleet-network:
  inputs: {ipCidrRange: 10.0.0.0/20, name: burst-gpufleet, network: gpufleet-network-63f8, privateIpGoogleAccess: true, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork::gpufleet-network: {}
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-burst:
  inputs:
    autoscaling: {locationPolicy: ANY, totalMaxNodeCount: 4, totalMinNodeCount: 0}
    cluster: burst
    initialNodeCount: 0
    location: us-central1
    management: {autoRepair: false, autoUpgrade: true}
    name: burst
    networkConfig: {acceleratorNetworkProfile: auto, enablePrivateNodes: true}
    nodeConfig:
      ephemeralStorageLocalSsdConfig: {localSsdCount: 32}
      flexStart: true
      guestAccelerators: [{count: 8, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-h200-141gb}]
      gvnic: {enabled: true}
      imageType: COS_CONTAINERD
      labels: {cloud.google.com/gke-networking-dra-driver: 'true', gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: burst}
      machineType: a3-ultragpu-8g
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      reservationAffinity: {consumeReservationType: NO_RESERVATION}
      resourceLabels: {}
      serviceAccount: gpufleet-c3a33bdfe8@sandbox.iam.gserviceaccount.com
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-b]
    placementPolicy: {type: COMPACT}
  options:
    ignoreChanges: [initialNodeCount, 'nodeConfig.labels["gke.networks.io/accelerator-network-profile"]']
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy, nodeLocations]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes']
GkeGpuPool::gpufleet-burst: {dependsOn: ['Cluster::gpufleet']}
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
      cdi: {enabled: true}
      clusterPolicy: {deployCR: true}
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {enabled: true}
      driver: {enabled: false}
      gpuCluster: {deployCR: false}
      hostPaths: {driverInstallDir: /home/kubernetes/bin/nvidia}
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
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}], installDir: /home/kubernetes/bin/nvidia}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-burst', 'Namespace::gpufleet-operator-namespace', 'ResourceQuota::gpufleet-operator-critical-pods']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['NodePool::gpufleet-system']}
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nccl-rdma-installer-burst:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nccl-rdma-installer-burst, gpufleet/layer: nccl-rdma-installer}
      name: nccl-rdma-installer-burst
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nccl-rdma-installer-burst}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nccl-rdma-installer-burst, gpufleet/layer: nccl-rdma-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: gke.gcr.io/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          initContainers:
          - command: [sh, -c, <nccl-plugin.sh c0aa6baa54>, nccl-plugin.sh]
            env: [{name: LIBRARY_DIR, value: /host/driver/lib64}, {name: UNPACKED, value: /var/lib/gib}, {name: PLUGIN_DIR, value: /host/gib}]
            image: us-docker.pkg.dev/gce-ai-infra/gpudirect-gib/nccl-plugin-gib:v1.1.1
            name: install
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /host/driver, name: driver}, {mountPath: /host/gib, name: gib}]
          nodeSelector: {gpufleet/pool: burst}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia, type: DirectoryOrCreate}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/gib, type: DirectoryOrCreate}, name: gib}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-burst:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-burst, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-burst
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-burst}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-burst, gpufleet/layer: nvidia-driver-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: gke.gcr.io/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          initContainers:
          - command: [sh, -c, <cos-driver.sh 74fed4cdab>, cos-driver.sh]
            env:
            - {name: ROOT_MOUNT_DIR, value: /root}
            - {name: NVIDIA_INSTALL_DIR_HOST, value: /home/kubernetes/bin/nvidia}
            - {name: NVIDIA_INSTALL_DIR_CONTAINER, value: /usr/local/nvidia}
            - {name: VULKAN_ICD_DIR_HOST, value: /home/kubernetes/bin/nvidia/vulkan/icd.d}
            - {name: VULKAN_ICD_DIR_CONTAINER, value: /etc/vulkan/icd.d}
            - {name: COS_TOOLS_DIR_HOST, value: /var/lib/cos-tools}
            - {name: COS_TOOLS_DIR_CONTAINER, value: /build/cos-tools}
            image: cos-nvidia-installer:fixed
            imagePullPolicy: Never
            name: install
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts:
            - {mountPath: /usr/local/nvidia, name: driver}
            - {mountPath: /etc/vulkan/icd.d, name: vulkan}
            - {mountPath: /build/cos-tools, name: cos-tools}
            - {mountPath: /dev, name: dev}
            - {mountPath: /root, name: host}
          nodeSelector: {gpufleet/pool: burst}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/nvidia/vulkan/icd.d}, name: vulkan}
          - {hostPath: {path: /var/lib/cos-tools}, name: cos-tools}
          - {hostPath: {path: /dev}, name: dev}
          - {hostPath: {path: /}, name: host}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: burst}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GpuSoftware::gpufleet: {dependsOn: ['NodePool::gpufleet-system']}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1/clusters/burst, kubeconfig: '[secret]'}
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'NodePool::gpufleet-burst']
outputs:
  clusterName: burst
  createdPools: [burst]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    burst:
      nodeSelector: {gpufleet/pool: burst}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
