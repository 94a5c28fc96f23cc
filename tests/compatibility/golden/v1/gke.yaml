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
    name: ml
    network: gpufleet-network-63f8
    networkingMode: VPC_NATIVE
    nodeConfig: {oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'], serviceAccount: gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com}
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
    cluster: ml
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: system
    nodeConfig:
      machineType: e2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com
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
  inputs: {member: 'serviceAccount:gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com', project: my-project, role: roles/artifactregistry.reader}
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-container.defaultNodeServiceAccount:
  inputs:
    member: serviceAccount:gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com
    project: my-project
    role: roles/container.defaultNodeServiceAccount
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:serviceaccount/account:Account::gpufleet-nodes: {inputs: {accountId: gpufleet-5f5760a9aa, displayName: Nodes of the GKE cluster ml}, options: {protect: true}}
GkeCluster$GkeNetwork$gcp:compute/network:Network::gpufleet-network: {inputs: {autoCreateSubnetworks: false, name: ml-gpufleet}, options: {protect: true, deleteBeforeReplace: true}}
GkeCluster$GkeNetwork$gcp:compute/router:Router::gpufleet-network:
  inputs: {name: ml-gpufleet, network: gpufleet-network-63f8, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/routerNat:RouterNat::gpufleet-network:
  inputs:
    name: ml-gpufleet
    natIpAllocateOption: AUTO_ONLY
    region: us-central1
    router: ml-gpufleet
    sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
  options: {deleteBeforeReplace: true}
  dependsOn: ['Router::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/subnetwork:Subnetwork::gpufleet-network:
  inputs: {ipCidrRange: 10.0.0.0/20, name: ml-gpufleet, network: gpufleet-network-63f8, privateIpGoogleAccess: true, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork::gpufleet-network: {}
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-burst:
  inputs:
    autoscaling: {locationPolicy: ANY, totalMaxNodeCount: 4, totalMinNodeCount: 0}
    cluster: ml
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
      serviceAccount: gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com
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
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-infer:
  inputs:
    autoscaling: {locationPolicy: BALANCED, totalMaxNodeCount: 10, totalMinNodeCount: 2}
    cluster: ml
    initialNodeCount: 1
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: infer
    nodeConfig:
      guestAccelerators: [{count: 1, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-l4}]
      imageType: COS_CONTAINERD
      labels: {gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: infer, nvidia.com/device-plugin.config: infer}
      machineType: g2-standard-8
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}, {effect: NO_SCHEDULE, key: workload, value: inference}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a, us-central1-b]
  options:
    ignoreChanges: [initialNodeCount]
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes']
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-train:
  inputs:
    cluster: ml
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: train
    networkConfig:
      additionalNodeNetworkConfigs:
      - {network: ml-gpu-vpc1, subnetwork: ml-gpu-vpc1}
      - {network: ml-gpu-vpc2, subnetwork: ml-gpu-vpc2}
      - {network: ml-gpu-vpc3, subnetwork: ml-gpu-vpc3}
      - {network: ml-gpu-vpc4, subnetwork: ml-gpu-vpc4}
      - {network: ml-gpu-vpc5, subnetwork: ml-gpu-vpc5}
      - {network: ml-gpu-vpc6, subnetwork: ml-gpu-vpc6}
      - {network: ml-gpu-vpc7, subnetwork: ml-gpu-vpc7}
      - {network: ml-gpu-vpc8, subnetwork: ml-gpu-vpc8}
      enablePrivateNodes: true
    nodeConfig:
      ephemeralStorageLocalSsdConfig: {localSsdCount: 16}
      guestAccelerators: [{count: 8, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-h100-mega-80gb}]
      gvnic: {enabled: true}
      imageType: COS_CONTAINERD
      labels: {gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: train}
      machineType: a3-megagpu-8g
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      reservationAffinity: {consumeReservationType: SPECIFIC_RESERVATION, key: compute.googleapis.com/reservation-name, values: [my-h100-reservation]}
      resourceLabels: {}
      serviceAccount: gpufleet-5f5760a9aa@sandbox.iam.gserviceaccount.com
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 2
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
    upgradeSettings: {maxSurge: 0, maxUnavailable: 1}
  options:
    protect: true
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy, nodeLocations]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes', 'Firewall::gpufleet-tcpxo-vpc1', 'Firewall::gpufleet-tcpxo-vpc2', 'Firewall::gpufleet-tcpxo-vpc3',
    'Firewall::gpufleet-tcpxo-vpc4', 'Firewall::gpufleet-tcpxo-vpc5', 'Firewall::gpufleet-tcpxo-vpc6', 'Firewall::gpufleet-tcpxo-vpc7', 'Firewall::gpufleet-tcpxo-vpc8', 'Network::gpufleet-tcpxo-vpc1',
    'Network::gpufleet-tcpxo-vpc2', 'Network::gpufleet-tcpxo-vpc3', 'Network::gpufleet-tcpxo-vpc4', 'Network::gpufleet-tcpxo-vpc5', 'Network::gpufleet-tcpxo-vpc6', 'Network::gpufleet-tcpxo-vpc7',
    'Network::gpufleet-tcpxo-vpc8', 'Subnetwork::gpufleet-tcpxo-vpc1', 'Subnetwork::gpufleet-tcpxo-vpc2', 'Subnetwork::gpufleet-tcpxo-vpc3', 'Subnetwork::gpufleet-tcpxo-vpc4', 'Subnetwork::gpufleet-tcpxo-vpc5',
    'Subnetwork::gpufleet-tcpxo-vpc6', 'Subnetwork::gpufleet-tcpxo-vpc7', 'Subnetwork::gpufleet-tcpxo-vpc8']
