GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-artifactregistry.reader:
  inputs: {member: 'serviceAccount:gpufleet-1111c2ee65@sandbox.iam.gserviceaccount.com', project: acme, role: roles/artifactregistry.reader}
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-container.defaultNodeServiceAccount:
  inputs:
    member: serviceAccount:gpufleet-1111c2ee65@sandbox.iam.gserviceaccount.com
    project: acme
    role: roles/container.defaultNodeServiceAccount
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:serviceaccount/account:Account::gpufleet-nodes: {inputs: {accountId: gpufleet-1111c2ee65, displayName: Nodes of the GKE cluster theirs}}
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-arm:
  inputs:
    cluster: theirs
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: arm
    networkConfig: {acceleratorNetworkProfile: auto, enablePrivateNodes: true}
    nodeConfig:
      ephemeralStorageLocalSsdConfig: {localSsdCount: 4}
      guestAccelerators: [{count: 4, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-gb200}]
      gvnic: {enabled: true}
      imageType: COS_CONTAINERD
      labels: {cloud.google.com/gke-networking-dra-driver: 'true', gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: arm}
      machineType: a4x-highgpu-4g
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      reservationAffinity: {consumeReservationType: SPECIFIC_RESERVATION, key: compute.googleapis.com/reservation-name, values: [held]}
      resourceLabels: {}
      serviceAccount: gpufleet-1111c2ee65@sandbox.iam.gserviceaccount.com
      taints: [{effect: NO_SCHEDULE, key: kubernetes.io/arch, value: arm64}, {effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 2
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
    placementPolicy: {policyName: rack, type: COMPACT}
    upgradeSettings: {maxSurge: 0, maxUnavailable: 1}
  options:
    protect: true
    ignoreChanges: ['nodeConfig.labels["gke.networks.io/accelerator-network-profile"]']
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy, nodeLocations]
    deleteBeforeReplace: true
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Account::gpufleet-nodes']
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-mega:
  inputs:
    cluster: theirs
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: mega
    networkConfig:
      additionalNodeNetworkConfigs:
      - {network: theirs-gpu-vpc1, subnetwork: theirs-gpu-vpc1}
      - {network: theirs-gpu-vpc2, subnetwork: theirs-gpu-vpc2}
      - {network: theirs-gpu-vpc3, subnetwork: theirs-gpu-vpc3}
      - {network: theirs-gpu-vpc4, subnetwork: theirs-gpu-vpc4}
      - {network: theirs-gpu-vpc5, subnetwork: theirs-gpu-vpc5}
      - {network: theirs-gpu-vpc6, subnetwork: theirs-gpu-vpc6}
      - {network: theirs-gpu-vpc7, subnetwork: theirs-gpu-vpc7}
      - {network: theirs-gpu-vpc8, subnetwork: theirs-gpu-vpc8}
      enablePrivateNodes: true
    nodeConfig:
      ephemeralStorageLocalSsdConfig: {localSsdCount: 16}
      guestAccelerators: [{count: 8, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-h100-mega-80gb}]
      gvnic: {enabled: true}
      imageType: COS_CONTAINERD
      labels: {gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: mega}
      machineType: a3-megagpu-8g
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-1111c2ee65@sandbox.iam.gserviceaccount.com
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeCount: 1
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
    placementPolicy: {type: COMPACT}
  options:
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy, nodeLocations]
    deleteBeforeReplace: true
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Account::gpufleet-nodes', 'Firewall::gpufleet-tcpxo-vpc1', 'Firewall::gpufleet-tcpxo-vpc2',
    'Firewall::gpufleet-tcpxo-vpc3', 'Firewall::gpufleet-tcpxo-vpc4', 'Firewall::gpufleet-tcpxo-vpc5', 'Firewall::gpufleet-tcpxo-vpc6', 'Firewall::gpufleet-tcpxo-vpc7', 'Firewall::gpufleet-tcpxo-vpc8',
    'Network::gpufleet-tcpxo-vpc1', 'Network::gpufleet-tcpxo-vpc2', 'Network::gpufleet-tcpxo-vpc3', 'Network::gpufleet-tcpxo-vpc4', 'Network::gpufleet-tcpxo-vpc5', 'Network::gpufleet-tcpxo-vpc6',
    'Network::gpufleet-tcpxo-vpc7', 'Network::gpufleet-tcpxo-vpc8', 'Subnetwork::gpufleet-tcpxo-vpc1', 'Subnetwork::gpufleet-tcpxo-vpc2', 'Subnetwork::gpufleet-tcpxo-vpc3', 'Subnetwork::gpufleet-tcpxo-vpc4',
    'Subnetwork::gpufleet-tcpxo-vpc5', 'Subnetwork::gpufleet-tcpxo-vpc6', 'Subnetwork::gpufleet-tcpxo-vpc7', 'Subnetwork::gpufleet-tcpxo-vpc8']
