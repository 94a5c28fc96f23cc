EksAutoscalerIdentity$aws:eks/podIdentityAssociation:PodIdentityAssociation::gpufleet-autoscaler:
  inputs:
    clusterName: eks-groups
    namespace: kube-system
    roleArn: arn:aws:sandbox::123456789012:gpufleet-autoscaler-32f6
    serviceAccount: cluster-autoscaler
    tags: {}
  dependsOn: ['Role::gpufleet-autoscaler', 'Cluster::gpufleet']
EksAutoscalerIdentity$aws:iam/role:Role::gpufleet-autoscaler:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {}
EksAutoscalerIdentity$aws:iam/rolePolicy:RolePolicy::gpufleet-autoscaler:
  inputs:
    policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances", "autoscaling:DescribeLaunchConfigurations",
      "autoscaling:DescribeScalingActivities", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions", "ec2:GetInstanceTypesFromInstanceRequirements",
      "eks:DescribeNodegroup"], "Resource": "*"}, {"Effect": "Allow", "Action": ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"], "Resource": "*",
      "Condition": {"StringEquals": {"aws:ResourceTag/k8s.io/cluster-autoscaler/eks-groups": "owned"}}}]}'
    role: gpufleet-autoscaler-32f6
  dependsOn: ['Role::gpufleet-autoscaler', 'Cluster::gpufleet']
EksAutoscalerIdentity::gpufleet-autoscaler: {dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessEntry:AccessEntry::gpufleet-admin-f612ac1492: {inputs: {clusterName: eks-groups, principalArn: 'arn:aws:iam::123456789012:role/deployer'}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessPolicyAssociation:AccessPolicyAssociation::gpufleet-admin-f612ac1492:
  inputs:
    accessScope: {type: cluster}
    clusterName: eks-groups
    policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
    principalArn: arn:aws:iam::123456789012:role/deployer
  dependsOn: ['AccessEntry::gpufleet-admin-f612ac1492', 'Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-coredns:
  inputs: {addonName: coredns, addonVersion: v1.99.0-sandbox, clusterName: eks-groups, tags: {}}
  dependsOn: ['Cluster::gpufleet', 'NodeGroup::gpufleet-system']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-node-monitoring-agent:
  inputs:
    addonName: eks-node-monitoring-agent
    clusterName: eks-groups
    configurationValues: '{"dcgmAgent": {"tolerations": [{"operator": "Exists"}], "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms":
      [{"matchExpressions": [{"key": "gpufleet/pool", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type",
      "operator": "NotIn", "values": ["auto", "hybrid"]}]}, {"matchExpressions": [{"key": "nvidia.com/gpu.present", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In",
      "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": ["auto", "hybrid"]}]}]}}}}}'
    tags: {}
  options: {ignoreChanges: [configurationValues]}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-pod-identity-agent: {inputs: {addonName: eks-pod-identity-agent, clusterName: eks-groups, tags: {}}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/addon:Addon::gpufleet-kube-proxy:
  inputs: {addonName: kube-proxy, addonVersion: v1.99.0-sandbox, clusterName: eks-groups, tags: {}}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-vpc-cni: {inputs: {addonName: vpc-cni, clusterName: eks-groups, tags: {}}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/cluster:Cluster::gpufleet:
  inputs:
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}
    bootstrapSelfManagedAddons: false
    enabledClusterLogTypes: [api, audit, authenticator]
    name: eks-groups
    roleArn: arn:aws:sandbox::123456789012:gpufleet-cluster-32f6
    tags: {}
    version: '1.35'
    vpcConfig: {endpointPrivateAccess: true, endpointPublicAccess: false, subnetIds: [subnet-us-east-1a, subnet-us-east-1b, subnet-us-east-1c]}
  options: {protect: true, deleteBeforeReplace: true}
  dependsOn: ['Role::gpufleet-cluster', 'RolePolicyAttachment::gpufleet-cluster-AmazonEKSClusterPolicy']
EksCluster$aws:eks/nodeGroup:NodeGroup::gpufleet-system:
  inputs:
    amiType: AL2023_x86_64_STANDARD
    clusterName: eks-groups
    instanceTypes: [m6i.xlarge]
    nodeGroupName: system
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 2, maxSize: 2, minSize: 2}
    subnetIds: [subnet-us-east-1a, subnet-us-east-1b, subnet-us-east-1c]
    tags: {}
    version: '1.35'
  options:
    ignoreChanges: [subnetIds]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['Addon::gpufleet-eks-node-monitoring-agent', 'Addon::gpufleet-eks-pod-identity-agent', 'Addon::gpufleet-kube-proxy', 'Addon::gpufleet-vpc-cni', 'Cluster::gpufleet', 'Role::gpufleet-nodes',
    'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy']
