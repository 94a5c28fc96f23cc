EksAutoscalerIdentity$aws:eks/podIdentityAssociation:PodIdentityAssociation::gpufleet-autoscaler:
  inputs:
    clusterName: ml
    namespace: kube-system
    roleArn: arn:aws:sandbox::123456789012:gpufleet-autoscaler-32f6
    serviceAccount: cluster-autoscaler
    tags: {cost-centre: research}
  dependsOn: ['Role::gpufleet-autoscaler', 'Cluster::gpufleet']
EksAutoscalerIdentity$aws:iam/role:Role::gpufleet-autoscaler:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {cost-centre: research}
EksAutoscalerIdentity$aws:iam/rolePolicy:RolePolicy::gpufleet-autoscaler:
  inputs:
    policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["autoscaling:DescribeAutoScalingGroups", "autoscaling:DescribeAutoScalingInstances", "autoscaling:DescribeLaunchConfigurations",
      "autoscaling:DescribeScalingActivities", "ec2:DescribeImages", "ec2:DescribeInstanceTypes", "ec2:DescribeLaunchTemplateVersions", "ec2:GetInstanceTypesFromInstanceRequirements",
      "eks:DescribeNodegroup"], "Resource": "*"}, {"Effect": "Allow", "Action": ["autoscaling:SetDesiredCapacity", "autoscaling:TerminateInstanceInAutoScalingGroup"], "Resource": "*",
      "Condition": {"StringEquals": {"aws:ResourceTag/k8s.io/cluster-autoscaler/ml": "owned"}}}]}'
    role: gpufleet-autoscaler-32f6
  dependsOn: ['Role::gpufleet-autoscaler', 'Cluster::gpufleet']
EksAutoscalerIdentity::gpufleet-autoscaler: {dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessEntry:AccessEntry::gpufleet-admin-f612ac1492: {inputs: {clusterName: ml, principalArn: 'arn:aws:iam::123456789012:role/deployer'}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/accessPolicyAssociation:AccessPolicyAssociation::gpufleet-admin-f612ac1492:
  inputs:
    accessScope: {type: cluster}
    clusterName: ml
    policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
    principalArn: arn:aws:iam::123456789012:role/deployer
  dependsOn: ['AccessEntry::gpufleet-admin-f612ac1492', 'Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-coredns:
  inputs: {addonName: coredns, addonVersion: v1.99.0-sandbox, clusterName: ml, tags: {cost-centre: research}}
  dependsOn: ['Cluster::gpufleet', 'NodeGroup::gpufleet-system']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-node-monitoring-agent:
  inputs:
    addonName: eks-node-monitoring-agent
    clusterName: ml
    configurationValues: '{"dcgmAgent": {"tolerations": [{"operator": "Exists"}], "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms":
      [{"matchExpressions": [{"key": "gpufleet/pool", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type",
      "operator": "NotIn", "values": ["auto", "hybrid"]}]}, {"matchExpressions": [{"key": "nvidia.com/gpu.present", "operator": "Exists"}, {"key": "kubernetes.io/arch", "operator": "In",
      "values": ["amd64"]}, {"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": ["auto", "hybrid"]}]}]}}}}}'
    tags: {cost-centre: research}
  options: {ignoreChanges: [configurationValues]}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-eks-pod-identity-agent: {inputs: {addonName: eks-pod-identity-agent, clusterName: ml, tags: {cost-centre: research}}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/addon:Addon::gpufleet-kube-proxy:
  inputs: {addonName: kube-proxy, addonVersion: v1.99.0-sandbox, clusterName: ml, tags: {cost-centre: research}}
  dependsOn: ['Cluster::gpufleet']
EksCluster$aws:eks/addon:Addon::gpufleet-vpc-cni: {inputs: {addonName: vpc-cni, clusterName: ml, tags: {cost-centre: research}}, dependsOn: ['Cluster::gpufleet']}
EksCluster$aws:eks/cluster:Cluster::gpufleet:
  inputs:
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}
    bootstrapSelfManagedAddons: false
    enabledClusterLogTypes: [api, audit, authenticator]
    name: ml
    roleArn: arn:aws:sandbox::123456789012:gpufleet-cluster-32f6
    tags: {cost-centre: research}
    version: '1.35'
    vpcConfig:
      endpointPrivateAccess: true
      endpointPublicAccess: true
      publicAccessCidrs: [0.0.0.0/0]
      subnetIds: [gpufleet-network-private-us-east-2a-3ba2, gpufleet-network-private-us-east-2b-3ba2]
  options: {protect: true, deleteBeforeReplace: true}
  dependsOn: ['Role::gpufleet-cluster', 'RolePolicyAttachment::gpufleet-cluster-AmazonEKSClusterPolicy', 'Subnet::gpufleet-network-private-us-east-2a', 'Subnet::gpufleet-network-private-us-east-2b']