GkeGpuPool::gpufleet-burst: {dependsOn: ['Cluster::gpufleet']}
GkeGpuPool::gpufleet-infer: {dependsOn: ['Cluster::gpufleet']}
GkeGpuPool::gpufleet-train: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      infer: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: false\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 2\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-1aa75783f5, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Namespace::gpufleet-operator-namespace', 'ResourceQuota::gpufleet-operator-critical-pods']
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
      daemonsets:
        tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}, {effect: NoSchedule, key: workload, operator: Exists}]
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-1aa75783f5}, enabled: true}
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
          - {effect: NoSchedule, key: workload, operator: Exists}
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}], installDir: /home/kubernetes/bin/nvidia}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-burst', 'NodePool::gpufleet-infer', 'NodePool::gpufleet-train', 'ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace',
    'ResourceQuota::gpufleet-operator-critical-pods']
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
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nccl-tcpxo-installer-train:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nccl-tcpxo-installer-train, gpufleet/layer: nccl-tcpxo-installer}
      name: nccl-tcpxo-installer-train
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nccl-tcpxo-installer-train}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nccl-tcpxo-installer-train, gpufleet/layer: nccl-tcpxo-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: gke.gcr.io/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          initContainers:
          - command: [nsenter, -t, '1', -m, -n, --, sh, -c, <tcpxo-host.sh 6c12852c4e>, tcpxo-host.sh]
            env: [{name: FABRIC_RANGE, value: 192.168.0.0/17}]
            image: docker.io/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: prepare-host
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
          - command: [sh, -c, <nccl-plugin.sh c0aa6baa54>, nccl-plugin.sh, --install-nccl]
            env: [{name: LIBRARY_DIR, value: /host/driver/lib64}, {name: UNPACKED, value: /var/lib/tcpxo}]
            image: us-docker.pkg.dev/gce-ai-infra/gpudirect-tcpxo/nccl-plugin-gpudirecttcpx-dev:v1.0.15
            name: install
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /host/driver, name: driver}, {mountPath: /var/lib, name: state}]
          nodeSelector: {gpufleet/pool: train}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia, type: DirectoryOrCreate}, name: driver}
          - {hostPath: {path: /var/lib}, name: state}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nri-device-injector-train:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nri-device-injector-train, gpufleet/layer: nri-device-injector}
      name: nri-device-injector-train
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nri-device-injector-train}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nri-device-injector-train, gpufleet/layer: nri-device-injector}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: gcr.io/gke-release/nri-device-injector@sha256:6e79483d52abdc28454bf186320b10a56b0f117a10e8d65d5c74dbb821a76970
            name: injector
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /dev, name: dev}, {mountPath: /var/run/nri, name: nri}]
          hostNetwork: true
          hostPID: true
          nodeSelector: {gpufleet/pool: train}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes: [{hostPath: {path: /dev}, name: dev}, {hostPath: {path: /var/run/nri}, name: nri}]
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
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-infer:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-infer, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-infer
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-infer}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-infer, gpufleet/layer: nvidia-driver-installer}}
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
          nodeSelector: {gpufleet/pool: infer}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}, {effect: NoSchedule, key: workload, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/nvidia/vulkan/icd.d}, name: vulkan}
          - {hostPath: {path: /var/lib/cos-tools}, name: cos-tools}
          - {hostPath: {path: /dev}, name: dev}
          - {hostPath: {path: /}, name: host}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-train:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-train, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-train
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-train}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-train, gpufleet/layer: nvidia-driver-installer}}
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
          nodeSelector: {gpufleet/pool: train}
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
    data: {guards: ml}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.train:
  inputs:
    apiVersion: v1
    data: {guards: train}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-train, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-train']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc1:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc1}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc1, vpcSubnet: ml-gpu-vpc1}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc2:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc2}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc2, vpcSubnet: ml-gpu-vpc2}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc3:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc3}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc3, vpcSubnet: ml-gpu-vpc3}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc4:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc4}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc4, vpcSubnet: ml-gpu-vpc4}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc5:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc5}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc5, vpcSubnet: ml-gpu-vpc5}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc6:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc6}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc6, vpcSubnet: ml-gpu-vpc6}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc7:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc7}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc7, vpcSubnet: ml-gpu-vpc7}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc8:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc8}
    spec: {deviceMode: NetDevice, vpc: ml-gpu-vpc8, vpcSubnet: ml-gpu-vpc8}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc1:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc1}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc1}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc1']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc2:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc2}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc2}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc2']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc3:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc3}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc3}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc3']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc4:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc4}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc4}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc4']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc5:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc5}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc5}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc5']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc6:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc6}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc6}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc6']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc7:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc7}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc7}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc7']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc8:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc8}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc8}, type: Device}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'GKENetworkParamSet::gpufleet-vpc8']
