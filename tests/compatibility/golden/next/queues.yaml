GkeCluster$gcp:container/cluster:Cluster::gpufleet:
  inputs:
    datapathProvider: ADVANCED_DATAPATH
    deletionProtection: true
    enableMultiNetworking: true
    initialNodeCount: 1
    ipAllocationPolicy: {stackType: IPV4}
    location: us-central1
    masterAuthorizedNetworksConfig: {cidrBlocks: [{cidrBlock: 0.0.0.0/0}], gcpPublicCidrsAccessEnabled: true}
    name: queues
    network: gpufleet-network-63f8
    networkingMode: VPC_NATIVE
    nodeConfig: {oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'], serviceAccount: gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com}
    privateClusterConfig: {enablePrivateNodes: true}
    releaseChannel: {channel: REGULAR}
    removeDefaultNodePool: true
    subnetwork: gpufleet-network-aa41
    workloadIdentityConfig: {workloadPool: acme.svc.id.goog}
  options: {protect: true, ignoreChanges: [nodeConfig], deleteBeforeReplace: true}
  dependsOn: ['IAMMember::gpufleet-artifactregistry.reader', 'IAMMember::gpufleet-container.defaultNodeServiceAccount', 'Account::gpufleet-nodes', 'Network::gpufleet-network', 'Router::gpufleet-network',
    'RouterNat::gpufleet-network', 'Subnetwork::gpufleet-network']
GkeCluster$gcp:container/nodePool:NodePool::gpufleet-system:
  inputs:
    cluster: queues
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: system
    nodeConfig:
      machineType: e2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com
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
  inputs: {member: 'serviceAccount:gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com', project: acme, role: roles/artifactregistry.reader}
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:projects/iAMMember:IAMMember::gpufleet-container.defaultNodeServiceAccount:
  inputs:
    member: serviceAccount:gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com
    project: acme
    role: roles/container.defaultNodeServiceAccount
  dependsOn: ['Account::gpufleet-nodes']
GkeCluster$gcp:serviceaccount/account:Account::gpufleet-nodes: {inputs: {accountId: gpufleet-f54569ff67, displayName: Nodes of the GKE cluster queues}, options: {protect: true}}
GkeCluster$GkeNetwork$gcp:compute/network:Network::gpufleet-network: {inputs: {autoCreateSubnetworks: false, name: queues-gpufleet}, options: {protect: true, deleteBeforeReplace: true}}
GkeCluster$GkeNetwork$gcp:compute/router:Router::gpufleet-network:
  inputs: {name: queues-gpufleet, network: gpufleet-network-63f8, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/routerNat:RouterNat::gpufleet-network:
  inputs:
    name: queues-gpufleet
    natIpAllocateOption: AUTO_ONLY
    region: us-central1
    router: queues-gpufleet
    sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
  options: {deleteBeforeReplace: true}
  dependsOn: ['Router::gpufleet-network']
GkeCluster$GkeNetwork$gcp:compute/subnetwork:Subnetwork::gpufleet-network:
  inputs: {ipCidrRange: 10.0.0.0/20, name: queues-gpufleet, network: gpufleet-network-63f8, privateIpGoogleAccess: true, region: us-central1}
  options: {deleteBeforeReplace: true}
  dependsOn: ['Network::gpufleet-network']
GkeCluster$GkeNetwork::gpufleet-network: {}
GkeCluster::gpufleet: {}
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-dev:
  inputs:
    cluster: queues
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: dev
    nodeConfig:
      guestAccelerators: [{count: 1, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-l4}]
      imageType: COS_CONTAINERD
      labels: {gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: dev, nvidia.com/device-plugin.config: dev}
      machineType: g2-standard-4
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      resourceLabels: {}
      serviceAccount: gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com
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
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes']
GkeGpuPool$gcp:container/nodePool:NodePool::gpufleet-train:
  inputs:
    autoscaling: {locationPolicy: ANY, totalMaxNodeCount: 4, totalMinNodeCount: 0}
    cluster: queues
    initialNodeCount: 0
    location: us-central1
    management: {autoRepair: true, autoUpgrade: true}
    name: train
    networkConfig: {acceleratorNetworkProfile: auto, enablePrivateNodes: true}
    nodeConfig:
      ephemeralStorageLocalSsdConfig: {localSsdCount: 32}
      guestAccelerators: [{count: 8, gpuDriverInstallationConfig: {gpuDriverVersion: INSTALLATION_DISABLED}, type: nvidia-h200-141gb}]
      gvnic: {enabled: true}
      imageType: COS_CONTAINERD
      labels: {cloud.google.com/gke-networking-dra-driver: 'true', gke-no-default-nvidia-gpu-device-plugin: 'true', gpufleet/pool: train}
      machineType: a3-ultragpu-8g
      oauthScopes: ['https://www.googleapis.com/auth/cloud-platform']
      reservationAffinity: {consumeReservationType: NO_RESERVATION}
      resourceLabels: {}
      serviceAccount: gpufleet-f54569ff67@sandbox.iam.gserviceaccount.com
      spot: true
      taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
      workloadMetadataConfig: {mode: GKE_METADATA}
    nodeDrainConfigs: [{respectPdbDuringNodePoolDeletion: true}]
    nodeLocations: [us-central1-a]
    placementPolicy: {type: COMPACT}
  options:
    ignoreChanges: [initialNodeCount, 'nodeConfig.labels["gke.networks.io/accelerator-network-profile"]']
    replaceOnChanges: [maxPodsPerNode, networkConfig.acceleratorNetworkProfile, networkConfig.additionalNodeNetworkConfigs, nodeConfig.ephemeralStorageLocalSsdConfig, nodeConfig.flexStart,
      nodeConfig.guestAccelerators, nodeConfig.metadata, nodeConfig.oauthScopes, nodeConfig.reservationAffinity, nodeConfig.serviceAccount, nodeConfig.shieldedInstanceConfig, nodeConfig.spot,
      placementPolicy, nodeLocations]
    deleteBeforeReplace: true
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'Account::gpufleet-nodes']
GkeGpuPool::gpufleet-dev: {dependsOn: ['Cluster::gpufleet']}
GkeGpuPool::gpufleet-train: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      dev: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: false\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 4\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-ec376336df, namespace: gpu-operator}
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
      daemonsets: {tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-ec376336df}, enabled: true}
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
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-dev', 'NodePool::gpufleet-train', 'ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace',
    'ResourceQuota::gpufleet-operator-critical-pods']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['NodePool::gpufleet-system']}
