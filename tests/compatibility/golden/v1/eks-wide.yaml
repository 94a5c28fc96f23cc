EksCluster$aws:eks/accessEntry:AccessEntry::gpufleet-admin-97e418a415: {inputs: {clusterName: eks-wide, principalArn: 'arn:aws-us-gov:iam::111122223333:role/ops'}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessEntry:AccessEntry::gpufleet-admin-f612ac1492: {inputs: {clusterName: eks-wide, principalArn: 'arn:aws:iam::123456789012:role/deployer'}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessPolicyAssociation:AccessPolicyAssociation::gpufleet-admin-97e418a415:
  inputs:
    accessScope: {type: cluster}
    clusterName: eks-wide
    policyArn: arn:aws-us-gov:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
    principalArn: arn:aws-us-gov:iam::111122223333:role/ops
  dependsOn: ['AccessEntry::gpufleet-admin-97e418a415', 'Cluster::gpufleet']
EksCluster$aws:eks/accessPolicyAssociation:AccessPolicyAssociation::gpufleet-admin-f612ac1492:
  inputs:
    accessScope: {type: cluster}
    clusterName: eks-wide
    policyArn: arn:aws-us-gov:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
    principalArn: arn:aws:iam::123456789012:role/deployer
  dependsOn: ['AccessEntry::gpufleet-admin-f612ac1492', 'Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-coredns:
  inputs: {addonName: coredns, clusterName: eks-wide, tags: {account: '[secret]', team: '[secret]'}}
  dependsOn: ['Cluster::gpufleet', 'NodeGroup::gpufleet-system']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-node-monitoring-agent:
  inputs:
    addonName: eks-node-monitoring-agent
    clusterName: eks-wide
    configurationValues: '{"dcgmAgent": {"tolerations": [{"operator": "Exists"}], "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms":
      [{"matchExpressions": [{"key": "gpufleet/pool", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type",
      "operator": "NotIn", "values": ["auto", "hybrid"]}]}, {"matchExpressions": [{"key": "nvidia.com/gpu.present", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In",
      "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": ["auto", "hybrid"]}]}]}}}}}'
    tags: {account: '[secret]', team: '[secret]'}
  options: {ignoreChanges: [configurationValues]}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-pod-identity-agent:
  inputs: {addonName: eks-pod-identity-agent, clusterName: eks-wide, tags: {account: '[secret]', team: '[secret]'}}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-kube-proxy:
  inputs: {addonName: kube-proxy, clusterName: eks-wide, tags: {account: '[secret]', team: '[secret]'}}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-vpc-cni:
  inputs: {addonName: vpc-cni, clusterName: eks-wide, tags: {account: '[secret]', team: '[secret]'}}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/cluster:Cluster::gpufleet:
  inputs:
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}
    bootstrapSelfManagedAddons: false
    enabledClusterLogTypes: [api, audit, authenticator]
    name: eks-wide
    roleArn: arn:aws:sandbox::123456789012:gpufleet-cluster-32f6
    tags: {account: '[secret]', team: '[secret]'}
    upgradePolicy: {supportType: STANDARD}
    vpcConfig: {endpointPrivateAccess: true, endpointPublicAccess: true, publicAccessCidrs: [203.0.113.0/24], subnetIds: [subnet-a, subnet-b]}
  options: {protect: true, deleteBeforeReplace: true}
  dependsOn: ['Role::gpufleet-cluster', 'RolePolicyAttachment::gpufleet-cluster-AmazonEKSClusterPolicy']
EksCluster$aws:eks/nodeGroup:NodeGroup::gpufleet-system:
  inputs:
    amiType: AL2023_ARM_64_STANDARD
    clusterName: eks-wide
    instanceTypes: [m7g.xlarge]
    nodeGroupName: system
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 2, maxSize: 2, minSize: 2}
    subnetIds: [subnet-a, subnet-b]
    tags: {account: '[secret]', team: '[secret]'}
  options: {replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds], deleteBeforeReplace: true}
  dependsOn: ['Addon::gpufleet-eks-node-monitoring-agent', 'Addon::gpufleet-eks-pod-identity-agent', 'Addon::gpufleet-kube-proxy', 'Addon::gpufleet-vpc-cni', 'Cluster::gpufleet', 'Role::gpufleet-nodes',
    'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy']