GpuSoftware::gpufleet: {dependsOn: ['NodePool::gpufleet-system']}
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc1:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc1
    network: gpufleet-tcpxo-vpc1-63f8
    sourceRanges: [192.168.0.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc1']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc2:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc2
    network: gpufleet-tcpxo-vpc2-63f8
    sourceRanges: [192.168.16.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc2']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc3:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc3
    network: gpufleet-tcpxo-vpc3-63f8
    sourceRanges: [192.168.32.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc3']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc4:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc4
    network: gpufleet-tcpxo-vpc4-63f8
    sourceRanges: [192.168.48.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc4']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc5:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc5
    network: gpufleet-tcpxo-vpc5-63f8
    sourceRanges: [192.168.64.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc5']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc6:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc6
    network: gpufleet-tcpxo-vpc6-63f8
    sourceRanges: [192.168.80.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc6']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc7:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc7
    network: gpufleet-tcpxo-vpc7-63f8
    sourceRanges: [192.168.96.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc7']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc8:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: ml-gpu-vpc8
    network: gpufleet-tcpxo-vpc8-63f8
    sourceRanges: [192.168.112.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc8']
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc1: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc1}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc2: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc2}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc3: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc3}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc4: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc4}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc5: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc5}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc6: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc6}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc7: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc7}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc8: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: ml-gpu-vpc8}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc1:
  inputs:
    ipCidrRange: 192.168.0.0/20
    name: ml-gpu-vpc1
    network: gpufleet-tcpxo-vpc1-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc1']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc2:
  inputs:
    ipCidrRange: 192.168.16.0/20
    name: ml-gpu-vpc2
    network: gpufleet-tcpxo-vpc2-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc2']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc3:
  inputs:
    ipCidrRange: 192.168.32.0/20
    name: ml-gpu-vpc3
    network: gpufleet-tcpxo-vpc3-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc3']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc4:
  inputs:
    ipCidrRange: 192.168.48.0/20
    name: ml-gpu-vpc4
    network: gpufleet-tcpxo-vpc4-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc4']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc5:
  inputs:
    ipCidrRange: 192.168.64.0/20
    name: ml-gpu-vpc5
    network: gpufleet-tcpxo-vpc5-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc5']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc6:
  inputs:
    ipCidrRange: 192.168.80.0/20
    name: ml-gpu-vpc6
    network: gpufleet-tcpxo-vpc6-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc6']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc7:
  inputs:
    ipCidrRange: 192.168.96.0/20
    name: ml-gpu-vpc7
    network: gpufleet-tcpxo-vpc7-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc7']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc8:
  inputs:
    ipCidrRange: 192.168.112.0/20
    name: ml-gpu-vpc8
    network: gpufleet-tcpxo-vpc8-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc8']
TcpxoNetworks::gpufleet-tcpxo: {}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1/clusters/ml, kubeconfig: '[secret]'}
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'NodePool::gpufleet-burst', 'NodePool::gpufleet-infer', 'NodePool::gpufleet-train']
outputs:
  clusterName: ml
  createdPools: [burst, infer, train]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    burst:
      nodeSelector: {gpufleet/pool: burst}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    infer:
      nodeSelector: {gpufleet/pool: infer}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}, {effect: NoSchedule, key: workload, operator: Exists}]
    train:
      nodeSelector: {gpufleet/pool: train}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