GpuSoftware$Queues$kubernetes:apps/v1:DeploymentPatch::gpufleet-queues-ready:
  inputs: {apiVersion: apps/v1, kind: Deployment, metadata: {name: kueue-controller-manager, namespace: kueue-system}}
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-queues-kueue']
GpuSoftware$Queues$kubernetes:core/v1:Namespace::gpufleet-queues-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {name: kueue-system}}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware$Queues$kubernetes:core/v1:NamespacePatch::gpufleet-queues-default:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware$Queues$kubernetes:core/v1:NamespacePatch::gpufleet-queues-product:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {name: product}}
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware$Queues$kubernetes:core/v1:NamespacePatch::gpufleet-queues-research:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {name: research}}
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system']
GpuSoftware$Queues$kubernetes:helm.sh/v3:Release::gpufleet-queues-kueue:
  inputs:
    chart: oci://registry.k8s.io/kueue/charts/kueue
    compat: 'true'
    disableOpenapiValidation: true
    name: kueue
    namespace: kueue-system
    skipAwait: true
    timeout: 1200
    values:
      fullnameOverride: kueue
      managerConfig:
        controllerManagerConfigYaml: "{\n \"apiVersion\": \"config.kueue.x-k8s.io/v1beta2\",\n \"kind\": \"Configuration\",\n \"integrations\": {\n  \"frameworks\": [\n   \"batch/job\"\
          ,\n   \"jobset.x-k8s.io/jobset\"\n  ]\n },\n \"managedJobsNamespaceSelector\": {\n  \"matchExpressions\": [\n   {\n    \"key\": \"kubernetes.io/metadata.name\",\n    \"operator\"\
          : \"In\",\n    \"values\": [\n     \"default\",\n     \"product\",\n     \"research\"\n    ]\n   }\n  ]\n },\n \"waitForPodsReady\": {\n  \"timeout\": \"2700s\"\n },\n \"resources\"\
          : {\n  \"quotaCheckStrategy\": \"IgnoreUndeclared\",\n  \"deviceClassMappings\": [\n   {\n    \"name\": \"compute-domain-default-channel.nvidia.com/device\",\n    \"deviceClassNames\"\
          : [\n     \"compute-domain-default-channel.nvidia.com\"\n    ]\n   },\n   {\n    \"name\": \"mrdma.google.com/device\",\n    \"deviceClassNames\": [\n     \"mrdma.google.com\"\
          \n    ]\n   }\n  ]\n }\n}"
    version: 0.19.2
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NodePool::gpufleet-dev', 'NodePool::gpufleet-train', 'Release::gpufleet-operator-gpu-operator', 'Namespace::gpufleet-queues-namespace', 'ClusterRolePatch::gpufleet-queues-kueue-batch-admin-role',
    'ClusterRolePatch::gpufleet-queues-kueue-batch-user-role']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:ClusterQueue::gpufleet-queues-product:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: product}
    spec:
      cohortName: gpufleet
      namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [product]}]}
      preemption: {reclaimWithinCohort: Any}
      resourceGroups:
      - coveredResources: [nvidia.com/gpu]
        flavors: [{name: pool-train, resources: [{borrowingLimit: '0', name: nvidia.com/gpu, nominalQuota: '8'}]}]
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'ResourceFlavor::gpufleet-queues-train']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:ClusterQueue::gpufleet-queues-research:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: research}
    spec:
      cohortName: gpufleet
      namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [default, research]}]}
      preemption: {reclaimWithinCohort: Any}
      resourceGroups:
      - coveredResources: [nvidia.com/gpu]
        flavors:
        - {name: pool-dev, resources: [{name: nvidia.com/gpu, nominalQuota: '4'}]}
        - {name: pool-train, resources: [{name: nvidia.com/gpu, nominalQuota: '24'}]}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'ResourceFlavor::gpufleet-queues-dev', 'ResourceFlavor::gpufleet-queues-train']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:LocalQueue::gpufleet-queues-product.product:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata: {name: product, namespace: product}
    spec: {clusterQueue: product}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NamespacePatch::gpufleet-queues-product', 'ClusterQueue::gpufleet-queues-product']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:LocalQueue::gpufleet-queues-research.default:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata: {name: research, namespace: default}
    spec: {clusterQueue: research}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NamespacePatch::gpufleet-queues-default', 'ClusterQueue::gpufleet-queues-research']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:LocalQueue::gpufleet-queues-research.research:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata: {name: research, namespace: research}
    spec: {clusterQueue: research}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'NamespacePatch::gpufleet-queues-research', 'ClusterQueue::gpufleet-queues-research']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:ResourceFlavor::gpufleet-queues-dev:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ResourceFlavor
    metadata: {name: pool-dev}
    spec: {nodeLabels: {gpufleet/pool: dev}, tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'DeploymentPatch::gpufleet-queues-ready']
