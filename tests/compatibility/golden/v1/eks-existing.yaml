EksAutoscalerIdentity$aws:eks/podIdentityAssociation:PodIdentityAssociation::gpufleet-autoscaler:
  inputs:
    clusterName: theirs
    namespace: kube-system
    roleArn: arn:aws:sandbox::123456789012:gpufleet-autoscaler-32f6
    serviceAccount: cluster-autoscaler
    tags: {}
  dependsOn: ['Role::gpufleet-autoscaler']
EksAutoscalerIdentity$aws:iam/role:Role::gpufleet-autoscaler:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {}
EksAutoscalerIdentity$aws:iam/rolePolicy:RolePolicy::gpufleet-autoscaler:
  inputs:
    policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances", "autoscaling:DescribeLaunchConfigurations",
      "autoscaling:DescribeScalingActivities", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions", "ec2:GetInstanceTypesFromInstanceRequirements",
      "eks:DescribeNodegroup"], "Resource": "*"}, {"Effect": "Allow", "Action": ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"], "Resource": "*",
      "Condition": {"StringEquals": {"aws:ResourceTag/k8s.io/cluster-autoscaler/theirs": "owned"}}}]}'
    role: gpufleet-autoscaler-32f6
  dependsOn: ['Role::gpufleet-autoscaler']
EksAutoscalerIdentity::gpufleet-autoscaler: {}
EksCluster$aws:iam/role:Role::gpufleet-nodes:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": ["sts:AssumeRole"]}]}'
    tags: {}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly:
  inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly', role: gpufleet-nodes}
  dependsOn: ['Role::gpufleet-nodes']
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy: {inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy', role: gpufleet-nodes},
  dependsOn: ['Role::gpufleet-nodes']}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy: {inputs: {policyArn: 'arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy', role: gpufleet-nodes},
  dependsOn: ['Role::gpufleet-nodes']}
EksCluster::gpufleet: {}
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-work:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    tagSpecifications: []
    tags: {}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
    vpcSecurityGroupIds: [sg-cluster]
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-work:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: ON_DEMAND
    clusterName: theirs
    instanceTypes: [g6.xlarge]
    labels: {gpufleet/pool: work, k8s.amazonaws.com/accelerator: l4, nvidia.com/device-plugin.config: work}
    launchTemplate: {id: gpufleet-work-df84, version: '1'}
    nodeGroupName: work
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 0, maxSize: 2, minSize: 0}
    subnetIds: [subnet-us-east-1a, subnet-us-east-1b, subnet-us-east-1c]
    tags: {k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: '4'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
  options:
    ignoreChanges: [scalingConfig.desiredSize, subnetIds]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['Role::gpufleet-nodes', 'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy',
    'LaunchTemplate::gpufleet-work']
EksGpuPool::gpufleet-work: {}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      work: "version: v1\nsharing:\n  timeSlicing:\n    renameByDefault: false\n    failRequestsGreaterThanOne: false\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 4\n"
    kind: ConfigMap
    metadata: {annotations: {pulumi.com/patchForce: 'true'}, name: gpufleet-device-plugin, namespace: gpu-operator}
  options: {retainOnDelete: true}
  provider: gpufleet
  dependsOn: ['RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy',
    'ClusterPolicy::gpufleet-operator-cluster-policy']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy']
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
      autoDiscovery: {clusterName: theirs}
      awsRegion: us-east-1
      cloudProvider: aws
      image: {tag: v1.35.2}
      rbac: {serviceAccount: {name: cluster-autoscaler}}
    version: 9.59.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly',
    'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy', 'LaunchTemplate::gpufleet-work', 'NodeGroup::gpufleet-work']
GpuSoftware::gpufleet:
  dependsOn: ['RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy']
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: theirs, enableConfigMapMutable: 'true', kubeconfig: '[secret]', upsertExistingObjects: 'true'}
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly',
    'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy', 'LaunchTemplate::gpufleet-work', 'NodeGroup::gpufleet-work']
outputs:
  clusterName: theirs
  createdPools: [work]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    work:
      nodeSelector: {gpufleet/pool: work}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