EksCluster$aws:iam/role:Role::gpufleet-cluster:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {account: '[secret]', team: '[secret]'}
EksCluster$aws:iam/role:Role::gpufleet-nodes:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": ["sts:AssumeRole"]}]}'
    tags: {account: '[secret]', team: '[secret]'}
  options: {protect: true}
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-cluster-AmazonEKSClusterPolicy:
  inputs: {policyArn: 'arn:aws-us-gov:iam::aws:policy/AmazonEKSClusterPolicy', role: gpufleet-cluster}
  dependsOn: ['Role::gpufleet-cluster']
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly:
  inputs: {policyArn: 'arn:aws-us-gov:iam::aws:policy/AmazonEC2ContainerRegistryPullOnly', role: gpufleet-nodes}
  dependsOn: ['Role::gpufleet-nodes']
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy:
  inputs: {policyArn: 'arn:aws-us-gov:iam::aws:policy/AmazonEKSWorkerNodePolicy', role: gpufleet-nodes}
  dependsOn: ['Role::gpufleet-nodes']
EksCluster$aws:iam/rolePolicyAttachment:RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy: {inputs: {policyArn: 'arn:aws-us-gov:iam::aws:policy/AmazonEKS_CNI_Policy', role: gpufleet-nodes},
  dependsOn: ['Role::gpufleet-nodes']}
