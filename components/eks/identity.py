"""IAM roles."""

import json
from collections.abc import Mapping

import pulumi
from pulumi_aws import eks, iam

from gpufleet.addons.autoscaler import CHART as AUTOSCALER
from gpufleet.components.common import Cluster, Component, filled_in
from gpufleet.merging import Json
from gpufleet.plan.model import Plan

AUTOSCALER_READS = (
    "autoscaling:DescribeAutoScalingGroups",
    "autoscaling:DescribeAutoScalingInstances",
    "autoscaling:DescribeLaunchConfigurations",
    "autoscaling:DescribeScalingActivities",
    "ec2:DescribeImages",
    "ec2:DescribeInstanceTypes",
    "ec2:DescribeLaunchTemplateVersions",
    "ec2:GetInstanceTypesFromInstanceRequirements",
    "eks:DescribeNodegroup",
)
AUTOSCALER_WRITES = (
    "autoscaling:SetDesiredCapacity",
    "autoscaling:TerminateInstanceInAutoScalingGroup",
)


def arn_prefix(plan: Plan) -> str:
    partitions = {"cn-": "aws-cn", "us-gov-": "aws-us-gov"}
    return "arn:" + next((p for r, p in partitions.items() if plan.region.startswith(r)), "aws")


def tags_of(plan: Plan, more: Mapping[str, str] | None = None) -> pulumi.Input[Json]:
    tags: pulumi.Input[Json] = filled_in({**plan.tags, **(more or {})})
    return tags


def _policy(*statements: Json) -> str:
    allowed = [{"Effect": "Allow", **statement} for statement in statements]
    return json.dumps({"Version": "2012-10-17", "Statement": allowed})


def service_role(
    owner: Component,
    name: str,
    plan: Plan,
    service: str,
    managed_policies: tuple[str, ...] = (),
    protect: bool = False,
) -> tuple[iam.Role, list[pulumi.Resource]]:
    """Declares a role for one AWS service. Also returns the attachments that its users wait for."""
    actions = ["sts:AssumeRole"] if service == "ec2" else ["sts:AssumeRole", "sts:TagSession"]
    trust = {"Principal": {"Service": f"{service}.amazonaws.com"}, "Action": actions}
    opts = owner.child(protect=protect or None)
    role = iam.Role(name, assume_role_policy=_policy(trust), tags=tags_of(plan), opts=opts)
    return role, [
        iam.RolePolicyAttachment(
            f"{name}-{policy}",
            role=role.name,
            policy_arn=f"{arn_prefix(plan)}:iam::aws:policy/{policy}",
            opts=owner.child(),
        )
        for policy in managed_policies
    ]


class EksAutoscalerIdentity(Component):
    """Lets cluster-autoscaler resize this cluster's node groups, through EKS Pod Identity."""

    def __init__(
        self, name: str, cluster: Cluster, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        super().__init__("EksAutoscalerIdentity", name, opts, {"cluster": cluster.name})

        def permissions(cluster_name: str) -> str:
            # EKS puts this tag on the Auto Scaling group of each of its node groups.
            ours = {f"aws:ResourceTag/k8s.io/cluster-autoscaler/{cluster_name}": "owned"}
            return _policy(
                {"Action": AUTOSCALER_READS, "Resource": "*"},
                {"Action": AUTOSCALER_WRITES, "Resource": "*", "Condition": {"StringEquals": ours}},
            )

        role, _ = service_role(self, name, cluster.plan, "pods.eks")
        iam.RolePolicy(
            name, role=role.id, policy=cluster.name.apply(permissions), opts=self.child()
        )
        eks.PodIdentityAssociation(
            name,
            cluster_name=cluster.name,
            namespace="kube-system",
            service_account=AUTOSCALER.name,
            role_arn=role.arn,
            tags=tags_of(cluster.plan),
            opts=self.child(),
        )
        self.register_outputs({"roleArn": role.arn})