EksCluster$aws:iam/role:Role::gpufleet-cluster:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {}
EksCluster$aws:iam/role:Role::gpufleet-nodes:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": ["sts:AssumeRole"]}]}'
    tags: {}
  options: {protect: true}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-cluster-AmazonEKSClusterPolicy: {inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEKSClusterPolicy', role: gpufleet-cluster},
  dependsOn: ['Role::gpufleet-cluster']}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly:
  inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly', role: gpufleet-nodes}
  dependsOn: ['Role::gpufleet-nodes']
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy: {inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy', role: gpufleet-nodes},
  dependsOn: ['Role::gpufleet-nodes']}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy: {inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy', role: gpufleet-nodes},
  dependsOn: ['Role::gpufleet-nodes']}
EksCluster$aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule::gpufleet-api-bb550a8a72:
  inputs: {cidrIpv4: 10.0.0.0/16, fromPort: 443, ipProtocol: tcp, securityGroupId: sg-cluster, toPort: 443}
  dependsOn: ['Cluster::gpufleet']
EksCluster::gpufleet: {}
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-cheap:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    tagSpecifications: []
    tags: {}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
    vpcSecurityGroupIds: [sg-cluster]
  dependsOn: ['Cluster::gpufleet']
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-sure:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    tagSpecifications: []
    tags: {}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
    vpcSecurityGroupIds: [sg-cluster]
  dependsOn: ['Cluster::gpufleet']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-cheap:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: SPOT
    clusterName: eks-groups
    instanceTypes: [g6.xlarge, g5.xlarge]
    labels: {gpufleet/group: serve, gpufleet/pool: cheap, k8s.amazonaws.com/accelerator: l4}
    launchTemplate: {id: gpufleet-cheap-df84, version: '1'}
    nodeGroupName: cheap
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 0, maxSize: 8, minSize: 0}
    subnetIds: [subnet-us-east-1a, subnet-us-east-1b, subnet-us-east-1c]
    tags: {k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: '1'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
    version: '1.35'
  options:
    ignoreChanges: [scalingConfig.desiredSize, subnetIds]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'Role::gpufleet-nodes', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72',
    'LaunchTemplate::gpufleet-cheap']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-sure:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: ON_DEMAND
    clusterName: eks-groups
    instanceTypes: [g6.xlarge]
    labels: {gpufleet/group: serve, gpufleet/pool: sure, k8s.amazonaws.com/accelerator: l4}
    launchTemplate: {id: gpufleet-sure-df84, version: '1'}
    nodeGroupName: sure
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    releaseVersion: 1.35.2-20260917
    scalingConfig: {desiredSize: 0, maxSize: 4, minSize: 0}
    subnetIds: [subnet-us-east-1a, subnet-us-east-1b, subnet-us-east-1c]
    tags: {k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: '1'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
    version: '1.35'
  options:
    ignoreChanges: [scalingConfig.desiredSize, subnetIds]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'Role::gpufleet-nodes', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72',
    'LaunchTemplate::gpufleet-sure']
EksGpuPool::gpufleet-cheap: {dependsOn: ['Cluster::gpufleet']}
EksGpuPool::gpufleet-sure: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72']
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
      dcgmExporter: {enabled: true, serviceMonitor: {enabled: true}}
      devicePlugin: {enabled: true, env: [{name: MOFED_ENABLED, value: 'false'}]}
      driver: {enabled: false}
      gpuCluster: {deployCR: false}
      migManager: {env: [{name: WITH_REBOOT, value: 'true'}]}
      nfd: {enabled: true}
      node-feature-discovery:
        master: {enable: true}
        worker:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - {matchExpressions: [{key: gpufleet/pool, operator: Exists}]}
                - {matchExpressions: [{key: karpenter.sh/nodepool, operator: In, values: [gpu]}]}
          config: {sources: {pci: {deviceClassWhitelist: ['0300', '0302']}}}
          enable: true
          tolerations:
          - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Equal, value: ''}
          - {effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}
      operator: {runtimeClass: nvidia}
      toolkit: {enabled: false}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'LaunchTemplate::gpufleet-cheap', 'LaunchTemplate::gpufleet-sure', 'NodeGroup::gpufleet-cheap',
    'NodeGroup::gpufleet-sure', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-dashboard:
  inputs:
    apiVersion: v1
    data:
      gpufleet.json: <JSON d4542c21ae>
    kind: ConfigMap
    metadata: {labels: {grafana_dashboard: '1'}, name: gpufleet-dashboard, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'Release::gpufleet-operator-gpu-operator']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-priorities:
  inputs:
    apiVersion: v1
    data: {priorities: '21: ["^eks-cheap-[0-9a-f]{8}-"]

        0: [".*"]

        '}
    kind: ConfigMap
    metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'LaunchTemplate::gpufleet-cheap', 'LaunchTemplate::gpufleet-sure', 'NodeGroup::gpufleet-cheap',
    'NodeGroup::gpufleet-sure']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: eks-groups}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72']