GpuSoftware$Queues$kubernetes:kueue.x-k8s.io/v1beta2:ResourceFlavor::gpufleet-queues-train:
  inputs:
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: ResourceFlavor
    metadata: {name: pool-train}
    spec: {nodeLabels: {gpufleet/pool: train}, tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]}
  options: {deletedWith: 'urn:pulumi:queues::gpufleet::gpufleet:index:GkeCluster::gpufleet'}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'DeploymentPatch::gpufleet-queues-ready']
GpuSoftware$Queues$kubernetes:rbac.authorization.k8s.io/v1:ClusterRolePatch::gpufleet-queues-kueue-batch-admin-role:
  inputs:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      annotations: {meta.helm.sh/release-name: kueue, meta.helm.sh/release-namespace: kueue-system}
      labels: {app.kubernetes.io/managed-by: Helm}
      name: kueue-batch-admin-role
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Namespace::gpufleet-queues-namespace']
GpuSoftware$Queues$kubernetes:rbac.authorization.k8s.io/v1:ClusterRolePatch::gpufleet-queues-kueue-batch-user-role:
  inputs:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      annotations: {meta.helm.sh/release-name: kueue, meta.helm.sh/release-namespace: kueue-system}
      labels: {app.kubernetes.io/managed-by: Helm}
      name: kueue-batch-user-role
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Namespace::gpufleet-queues-namespace']
GpuSoftware$Queues::gpufleet-queues: {dependsOn: ['NodePool::gpufleet-system']}
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nccl-rdma-installer-train:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nccl-rdma-installer-train, gpufleet/layer: nccl-rdma-installer}
      name: nccl-rdma-installer-train
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nccl-rdma-installer-train}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nccl-rdma-installer-train, gpufleet/layer: nccl-rdma-installer}}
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
          nodeSelector: {gpufleet/pool: train}
          priorityClassName: system-node-critical
          tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
          volumes:
          - {hostPath: {path: /home/kubernetes/bin/nvidia, type: DirectoryOrCreate}, name: driver}
          - {hostPath: {path: /home/kubernetes/bin/gib, type: DirectoryOrCreate}, name: gib}
  provider: gpufleet
  dependsOn: ['NodePool::gpufleet-system', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:apps/v1:DaemonSet::gpufleet-nvidia-driver-installer-dev:
  inputs:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations: {pulumi.com/skipAwait: 'true'}
      labels: {app.kubernetes.io/name: nvidia-driver-installer-dev, gpufleet/layer: nvidia-driver-installer}
      name: nvidia-driver-installer-dev
      namespace: gpu-operator
    spec:
      selector: {matchLabels: {app.kubernetes.io/name: nvidia-driver-installer-dev}}
      template:
        metadata: {labels: {app.kubernetes.io/name: nvidia-driver-installer-dev, gpufleet/layer: nvidia-driver-installer}}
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
          nodeSelector: {gpufleet/pool: dev}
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
    data: {guards: queues}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system']
GpuSoftware::gpufleet: {dependsOn: ['NodePool::gpufleet-system']}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: projects/sandbox/locations/us-central1/clusters/queues, kubeconfig: '[secret]'}
  dependsOn: ['Cluster::gpufleet', 'NodePool::gpufleet-system', 'NodePool::gpufleet-dev', 'NodePool::gpufleet-train']
outputs:
  clusterName: queues
  createdPools: [dev, train]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    dev:
      nodeSelector: {gpufleet/pool: dev}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    train:
      nodeSelector: {gpufleet/pool: train}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
