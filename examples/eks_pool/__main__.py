import json

import pulumi
import pulumi_aws as aws

from gpufleet.components.eks import EksGpuPool, EksGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs

ZONES = ["us-east-2a", "us-east-2b"]

# Your own network: private subnets that reach the internet through NAT.
vpc = aws.ec2.Vpc("mine", cidr_block="10.0.0.0/16", enable_dns_hostnames=True)


def subnet_in(name: str, zone: str, cidr: str, table: aws.ec2.RouteTable) -> aws.ec2.Subnet:
    made = aws.ec2.Subnet(name, vpc_id=vpc.id, availability_zone=zone, cidr_block=cidr)
    prerequisites.append(
        aws.ec2.RouteTableAssociation(name, subnet_id=made.id, route_table_id=table.id)
    )
    return made


prerequisites: list[pulumi.Resource] = []
gateway = aws.ec2.InternetGateway("mine", vpc_id=vpc.id)
outside = aws.ec2.RouteTable(
    "public", vpc_id=vpc.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": gateway.id}]
)
public = subnet_in("public", ZONES[0], "10.0.255.0/24", outside)
nat = aws.ec2.NatGateway("mine", subnet_id=public.id, allocation_id=aws.ec2.Eip("nat").id)
inside = aws.ec2.RouteTable(
    "private", vpc_id=vpc.id, routes=[{"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id}]
)
subnets = [subnet_in(zone, zone, f"10.0.{32 * i}.0/19", inside) for i, zone in enumerate(ZONES)]


def role_for(service: str, *policies: str) -> aws.iam.Role:
    trust = {
        "Effect": "Allow",
        "Action": "sts:AssumeRole",
        "Principal": {"Service": f"{service}.amazonaws.com"},
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [trust]})
    role = aws.iam.Role(service, assume_role_policy=policy)
    for name in policies:
        arn = f"arn:aws:iam::aws:policy/{name}"
        prerequisites.append(aws.iam.RolePolicyAttachment(name, role=role.name, policy_arn=arn))
    return role


# Your own cluster. Its CPU nodes run the controllers.
cluster_role = role_for("eks", "AmazonEKSClusterPolicy")
node_role = role_for(
    "ec2", "AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryPullOnly"
)
cluster = aws.eks.Cluster(
    "mine",
    role_arn=cluster_role.arn,
    vpc_config={"subnet_ids": [subnet.id for subnet in subnets]},
    opts=pulumi.ResourceOptions(depends_on=prerequisites),
)
cpu_nodes = aws.eks.NodeGroup(
    "cpu",
    cluster_name=cluster.name,
    node_role_arn=node_role.arn,
    subnet_ids=[subnet.id for subnet in subnets],
    scaling_config={"min_size": 2, "max_size": 2, "desired_size": 2},
)
reservation = aws.ec2.CapacityReservation(
    "train",
    instance_type="p5.48xlarge",
    instance_platform="Linux/UNIX",
    instance_match_criteria="targeted",
    availability_zone=ZONES[0],
    instance_count=2,
)

train = EksGpuPool(
    "train",
    EksGpuPoolArgs(
        cluster=cluster.name,
        machine="p5.48xlarge",
        nodes=2,
        fabric="auto",
        zones=[ZONES[0]],
        subnets=[subnets[0].id],
        capacity={"type": "reservation", "id": reservation.id},
        node_identity=node_role.arn,
    ),
)
software = GpuSoftware(
    "gpus", GpuSoftwareArgs(pools=[train]), pulumi.ResourceOptions(depends_on=[cpu_nodes])
)

pulumi.export("nodeSelector", train.node_selector)
pulumi.export("fleet", software.record)
