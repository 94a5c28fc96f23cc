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
        - alert: GpuXidError
          annotations: {summary: 'GPU {{ $labels.gpu }} of {{ or $labels.hostname $labels.Hostname }} reported XID {{ $value }}.'}
          expr: DCGM_FI_DEV_XID_ERRORS > 0 unless DCGM_FI_DEV_XID_ERRORS == DCGM_FI_DEV_XID_ERRORS offset 30m
          for: 0m
          labels: {severity: warning}
        - alert: GpuNodeAdvertisesNoGpu
          annotations: {summary: '{{ $labels.node }} has GPUs, but offers none to pods. Run gpufleet verify.'}
          expr: count by (node) (kube_node_spec_taint{key="nvidia.com/gpu"} or kube_pod_info{created_by_name="nvidia-operator-validator"}) unless on (node) (sum by (node) (kube_node_status_allocatable{resource=~"nvidia_com_(gpu|mig).*|k8s_kuartis_com_vgpu"})
            > 0)
          for: 30m
          labels: {severity: warning}
        - alert: GpuMetricsMissing
          annotations: {summary: 'The DCGM exporter {{ $labels.pod }} does not answer, so XID errors go unseen.'}
          expr: up{job="nvidia-dcgm-exporter"} == 0
          for: 15m
          labels: {severity: warning}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'SecurityGroupIngressRule::gpufleet-api-bb550a8a72', 'Release::gpufleet-operator-gpu-operator',
    'ConfigMap::gpufleet-priorities', 'Release::gpufleet-cluster-autoscaler']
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