GpuSoftware$kubernetes:helm.sh/v3:Release::gpufleet-cluster-autoscaler:
  inputs:
    chart: cluster-autoscaler
    compat: 'true'
    disableOpenapiValidation: true
    name: cluster-autoscaler
    namespace: kube-system
    repositoryOpts: {repo: 'https://kubernetes.github.io/autoscaler'}
    timeout: 1200
    values:
      autoDiscovery: {clusterName: eks-groups}
      awsRegion: us-east-1
      cloudProvider: aws
      extraArgs: {expander: 'priority,least-waste'}
      image: {tag: v1.35.2}
      rbac: {serviceAccount: {name: cluster-autoscaler}}
    version: 9.59.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'LaunchTemplate::gpufleet-cheap', 'LaunchTemplate::gpufleet-sure', 'NodeGroup::gpufleet-cheap',
    'NodeGroup::gpufleet-sure']
GpuSoftware$kubernetes:monitoring.coreos.com/v1:PrometheusRule::gpufleet-alerts:
  inputs:
    apiVersion: monitoring.coreos.com/v1
    kind: PrometheusRule
    metadata: {labels: {}, name: gpufleet-alerts, namespace: gpu-operator}
    spec:
      groups:
      - name: gpufleet
        rules:
        - {expr: 'group by (node) (kube_node_labels{label_gpufleet_pool="cheap"})', labels: {pool: cheap}, record: 'gpufleet:pool_member'}
        - {expr: 'group by (node) (kube_node_labels{label_gpufleet_pool="sure"})', labels: {pool: sure}, record: 'gpufleet:pool_member'}
        - {expr: 'group by (node) (kube_node_labels{label_karpenter_sh_nodepool="gpu"})', labels: {pool: theirs}, record: 'gpufleet:pool_member'}
        - {expr: 'topk by (node) (1, gpufleet:pool_member)', record: 'gpufleet:node_pool'}
        - {expr: 'gpufleet:node_pool{pool="cheap"} * 1', labels: {resource: nvidia_com_gpu}, record: 'gpufleet:node_gpus_planned'}
        - {expr: 'gpufleet:node_pool{pool="sure"} * 1', labels: {resource: nvidia_com_gpu}, record: 'gpufleet:node_gpus_planned'}
        - {expr: 'gpufleet:node_pool{pool="theirs"} * 1', labels: {resource: nvidia_com_gpu}, record: 'gpufleet:node_gpus_planned'}
        - expr: count_values by (node, gpu, UUID, Hostname, hostname, namespace) ("xid", label_replace(label_replace(DCGM_FI_DEV_XID_ERRORS > 0, "node", "$1", "Hostname", "(.+)"), "node",
            "$1", "hostname", "(.+)"))
          record: gpufleet:gpu_last_xid
        - expr: max by (node, gpu, GPU_I_ID, holder) (label_replace(label_join(label_replace(label_replace(DCGM_FI_PROF_GR_ENGINE_ACTIVE or DCGM_FI_DEV_GPU_UTIL / 100, "node", "$1",
            "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)"), "holder", "/", "exported_namespace", "exported_pod"), "holder", "", "holder", "/|.*/nvidia-dcgm-exporter-.*"))
          record: gpufleet:gpu_activity
        - alert: GpuXidError
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}, which means a bad node.
          expr: (max_over_time(gpufleet:gpu_last_xid{xid=~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158"}[30m])) * on (node) group_left (pool) gpufleet:node_pool
            or label_replace((max_over_time(gpufleet:gpu_last_xid{xid=~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158"}[30m])) unless on (node) gpufleet:node_pool,
            "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: critical}
        - alert: GpuXidError
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}.
          expr: (gpufleet:gpu_last_xid{xid!~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158|13|31|43|45|68"} unless gpufleet:gpu_last_xid offset 30m) * on
            (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_last_xid{xid!~"46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158|13|31|43|45|68"}
            unless gpufleet:gpu_last_xid offset 30m) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: warning}
        - alert: GpuXidError
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#an-application-caused-an-xid
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} reported XID {{ $labels.xid }}, which applications cause.
          expr: (gpufleet:gpu_last_xid{xid=~"13|31|43|45|68"} unless gpufleet:gpu_last_xid offset 30m) * on (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_last_xid{xid=~"13|31|43|45|68"}
            unless gpufleet:gpu_last_xid offset 30m) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: info}
        - alert: GpuRowRemapFailed
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-bad-gpu
            summary: GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} could not remap a bad row of its memory.
          expr: (max by (node, gpu) (label_replace(label_replace(DCGM_FI_DEV_ROW_REMAP_FAILURE, "node", "$1", "Hostname", "(.+)"), "node", "$1", "hostname", "(.+)")) > 0) * on (node)
            group_left (pool) gpufleet:node_pool or label_replace((max by (node, gpu) (label_replace(label_replace(DCGM_FI_DEV_ROW_REMAP_FAILURE, "node", "$1", "Hostname", "(.+)"), "node",
            "$1", "hostname", "(.+)")) > 0) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 0m
          labels: {severity: critical}
        - alert: GpuNodeFault
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-bad-gpu
            summary: EKS reports AcceleratedHardwareReady=False on {{ $labels.node }} in pool {{ $labels.pool }}.
          expr: (max by (node, condition) (kube_node_status_condition{condition="AcceleratedHardwareReady", status="false"}) > 0) * on (node) group_left (pool) gpufleet:node_pool or
            label_replace((max by (node, condition) (kube_node_status_condition{condition="AcceleratedHardwareReady", status="false"}) > 0) unless on (node) gpufleet:node_pool, "pool",
            "(unknown)", "", "")
          for: 5m
          labels: {severity: critical}
        - alert: GpuNodeAdvertisesNoGpu
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-node-offers-too-few-gpus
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
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-node-offers-too-few-gpus
            summary: '{{ $labels.node }} in pool {{ $labels.pool }} offers less than the planned {{ $value }} of {{ $labels.resource }}.'
          expr: (gpufleet:node_gpus_planned unless on (node, resource) (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"})
            >= on (node, resource) gpufleet:node_gpus_planned)) and on (node) (sum by (node) (max by (node, resource) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"}))
            > 0)
          for: 15m
          labels: {severity: warning}
        - alert: GpuHeldButIdle
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#a-gpu-is-held-but-idle
            summary: '{{ $labels.holder }} has held GPU {{ $labels.gpu }} of {{ $labels.node }} in pool {{ $labels.pool }} for an hour without using it.'
          expr: (gpufleet:gpu_activity{holder!=""} < 0.01) * on (node) group_left (pool) gpufleet:node_pool or label_replace((gpufleet:gpu_activity{holder!=""} < 0.01) unless on (node)
            gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 1h
          labels: {severity: info}
        - alert: GpuMetricsMissing
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#gpu-metrics-are-missing
            summary: The DCGM exporter {{ $labels.pod }} in pool {{ $labels.pool }} does not answer, so XID errors go unseen.
          expr: ((up{job="nvidia-dcgm-exporter"} == 0) * on (namespace, pod) group_left (node) group by (namespace, pod, node) (kube_pod_info) or on (namespace, pod) (up{job="nvidia-dcgm-exporter"}
            == 0)) * on (node) group_left (pool) gpufleet:node_pool or label_replace(((up{job="nvidia-dcgm-exporter"} == 0) * on (namespace, pod) group_left (node) group by (namespace,
            pod, node) (kube_pod_info) or on (namespace, pod) (up{job="nvidia-dcgm-exporter"} == 0)) unless on (node) gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 15m
          labels: {severity: warning}
        - alert: GpuPoolLabelsMissing
          annotations:
            runbook_url: https://git.example.com/gpus/docs/troubleshooting.md#gpu-metrics-are-missing
            summary: No GPU node is known to be in a pool. Start kube-state-metrics with --metric-labels-allowlist=nodes=[gpufleet/pool,karpenter.sh/nodepool]
          expr: label_replace(count(group by (node) (kube_node_spec_taint{key="nvidia.com/gpu"} or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""})) unless on ()
            gpufleet:node_pool, "pool", "(unknown)", "", "")
          for: 30m
          labels: {severity: info}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'Release::gpufleet-operator-gpu-operator',
    'ConfigMap::gpufleet-dashboard', 'ConfigMap::gpufleet-priorities', 'Release::gpufleet-cluster-autoscaler']
GpuSoftware::gpufleet:
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72']
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: eks-groups, kubeconfig: '[secret]'}
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'LaunchTemplate::gpufleet-cheap', 'LaunchTemplate::gpufleet-sure', 'NodeGroup::gpufleet-cheap',
    'NodeGroup::gpufleet-sure']
outputs:
  clusterName: eks-groups
  createdPools: [cheap, sure]
  fleet: '[secret]'
  groups:
    serve:
      nodeSelector: {gpufleet/group: serve}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
  kubeconfig: '[secret]'
  pools:
    cheap:
      nodeSelector: {gpufleet/pool: cheap}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    sure:
      nodeSelector: {gpufleet/pool: sure}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    theirs: {nodeSelector: {karpenter.sh/nodepool: gpu}, resourceName: nvidia.com/gpu, tolerations: []}