EksCluster$aws:eks/nodeGroup:NodeGroup::gpufleet-system:
  inputs:
    amiType: AL2023_x86_64_STANDARD
    clusterName: ml
    instanceTypes: [m6i.xlarge]
    nodeGroupName: system
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 2, maxSize: 2, minSize: 2}
    subnetIds: [gpufleet-network-private-us-east-2a-3ba2, gpufleet-network-private-us-east-2b-3ba2]
    tags: {cost-centre: research}
    version: '1.35'
  options: {replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds], deleteBeforeReplace: true}
  dependsOn: ['Addon::gpufleet-eks-node-monitoring-agent', 'Addon::gpufleet-eks-pod-identity-agent', 'Addon::gpufleet-kube-proxy', 'Addon::gpufleet-vpc-cni', 'Cluster::gpufleet', 'Role::gpufleet-nodes',
    'RolePolicyAttachment::gpufleet-nodes-AmazonEC2ContainerRegistryPullOnly', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKSWorkerNodePolicy', 'RolePolicyAttachment::gpufleet-nodes-AmazonEKS_CNI_Policy',
    'Route::gpufleet-network-private', 'RouteTableAssociation::gpufleet-network-private-us-east-2a', 'RouteTableAssociation::gpufleet-network-private-us-east-2b', 'Subnet::gpufleet-network-private-us-east-2a',
    'Subnet::gpufleet-network-private-us-east-2b']
EksCluster$aws:iam/role:Role::gpufleet-cluster:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}'
    tags: {cost-centre: research}
EksCluster$aws:iam/role:Role::gpufleet-nodes:
  inputs:
    assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": ["sts:AssumeRole"]}]}'
    tags: {cost-centre: research}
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
EksCluster$EksNetwork$aws:ec2/eip:Eip::gpufleet-network: {inputs: {domain: vpc, tags: {Name: ml, cost-centre: research}}, dependsOn: ['InternetGateway::gpufleet-network']}
EksCluster$EksNetwork$aws:ec2/internetGateway:InternetGateway::gpufleet-network: {inputs: {tags: {Name: ml, cost-centre: research}, vpcId: gpufleet-network-be7e}, dependsOn: ['Vpc::gpufleet-network']}
EksCluster$EksNetwork$aws:ec2/natGateway:NatGateway::gpufleet-network:
  inputs: {allocationId: gpufleet-network-eace, subnetId: gpufleet-network-public-us-east-2a-3ba2, tags: {Name: ml, cost-centre: research}}
  dependsOn: ['Eip::gpufleet-network', 'Route::gpufleet-network-public', 'RouteTableAssociation::gpufleet-network-public-us-east-2a', 'Subnet::gpufleet-network-public-us-east-2a']
EksCluster$EksNetwork$aws:ec2/route:Route::gpufleet-network-private:
  inputs: {destinationCidrBlock: 0.0.0.0/0, natGatewayId: gpufleet-network-6e1f, routeTableId: gpufleet-network-private-580a}
  dependsOn: ['NatGateway::gpufleet-network', 'RouteTable::gpufleet-network-private']
EksCluster$EksNetwork$aws:ec2/route:Route::gpufleet-network-public:
  inputs: {destinationCidrBlock: 0.0.0.0/0, gatewayId: gpufleet-network-9dd8, routeTableId: gpufleet-network-public-580a}
  dependsOn: ['InternetGateway::gpufleet-network', 'RouteTable::gpufleet-network-public']
