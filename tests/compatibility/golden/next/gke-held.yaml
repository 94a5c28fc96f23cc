GkeCluster$gcp:container/cluster:Cluster::gpufleet:
  inputs:
    controlPlaneEndpointsConfig: {dnsEndpointConfig: {allowExternalTraffic: true}, ipEndpointsConfig: {enabled: false}}
    datapathProvider: ADVANCED_DATAPATH
    deletionProtection: true
    enableMultiNetworking: true
    initialNodeCount: 1
    ipAllocationPolicy: {stackType: IPV4}
    location: us-central1
    minMasterVersion: '1.35'
    name: gke-held
    network: gpufleet-network-63f8
    networkingMode: VPC_NATIVE
    nodeConfig: {oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'], serviceAccount: gpufleet-1bd9a985de@sandbox.iam.gserviceaccount.com}
    privateClusterConfig: {enablePrivateNodes: true}
    releaseChannel: {channel: REGULAR}
    removeDefaultNodePool: true
    subnetwork: gpufleet-network-aa41
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
  options: {protect: true, ignoreChanges: [nodeConfig, privateClusterConfig.enablePrivateEndpoint], deleteBeforeReplace: true}
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Account::gpufleet-nodes', 'Network::gpufleet-network', 'Router::gpufleet-network',
    'RouterNat::gpufleet-network', 'Subnetwork::gpufleet-network']
GkeCluster$gcp:container/nodePool:NodePool::gpufleet-system:
  inputs:
    cluster: gke-held
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: system
    nodeConfig:
      machineType: e2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-1bd9a985de@sandbox.iam.gserviceaccount.com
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
  inputs: {member: 'serviceAccount:gpufleet-1bd9a985de@sandbox.iam.gserviceaccount.com', project: acme, role: roles/artifactregistry.reader}
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-container.defaultNodeServiceAccount:
  inputs:
    member: serviceAccount:gpufleet-1bd9a985de@sandbox.iam.gserviceaccount.com
    project: acme
    role: roles/container.defaultNodeServiceAccount
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:serviceaccount/account:Account::gpufleet-nodes: {inputs: {accountId: gpufleet-1bd9a985de, displayName: Nodes of the GKE cluster gke-held}, options: {protect: true}}
GkeCluster$GkeNetwork$gcp:compute/network:Network::gpufleet-network: {inputs: {autoCreateSubnetworks: false, name: gke-held-gpufleet}, options: {protect: true, deleteBeforeReplace: true}}
GkeCluster$GkeNetwork$gcp:compute/router:Router::gpufleet-network:
  inputs: {name: gke-held-gpufleet, network: gpufleet-network-63f8, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/routerNat:RouterNat::gpufleet-network:
  inputs:
    name: gke-held-gpufleet
    natIpAllocateOption: AUTO_ONLY
    region: us-central1
    router: gke-held-gpufleet
    sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
  options: {deleteBeforeReplace: true}
  dependsOn: ['Router::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/subnetwork:Subnetwork::gpufleet-network:
  inputs:
    ipCidrRange: 10.0.0.0/20
    name: gke-held-gpufleet
    network: gpufleet-network-63f8
    privateIpGoogleAccess: true
    region: us-central1
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork::gpufleet-network: {}
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-work:
  inputs:
    autoscaling: {locationPolicy: BALANCED, totalMaxNodeCount: 4, totalMinNodeCount: 0}
    cluster: gke-held
    initialNodeCount: 0
    location: us-central1
    maintenancePolicies: [{exclusionUntilEndOfSupports: [{enabled: true}]}]
    management: {autoRepair: true, autoUpgrade: true}
    name: work
    nodeConfig:
      guestAccelerators: [{count: 1, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-l4}]
      imageType: COS_CONTAINERD
      labels: {cloud.google.com/compute-class: serve, gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/group: serve, gpufleet/pool: work}
      machineType: g2-standard-8
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-1bd9a985de@sandbox.iam.gserviceaccount.com
      taints:
      - {effect: NO_SCHEDULE, key: cloud.google.com/compute-class, value: serve}
      - {effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
    version: 1.34.1-gke.2037000
  options:
    ignoreChanges: [initialNodeCount]
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes']
GkeGpuPool::gpufleet-work: {dependsOn: ['Cluster::gpufleet']}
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
        tolerations:
        - {effect: NoSchedule, key: cloud.google.com/compute-class, operator: Exists}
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
          - {effect: NoSchedule, key: cloud.google.com/compute-class, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      toolkit: {enabled: true, env: [{name: RUNTIME_CONFIG_SOURCE, value: file}], installDir: /home/kubernetes/bin/nvidia}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-work', 'Namespace::gpufleet-operator-namespace', 'ResourceQuota::gpufleet-operator-critical-pods']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['NodePool::gpufleet-system']}
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-work:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-work, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-work
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-work}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-work, gpufleet/layer: nvidia-driver-installer}}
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
          nodeSelector: {gpufleet/pool: work}
          priorityClassName: system-node-critical
          tolerations:
          - {effect: NoSchedule, key: cloud.google.com/compute-class, operator: Exists}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/nvidia/vulkan/icd.d}, name: vulkan}
          - {hostPath: {path: /var/lib/cos-tools}, name: cos-tools}
          - {hostPath: {path: /dev}, name: dev}
          - {hostPath: {path: /}, name: host}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:cloud.google.com/v1:ComputeClass::gpufleet-class-serve:
  inputs:
    apiVersion: cloud.google.com/v1
    kind: ComputeClass
    metadata: {name: serve}
    spec: {priorities: [{nodepools: [work]}], whenUnsatisfiable: DoNotScaleUp}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-work']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: gke-held}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GpuSoftware::gpufleet: {dependsOn: ['NodePool::gpufleet-system']}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1/clusters/gke-held, kubeconfig: '[secret]'}
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'NodePool::gpufleet-work']
outputs:
  clusterName: gke-held
  createdPools: [work]
  fleet: '[secret]'
  groups:
    serve:
      nodeSelector: {cloud.google.com/compute-class: serve, gpufleet/group: serve}
      resourceName: nvidia.com/gpu
      tolerations:
      - {effect: NoSchedule, key: cloud.google.com/compute-class, operator: Exists}
      - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
  kubeconfig: '[secret]'
  pools:
    work:
      nodeSelector: {gpufleet/pool: work}
      resourceName: nvidia.com/gpu
      tolerations:
      - {effect: NoSchedule, key: cloud.google.com/compute-class, operator: Exists}
      - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