EksCluster::gpufleet: {}
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-arm:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    tagSpecifications:
    - {resourceType: instance, tags: {account: '[secret]', team: '[secret]'}}
    - {resourceType: volume, tags: {account: '[secret]', team: '[secret]'}}
    tags: {account: '[secret]', team: '[secret]'}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
    vpcSecurityGroupIds: [sg-cluster]
  dependsOn: ['Cluster::gpufleet']
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-block:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    capacityReservationSpecification: {capacityReservationTarget: {capacityReservationId: '[secret]'}}
    instanceMarketOptions: {marketType: capacity-block}
    instanceType: p5.48xlarge
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    networkInterfaces:
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: interface
      networkCardIndex: 0
      securityGroups: [sg-cluster, gpufleet-block-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 1
      interfaceType: efa-only
      networkCardIndex: 0
      securityGroups: [sg-cluster, gpufleet-block-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 1
      securityGroups: [sg-cluster, gpufleet-block-efa-dc07]
    tagSpecifications:
    - {resourceType: instance, tags: {account: '[secret]', team: '[secret]'}}
    - {resourceType: volume, tags: {account: '[secret]', team: '[secret]'}}
    tags: {account: '[secret]', team: '[secret]'}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
  dependsOn: ['Cluster::gpufleet', 'SecurityGroup::gpufleet-block-efa']
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-close:
  inputs:
    blockDeviceMappings: [{deviceName: '[secret]', ebs: {deleteOnTermination: 'true', encrypted: 'true', iops: '[secret]', volumeSize: 200, volumeType: gp3}}]
    keyName: '[secret]'
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    networkInterfaces:
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: interface
      networkCardIndex: 0
      securityGroups: [sg-cluster, '[secret]', gpufleet-close-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 1
      interfaceType: efa-only
      networkCardIndex: 0
      securityGroups: [sg-cluster, '[secret]', gpufleet-close-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 1
      securityGroups: [sg-cluster, '[secret]', gpufleet-close-efa-dc07]
    placement: {groupName: gpufleet-close}
    tagSpecifications:
    - {resourceType: instance, tags: {account: '[secret]', team: '[secret]'}}
    - {resourceType: volume, tags: {account: '[secret]', team: '[secret]'}}
    tags: {account: '[secret]', team: '[secret]'}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
  dependsOn: ['Cluster::gpufleet', 'PlacementGroup::gpufleet-close', 'SecurityGroup::gpufleet-close-efa']
EksGpuPool$aws:ec2/placementGroup:PlacementGroup::gpufleet-close: {inputs: {strategy: cluster, tags: {account: '[secret]', team: '[secret]'}}}
EksGpuPool$aws:ec2/securityGroup:SecurityGroup::gpufleet-block-efa:
  inputs: {description: EFA traffic between the nodes of one pool, tags: {account: '[secret]', team: '[secret]'}, vpcId: vpc-existing}
EksGpuPool$aws:ec2/securityGroup:SecurityGroup::gpufleet-close-efa:
  inputs: {description: EFA traffic between the nodes of one pool, tags: {account: '[secret]', team: '[secret]'}, vpcId: vpc-existing}
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-arm:
  inputs:
    amiType: AL2023_ARM_64_NVIDIA
    capacityType: ON_DEMAND
    clusterName: eks-wide
    instanceTypes: [g5g.xlarge]
    labels: {gpufleet/pool: arm, k8s.amazonaws.com/accelerator: t4g}
    launchTemplate: {id: gpufleet-arm-df84, version: '1'}
    nodeGroupName: arm
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 1, maxSize: 1, minSize: 1}
    subnetIds: [subnet-a, subnet-b]
    tags: {account: '[secret]', team: '[secret]'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
  options:
    ignoreChanges: [subnetIds]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system',
    'Role::gpufleet-nodes', 'LaunchTemplate::gpufleet-arm']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-block:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: CAPACITY_BLOCK
    clusterName: eks-wide
    labels: {gpufleet/pool: block, k8s.amazonaws.com/accelerator: h100}
    launchTemplate: {id: gpufleet-block-df84, version: '1'}
    nodeGroupName: block
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 0, maxSize: 1, minSize: 0}
    subnetIds: [subnet-a]
    tags: {account: '[secret]', team: '[secret]'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: MINIMAL}
  options: {protect: true, replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds], deleteBeforeReplace: true}
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system',
    'Role::gpufleet-nodes', 'LaunchTemplate::gpufleet-block', 'SecurityGroupEgressRule::gpufleet-block-efa', 'SecurityGroupIngressRule::gpufleet-block-efa']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-close:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: ON_DEMAND
    clusterName: eks-wide
    forceUpdateVersion: '[secret]'
    instanceTypes: [g6e.24xlarge]
    labels: {gpufleet/pool: close, k8s.amazonaws.com/accelerator: l40s}
    launchTemplate: {id: gpufleet-close-df84, version: '1'}
    nodeGroupName: close
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 0, maxSize: 4, minSize: 0}
    subnetIds: [subnet-a]
    tags:
      account: '[secret]'
      k8s.io/cluster-autoscaler/node-template/resources/hugepages-2Mi: 10256Mi
      k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: '4'
      k8s.io/cluster-autoscaler/node-template/resources/vpc.amazonaws.com/efa: '2'
      team: '[secret]'
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
  options:
    ignoreChanges: [scalingConfig.desiredSize]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system',
    'Role::gpufleet-nodes', 'LaunchTemplate::gpufleet-close', 'SecurityGroupEgressRule::gpufleet-close-efa', 'SecurityGroupIngressRule::gpufleet-close-efa']