EksCluster$EksNetwork$aws:ec2/routeTable:RouteTable::gpufleet-network-private: {inputs: {tags: {Name: ml, cost-centre: research}, vpcId: gpufleet-network-be7e}, dependsOn: ['Vpc::gpufleet-network']}
EksCluster$EksNetwork$aws:ec2/routeTable:RouteTable::gpufleet-network-public: {inputs: {tags: {Name: ml, cost-centre: research}, vpcId: gpufleet-network-be7e}, dependsOn: ['Vpc::gpufleet-network']}
EksCluster$EksNetwork$aws:ec2/routeTableAssociation:RouteTableAssociation::gpufleet-network-private-us-east-2a:
  inputs: {routeTableId: gpufleet-network-private-580a, subnetId: gpufleet-network-private-us-east-2a-3ba2}
  dependsOn: ['RouteTable::gpufleet-network-private', 'Subnet::gpufleet-network-private-us-east-2a']
EksCluster$EksNetwork$aws:ec2/routeTableAssociation:RouteTableAssociation::gpufleet-network-private-us-east-2b:
  inputs: {routeTableId: gpufleet-network-private-580a, subnetId: gpufleet-network-private-us-east-2b-3ba2}
  dependsOn: ['RouteTable::gpufleet-network-private', 'Subnet::gpufleet-network-private-us-east-2b']
EksCluster$EksNetwork$aws:ec2/routeTableAssociation:RouteTableAssociation::gpufleet-network-private-us-east-2c:
  inputs: {routeTableId: gpufleet-network-private-580a, subnetId: gpufleet-network-private-us-east-2c-3ba2}
  dependsOn: ['RouteTable::gpufleet-network-private', 'Subnet::gpufleet-network-private-us-east-2c']
EksCluster$EksNetwork$aws:ec2/routeTableAssociation:RouteTableAssociation::gpufleet-network-public-us-east-2a:
  inputs: {routeTableId: gpufleet-network-public-580a, subnetId: gpufleet-network-public-us-east-2a-3ba2}
  dependsOn: ['RouteTable::gpufleet-network-public', 'Subnet::gpufleet-network-public-us-east-2a']
EksCluster$EksNetwork$aws:ec2/routeTableAssociation:RouteTableAssociation::gpufleet-network-public-us-east-2b:
  inputs: {routeTableId: gpufleet-network-public-580a, subnetId: gpufleet-network-public-us-east-2b-3ba2}
  dependsOn: ['RouteTable::gpufleet-network-public', 'Subnet::gpufleet-network-public-us-east-2b']
EksCluster$EksNetwork$aws:ec2/subnet:Subnet::gpufleet-network-private-us-east-2a:
  inputs:
    availabilityZone: us-east-2a
    cidrBlock: 10.0.0.0/19
    tags: {Name: ml, cost-centre: research, kubernetes.io/role/internal-elb: '1'}
    vpcId: gpufleet-network-be7e
  dependsOn: ['Vpc::gpufleet-network']
EksCluster$EksNetwork$aws:ec2/subnet:Subnet::gpufleet-network-private-us-east-2b:
  inputs:
    availabilityZone: us-east-2b
    cidrBlock: 10.0.32.0/19
    tags: {Name: ml, cost-centre: research, kubernetes.io/role/internal-elb: '1'}
    vpcId: gpufleet-network-be7e
  dependsOn: ['Vpc::gpufleet-network']
EksCluster$EksNetwork$aws:ec2/subnet:Subnet::gpufleet-network-private-us-east-2c:
  inputs:
    availabilityZone: us-east-2c
    cidrBlock: 10.0.64.0/19
    tags: {Name: ml, cost-centre: research, kubernetes.io/role/internal-elb: '1'}
    vpcId: gpufleet-network-be7e
  dependsOn: ['Vpc::gpufleet-network']