GkeGpuPool::gpufleet-arm: {}
GkeGpuPool::gpufleet-mega: {}
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount']
GpuSoftware$GpuOperator$kubernetes:core/v1:ResourceQuota::gpufleet-operator-critical-pods:
  inputs:
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: critical-pods, namespace: gpu-operator}
    spec:
      hard: {pods: '9999'}
      scopeSelector: {matchExpressions: [{operator: In, scopeName: PriorityClass, values: [system-node-critical, system-cluster-critical]}]}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Namespace::gpufleet-operator-namespace']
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
        tolerations:
        - {effect: NoSchedule, key: kubernetes.io/arch, operator: Exists}
        - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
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
          - {effect: NoSchedule, key: kubernetes.io/arch, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}], installDir: /home/kubernetes/bin/nvidia}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'NodePool::gpufleet-arm', 'NodePool::gpufleet-mega', 'Namespace::gpufleet-operator-namespace',
    'ResourceQuota::gpufleet-operator-critical-pods']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount']}
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nccl-rdma-installer-arm:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nccl-rdma-installer-arm, gpufleet/layer: nccl-rdma-installer}
      name: nccl-rdma-installer-arm
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nccl-rdma-installer-arm}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nccl-rdma-installer-arm, gpufleet/layer: nccl-rdma-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: mirror.example.com/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          imagePullSecrets: [{name: mirror}]
          initContainers:
          - command: [sh, -c, <nccl-plugin.sh c0aa6baa54>, nccl-plugin.sh]
            env: [{name: LIBRARY_DIR, value: /host/driver/lib64}, {name: UNPACKED, value: /var/lib/gib}, {name: PLUGIN_DIR, value: /host/gib}]
            image: mirror.example.com/gce-ai-infra/gpudirect-gib/nccl-plugin-gib-arm64:v1.1.0
            name: install
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /host/driver, name: driver}, {mountPath: /host/gib, name: gib}]
          nodeSelector: {gpufleet/pool: arm}
          priorityClassName: system-node-critical
          tolerations:
          - {effect: NoSchedule, key: kubernetes.io/arch, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia, type: DirectoryOrCreate}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/gib, type: DirectoryOrCreate}, name: gib}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nccl-tcpxo-installer-mega:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nccl-tcpxo-installer-mega, gpufleet/layer: nccl-tcpxo-installer}
      name: nccl-tcpxo-installer-mega
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nccl-tcpxo-installer-mega}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nccl-tcpxo-installer-mega, gpufleet/layer: nccl-tcpxo-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: mirror.example.com/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          imagePullSecrets: [{name: mirror}]
          initContainers:
          - command: [nsenter, -t, '1', -m, -n, --, sh, -c, <tcpxo-host.sh 6c12852c4e>, tcpxo-host.sh]
            env: [{name: FABRIC_RANGE, value: 192.168.0.0/17}]
            image: mirror.example.com/library/busybox:1.37.0@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0
            name: prepare-host
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
          - command: [sh, -c, <nccl-plugin.sh c0aa6baa54>, nccl-plugin.sh, --install-nccl]
            env: [{name: LIBRARY_DIR, value: /host/driver/lib64}, {name: UNPACKED, value: /var/lib/tcpxo}]
            image: mirror.example.com/gce-ai-infra/gpudirect-tcpxo/nccl-plugin-gpudirecttcpx-dev:v1.0.17
            name: install
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /host/driver, name: driver}, {mountPath: /var/lib, name: state}]
          nodeSelector: {gpufleet/pool: mega}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia, type: DirectoryOrCreate}, name: driver}
          - {hostPath: {path: /var/lib}, name: state}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nri-device-injector-mega:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nri-device-injector-mega, gpufleet/layer: nri-device-injector}
      name: nri-device-injector-mega
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nri-device-injector-mega}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nri-device-injector-mega, gpufleet/layer: nri-device-injector}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: mirror.example.com/gke-release/nri-device-injector@sha256:6e79483d52abdc28454bf186320b10a56b0f117a10e8d65d5c74dbb821a76970
            name: injector
            resources: {requests: {cpu: 10m, memory: 16Mi}}
            securityContext: {privileged: true}
            volumeMounts: [{mountPath: /dev, name: dev}, {mountPath: /var/run/nri, name: nri}]
          hostNetwork: true
          hostPID: true
          imagePullSecrets: [{name: mirror}]
          nodeSelector: {gpufleet/pool: mega}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes: [{hostPath: {path: /dev}, name: dev}, {hostPath: {path: /var/run/nri}, name: nri}]
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-arm:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-arm, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-arm
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-arm}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-arm, gpufleet/layer: nvidia-driver-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: mirror.example.com/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          imagePullSecrets: [{name: mirror}]
          initContainers:
          - command: [sh, -c, <cos-driver.sh 74fed4cdab>, cos-driver.sh]
            env:
            - {name: ROOT_MOUNT_DIR, value: /root}
            - {name: DRIVER_VERSION, value: latest}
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
          nodeSelector: {gpufleet/pool: arm}
          priorityClassName: system-node-critical
          tolerations:
          - {effect: NoSchedule, key: kubernetes.io/arch, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/nvidia/vulkan/icd.d}, name: vulkan}
          - {hostPath: {path: /var/lib/cos-tools}, name: cos-tools}
          - {hostPath: {path: /dev}, name: dev}
          - {hostPath: {path: /}, name: host}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-mega:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-mega, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-mega
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-mega}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-mega, gpufleet/layer: nvidia-driver-installer}}
        spec:
          automountServiceAccountToken: false
          containers:
          - image: mirror.example.com/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830
            name: idle
            resources: {requests: {cpu: 10m, memory: 16Mi}}
          hostNetwork: true
          hostPID: true
          imagePullSecrets: [{name: mirror}]
          initContainers:
          - command: [sh, -c, <cos-driver.sh 74fed4cdab>, cos-driver.sh]
            env:
            - {name: ROOT_MOUNT_DIR, value: /root}
            - {name: DRIVER_VERSION, value: latest}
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
          nodeSelector: {gpufleet/pool: mega}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/nvidia/vulkan/icd.d}, name: vulkan}
          - {hostPath: {path: /var/lib/cos-tools}, name: cos-tools}
          - {hostPath: {path: /dev}, name: dev}
          - {hostPath: {path: /}, name: host}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.arm:
  inputs:
    apiVersion: v1
    data: {guards: arm}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-arm, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'NodePool::gpufleet-arm']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc1:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc1}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc1, vpcSubnet: theirs-gpu-vpc1}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc2:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc2}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc2, vpcSubnet: theirs-gpu-vpc2}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc3:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc3}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc3, vpcSubnet: theirs-gpu-vpc3}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc4:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc4}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc4, vpcSubnet: theirs-gpu-vpc4}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc5:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc5}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc5, vpcSubnet: theirs-gpu-vpc5}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc6:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc6}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc6, vpcSubnet: theirs-gpu-vpc6}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc7:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc7}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc7, vpcSubnet: theirs-gpu-vpc7}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:GKENetworkParamSet::gpufleet-vpc8:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: GKENetworkParamSet
    metadata: {name: vpc8}
    spec: {deviceMode: NetDevice, vpc: theirs-gpu-vpc8, vpcSubnet: theirs-gpu-vpc8}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc1:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc1}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc1}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc1']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc2:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc2}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc2}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc2']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc3:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc3}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc3}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc3']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc4:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc4}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc4}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc4']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc5:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc5}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc5}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc5']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc6:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc6}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc6}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc6']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc7:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc7}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc7}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc7']