EksGpuPool$aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule::gpufleet-block-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-block-efa-dc07, securityGroupId: gpufleet-block-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-block-efa']
EksGpuPool$aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule::gpufleet-close-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-close-efa-dc07, securityGroupId: gpufleet-close-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-close-efa']
EksGpuPool$aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule::gpufleet-block-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-block-efa-dc07, securityGroupId: gpufleet-block-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-block-efa']
EksGpuPool$aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule::gpufleet-close-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-close-efa-dc07, securityGroupId: gpufleet-close-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-close-efa']
EksGpuPool::gpufleet-arm: {dependsOn: ['Cluster::gpufleet']}
EksGpuPool::gpufleet-block: {dependsOn: ['Cluster::gpufleet']}
EksGpuPool::gpufleet-close: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']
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
      cdi: {nriPluginEnabled: '[secret]'}
      clusterPolicy: {deployCR: '[secret]'}
      daemonsets: {tolerations: '[secret]'}
      dcgmExporter: {serviceMonitor: {enabled: '[secret]'}}
      devicePlugin: {enabled: '[secret]', env: '[secret]'}
      driver: {enabled: '[secret]'}
      gpuCluster: {deployCR: '[secret]'}
      migManager: {env: '[secret]'}
      nfd: {enabled: '[secret]'}
      node-feature-discovery:
        master: {enable: '[secret]'}
        worker:
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: '[secret]'}}}
          config: {sources: {pci: {deviceClassWhitelist: '[secret]'}}}
          enable: '[secret]'
          tolerations: '[secret]'
      operator: {env: '[secret]', runtimeClass: '[secret]'}
      toolkit: {enabled: '[secret]'}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-arm',
    'LaunchTemplate::gpufleet-block', 'LaunchTemplate::gpufleet-close', 'PlacementGroup::gpufleet-close', 'SecurityGroup::gpufleet-block-efa', 'SecurityGroup::gpufleet-close-efa', 'NodeGroup::gpufleet-arm',
    'NodeGroup::gpufleet-block', 'NodeGroup::gpufleet-close', 'SecurityGroupEgressRule::gpufleet-block-efa', 'SecurityGroupEgressRule::gpufleet-close-efa', 'SecurityGroupIngressRule::gpufleet-block-efa',
    'SecurityGroupIngressRule::gpufleet-close-efa', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator:
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: eks-wide}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.block:
  inputs:
    apiVersion: v1
    data: {guards: block}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-block, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'NodeGroup::gpufleet-block']
GpuSoftware$kubernetes:helm.sh/v3:Release::gpufleet-aws-efa-k8s-device-plugin:
  inputs:
    chart: aws-efa-k8s-device-plugin
    compat: 'true'
    disableOpenapiValidation: true
    name: aws-efa-k8s-device-plugin
    namespace: kube-system
    repositoryOpts: {repo: 'https://aws.github.io/eks-charts'}
    timeout: 1200
    values:
      supportedInstanceLabels: {keys: [gpufleet/pool], values: [block, close]}
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    version: v0.5.30
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-arm',
    'LaunchTemplate::gpufleet-block', 'LaunchTemplate::gpufleet-close', 'PlacementGroup::gpufleet-close', 'SecurityGroup::gpufleet-block-efa', 'SecurityGroup::gpufleet-close-efa', 'NodeGroup::gpufleet-arm',
    'NodeGroup::gpufleet-block', 'NodeGroup::gpufleet-close', 'SecurityGroupEgressRule::gpufleet-block-efa', 'SecurityGroupEgressRule::gpufleet-close-efa', 'SecurityGroupIngressRule::gpufleet-block-efa',
    'SecurityGroupIngressRule::gpufleet-close-efa']
GpuSoftware::gpufleet:
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: eks-wide, kubeconfig: '[secret]'}
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-97e418a415', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system',
    'LaunchTemplate::gpufleet-arm', 'LaunchTemplate::gpufleet-block', 'LaunchTemplate::gpufleet-close', 'PlacementGroup::gpufleet-close', 'SecurityGroup::gpufleet-block-efa', 'SecurityGroup::gpufleet-close-efa',
    'NodeGroup::gpufleet-arm', 'NodeGroup::gpufleet-block', 'NodeGroup::gpufleet-close', 'SecurityGroupEgressRule::gpufleet-block-efa', 'SecurityGroupEgressRule::gpufleet-close-efa',
    'SecurityGroupIngressRule::gpufleet-block-efa', 'SecurityGroupIngressRule::gpufleet-close-efa']
outputs:
  clusterName: eks-wide
  createdPools: [arm, block, close]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    arm:
      nodeSelector: {gpufleet/pool: arm}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    block:
      nodeSelector: {gpufleet/pool: block}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    close:
      nodeSelector: {gpufleet/pool: close}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