EksCluster$EksNetwork$aws:ec2/subnet:Subnet::gpufleet-network-public-us-east-2a:
  inputs:
    availabilityZone: us-east-2a
    cidrBlock: 10.0.224.0/24
    tags: {Name: ml, cost-centre: research, kubernetes.io/role/elb: '1'}
    vpcId: gpufleet-network-be7e
  dependsOn: ['Vpc::gpufleet-network']
EksCluster$EksNetwork$aws:ec2/subnet:Subnet::gpufleet-network-public-us-east-2b:
  inputs:
    availabilityZone: us-east-2b
    cidrBlock: 10.0.225.0/24
    tags: {Name: ml, cost-centre: research, kubernetes.io/role/elb: '1'}
    vpcId: gpufleet-network-be7e
  dependsOn: ['Vpc::gpufleet-network']
EksCluster$EksNetwork$aws:ec2/vpc:Vpc::gpufleet-network:
  inputs: {cidrBlock: 10.0.0.0/16, enableDnsHostnames: true, enableDnsSupport: true, tags: {Name: ml, cost-centre: research}}
  options: {protect: true}
EksCluster$EksNetwork::gpufleet-network: {}
EksCluster::gpufleet: {}
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-infer:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    tagSpecifications: [{resourceType: instance, tags: {cost-centre: research}}, {resourceType: volume, tags: {cost-centre: research}}]
    tags: {cost-centre: research}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
    vpcSecurityGroupIds: [sg-cluster]
  dependsOn: ['Cluster::gpufleet']
EksGpuPool$aws:ec2/launchTemplate:LaunchTemplate::gpufleet-train:
  inputs:
    blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {deleteOnTermination: 'true', encrypted: 'true', volumeSize: 200, volumeType: gp3}}]
    capacityReservationSpecification: {capacityReservationTarget: {capacityReservationId: cr-0123456789abcdef0}}
    metadataOptions: {httpPutResponseHopLimit: 1, httpTokens: required}
    networkInterfaces:
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: interface
      networkCardIndex: 0
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 1
      interfaceType: efa-only
      networkCardIndex: 0
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 1
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 2
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 3
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 4
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 5
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 6
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 7
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 8
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 9
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 10
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 11
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 12
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 13
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 14
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 15
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 16
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 17
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 18
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 19
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 20
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 21
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 22
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 23
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 24
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 25
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 26
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 27
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 28
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 29
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 30
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    - deleteOnTermination: 'true'
      deviceIndex: 0
      interfaceType: efa-only
      networkCardIndex: 31
      securityGroups: [sg-cluster, gpufleet-train-efa-dc07]
    tagSpecifications: [{resourceType: instance, tags: {cost-centre: research}}, {resourceType: volume, tags: {cost-centre: research}}]
    tags: {cost-centre: research}
    updateDefaultVersion: true
    userData: TUlNRS1WZXJzaW9uOiAxLjAKQ29udGVudC1UeXBlOiBtdWx0aXBhcnQvbWl4ZWQ7IGJvdW5kYXJ5PSJncHVmbGVldCIKCi0tZ3B1ZmxlZXQKQ29udGVudC1UeXBlOiBhcHBsaWNhdGlvbi9ub2RlLmVrcy5hd3MKCmFwaVZlcnNpb246IG5vZGUuZWtzLmF3cy92MWFscGhhMQpraW5kOiBOb2RlQ29uZmlnCnNwZWM6CiAgaW5zdGFuY2U6CiAgICBsb2NhbFN0b3JhZ2U6CiAgICAgIHN0cmF0ZWd5OiBSQUlEMAoKLS1ncHVmbGVldC0tCg==
  dependsOn: ['Cluster::gpufleet', 'SecurityGroup::gpufleet-train-efa']