GpuSoftware$kubernetes:networking.gke.io/v1:Network::gpufleet-vpc8:
  inputs:
    apiVersion: networking.gke.io/v1
    kind: Network
    metadata: {name: vpc8}
    spec: {parametersRef: {group: networking.gke.io, kind: GKENetworkParamSet, name: vpc8}, type: Device}
  provider: gpufleet
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'GKENetworkParamSet::gpufleet-vpc8']
GpuSoftware::gpufleet: {dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount']}
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc1:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc1
    network: gpufleet-tcpxo-vpc1-63f8
    sourceRanges: [192.168.0.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc1']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc2:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc2
    network: gpufleet-tcpxo-vpc2-63f8
    sourceRanges: [192.168.16.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc2']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc3:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc3
    network: gpufleet-tcpxo-vpc3-63f8
    sourceRanges: [192.168.32.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc3']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc4:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc4
    network: gpufleet-tcpxo-vpc4-63f8
    sourceRanges: [192.168.48.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc4']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc5:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc5
    network: gpufleet-tcpxo-vpc5-63f8
    sourceRanges: [192.168.64.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc5']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc6:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc6
    network: gpufleet-tcpxo-vpc6-63f8
    sourceRanges: [192.168.80.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc6']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc7:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc7
    network: gpufleet-tcpxo-vpc7-63f8
    sourceRanges: [192.168.96.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc7']
TcpxoNetworks$gcp:compute/firewall:Firewall::gpufleet-tcpxo-vpc8:
  inputs:
    allows: [{protocol: tcp}, {protocol: udp}, {protocol: icmp}]
    direction: INGRESS
    name: theirs-gpu-vpc8
    network: gpufleet-tcpxo-vpc8-63f8
    sourceRanges: [192.168.112.0/20]
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc8']
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc1: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc1}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc2: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc2}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc3: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc3}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc4: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc4}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc5: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc5}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc6: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc6}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc7: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc7}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/network:Network::gpufleet-tcpxo-vpc8: {inputs: {autoCreateSubnetworks: false, mtu: 8244, name: theirs-gpu-vpc8}, options: {deleteBeforeReplace: true}}
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc1:
  inputs:
    ipCidrRange: 192.168.0.0/20
    name: theirs-gpu-vpc1
    network: gpufleet-tcpxo-vpc1-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc1']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc2:
  inputs:
    ipCidrRange: 192.168.16.0/20
    name: theirs-gpu-vpc2
    network: gpufleet-tcpxo-vpc2-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc2']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc3:
  inputs:
    ipCidrRange: 192.168.32.0/20
    name: theirs-gpu-vpc3
    network: gpufleet-tcpxo-vpc3-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc3']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc4:
  inputs:
    ipCidrRange: 192.168.48.0/20
    name: theirs-gpu-vpc4
    network: gpufleet-tcpxo-vpc4-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc4']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc5:
  inputs:
    ipCidrRange: 192.168.64.0/20
    name: theirs-gpu-vpc5
    network: gpufleet-tcpxo-vpc5-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc5']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc6:
  inputs:
    ipCidrRange: 192.168.80.0/20
    name: theirs-gpu-vpc6
    network: gpufleet-tcpxo-vpc6-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc6']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc7:
  inputs:
    ipCidrRange: 192.168.96.0/20
    name: theirs-gpu-vpc7
    network: gpufleet-tcpxo-vpc7-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc7']
TcpxoNetworks$gcp:compute/subnetwork:Subnetwork::gpufleet-tcpxo-vpc8:
  inputs:
    ipCidrRange: 192.168.112.0/20
    name: theirs-gpu-vpc8
    network: gpufleet-tcpxo-vpc8-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-tcpxo-vpc8']
TcpxoNetworks::gpufleet-tcpxo: {}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1/clusters/theirs, kubeconfig: '[secret]'}
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'NodePool::gpufleet-arm', 'NodePool::gpufleet-mega']
outputs:
  clusterName: theirs
  createdPools: [arm, mega]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    arm:
      nodeSelector: {gpufleet/pool: arm}
      resourceName: nvidia.com/gpu
      tolerations:
      - {effect: NoSchedule, key: kubernetes.io/arch, operator: Exists}
      - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
    mega:
      nodeSelector: {gpufleet/pool: mega}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