EksGpuPool$aws:ec2/securityGroup:SecurityGroup::gpufleet-train-efa:
  inputs: {description: EFA traffic between the nodes of one pool, tags: {cost-centre: research}, vpcId: gpufleet-network-be7e}
  dependsOn: ['Vpc::gpufleet-network']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-infer:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: SPOT
    clusterName: ml
    instanceTypes: [g6.xlarge]
    labels: {gpufleet/pool: infer, k8s.amazonaws.com/accelerator: l4, nvidia.com/device-plugin.config: infer}
    launchTemplate: {id: gpufleet-infer-df84, version: '1'}
    nodeGroupName: infer
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 0, maxSize: 10, minSize: 0}
    subnetIds: [gpufleet-network-private-us-east-2a-3ba2, gpufleet-network-private-us-east-2b-3ba2]
    tags: {cost-centre: research, k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: '4'}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}, {effect: NO_SCHEDULE, key: workload, value: inference}]
    updateConfig: {maxUnavailable: 1, updateStrategy: DEFAULT}
    version: '1.35'
  options:
    ignoreChanges: [scalingConfig.desiredSize]
    replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds]
    deleteBeforeReplace: true
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'Role::gpufleet-nodes', 'Subnet::gpufleet-network-private-us-east-2a',
    'Subnet::gpufleet-network-private-us-east-2b', 'LaunchTemplate::gpufleet-infer']
EksGpuPool$aws:eks/nodeGroup:NodeGroup::gpufleet-train:
  inputs:
    amiType: AL2023_x86_64_NVIDIA
    capacityType: ON_DEMAND
    clusterName: ml
    instanceTypes: [p5.48xlarge]
    labels: {gpufleet/pool: train, k8s.amazonaws.com/accelerator: h100}
    launchTemplate: {id: gpufleet-train-df84, version: '1'}
    nodeGroupName: train
    nodeRepairConfig: {enabled: true}
    nodeRoleArn: arn:aws:sandbox::123456789012:gpufleet-nodes-32f6
    scalingConfig: {desiredSize: 2, maxSize: 2, minSize: 2}
    subnetIds: [gpufleet-network-private-us-east-2c-3ba2]
    tags: {cost-centre: research}
    taints: [{effect: NO_SCHEDULE, key: nvidia.com/gpu, value: present}]
    updateConfig: {maxUnavailable: 1, updateStrategy: MINIMAL}
    version: '1.35'
  options: {protect: true, replaceOnChanges: [amiType, capacityType, instanceTypes, nodeRoleArn, subnetIds], deleteBeforeReplace: true}
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'Role::gpufleet-nodes', 'Route::gpufleet-network-private',
    'RouteTableAssociation::gpufleet-network-private-us-east-2c', 'Subnet::gpufleet-network-private-us-east-2c', 'LaunchTemplate::gpufleet-train', 'SecurityGroupEgressRule::gpufleet-train-efa',
    'SecurityGroupIngressRule::gpufleet-train-efa']
EksGpuPool$aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule::gpufleet-train-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-train-efa-dc07, securityGroupId: gpufleet-train-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-train-efa']
EksGpuPool$aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule::gpufleet-train-efa:
  inputs: {ipProtocol: '-1', referencedSecurityGroupId: gpufleet-train-efa-dc07, securityGroupId: gpufleet-train-efa-dc07}
  dependsOn: ['SecurityGroup::gpufleet-train-efa']
EksGpuPool::gpufleet-infer: {dependsOn: ['Cluster::gpufleet']}
EksGpuPool::gpufleet-train: {dependsOn: ['Cluster::gpufleet']}
GpuSoftware$GpuOperator$kubernetes:core/v1:ConfigMap::gpufleet-operator-device-plugin:
  inputs:
    apiVersion: v1
    data:
      infer: "version: v1\nsharing:\n  mps:\n    renameByDefault: false\n    failRequestsGreaterThanOne: true\n    resources:\n    - name: nvidia.com/gpu\n      replicas: 4\n"
    kind: ConfigMap
    metadata: {name: gpufleet-device-plugin-ad88323714, namespace: gpu-operator}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator$kubernetes:core/v1:Namespace::gpufleet-operator-namespace:
  inputs: {apiVersion: v1, kind: Namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}, name: gpu-operator}}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']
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
      daemonsets:
        tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}, {effect: NoSchedule, key: workload, operator: Exists}]
      dcgmExporter: {serviceMonitor: {enabled: false}}
      devicePlugin: {config: {default: '', name: gpufleet-device-plugin-ad88323714}, enabled: true, env: [{name: MOFED_ENABLED, value: 'false'}]}
      driver: {enabled: false}
      gfd: {enabled: true}
      gpuCluster: {deployCR: false}
      mig: {strategy: single}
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
      operator: {runtimeClass: nvidia}
      toolkit: {enabled: false}
    version: v26.7.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-infer', 'LaunchTemplate::gpufleet-train', 'SecurityGroup::gpufleet-train-efa', 'NodeGroup::gpufleet-infer', 'NodeGroup::gpufleet-train',
    'SecurityGroupEgressRule::gpufleet-train-efa', 'SecurityGroupIngressRule::gpufleet-train-efa', 'ConfigMap::gpufleet-operator-device-plugin', 'Namespace::gpufleet-operator-namespace']
GpuSoftware$GpuOperator::gpufleet-operator: {dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']}
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-cluster:
  inputs:
    apiVersion: v1
    data: {guards: ml}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-cluster, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'Cluster::gpufleet', 'NodeGroup::gpufleet-system']
GpuSoftware$kubernetes:core/v1:ConfigMap::gpufleet-protects-pools.train:
  inputs:
    apiVersion: v1
    data: {guards: train}
    immutable: true
    kind: ConfigMap
    metadata: {name: gpufleet-pool-train, namespace: kube-system}
  options: {protect: true}
  provider: gpufleet
  dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system', 'NodeGroup::gpufleet-train']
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
      supportedInstanceLabels: {keys: [gpufleet/pool], values: [train]}
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
    version: v0.5.30
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-infer', 'LaunchTemplate::gpufleet-train', 'SecurityGroup::gpufleet-train-efa', 'NodeGroup::gpufleet-infer', 'NodeGroup::gpufleet-train',
    'SecurityGroupEgressRule::gpufleet-train-efa', 'SecurityGroupIngressRule::gpufleet-train-efa']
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
      autoDiscovery: {clusterName: ml}
      awsRegion: us-east-2
      cloudProvider: aws
      image: {tag: v1.35.2}
      rbac: {serviceAccount: {name: cluster-autoscaler}}
    version: 9.59.0
  options: {deleteBeforeReplace: true}
  provider: gpufleet
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-infer', 'LaunchTemplate::gpufleet-train', 'SecurityGroup::gpufleet-train-efa', 'NodeGroup::gpufleet-infer',
    'NodeGroup::gpufleet-train', 'SecurityGroupEgressRule::gpufleet-train-efa', 'SecurityGroupIngressRule::gpufleet-train-efa']
GpuSoftware::gpufleet: {dependsOn: ['AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns', 'NodeGroup::gpufleet-system']}
pulumi:providers:kubernetes::gpufleet:
  inputs: {clusterIdentifier: ml, kubeconfig: '[secret]'}
  dependsOn: ['PodIdentityAssociation::gpufleet-autoscaler', 'Role::gpufleet-autoscaler', 'RolePolicy::gpufleet-autoscaler', 'AccessPolicyAssociation::gpufleet-admin-f612ac1492', 'Addon::gpufleet-coredns',
    'Cluster::gpufleet', 'NodeGroup::gpufleet-system', 'LaunchTemplate::gpufleet-infer', 'LaunchTemplate::gpufleet-train', 'SecurityGroup::gpufleet-train-efa', 'NodeGroup::gpufleet-infer',
    'NodeGroup::gpufleet-train', 'SecurityGroupEgressRule::gpufleet-train-efa', 'SecurityGroupIngressRule::gpufleet-train-efa']
outputs:
  clusterName: ml
  createdPools: [infer, train]
  fleet: '[secret]'
  groups: {}
  kubeconfig: '[secret]'
  pools:
    infer:
      nodeSelector: {gpufleet/pool: infer}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}, {effect: NoSchedule, key: workload, operator: Exists}]
    train:
      nodeSelector: {gpufleet/pool: train}
      resourceName: nvidia.com/gpu
      tolerations: [{effect: NoSchedule, key: nvidia.com/gpu, operator: Exists}]
