"""A GPU pool on EKS: a managed node group and its launch template."""

from functools import cache
from typing import Any, overload

import pulumi
import pulumi_aws as aws
from pulumi_aws import ec2, eks

from gpufleet.components.common import Pool, Steps, send
from gpufleet.plan.model import PoolPlan

from .args import EksGpuPoolArgs
from .cluster import EksCluster
from .identity import tags_of


class EksGpuPool(Pool):
    """A managed node group of GPU machines, with its launch template."""

    kind, cluster_type = "EksGpuPool", EksCluster

    node_group: eks.NodeGroup
    """The pool's resource."""
    launch_template: ec2.LaunchTemplate
    """What its nodes are started from."""
    cluster: EksCluster

    @overload
    def __init__(
        self, name: str, args: EksGpuPoolArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        pool: PoolPlan,
        cluster: EksCluster,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(EksGpuPoolArgs, name, given, named)

    def _declare(self, after: Steps) -> pulumi.CustomResource:
        name, pool, cluster = self.prefix, self.plan, self.cluster
        self._ready = [*cluster.ready_for(pool), *after]
        resources = self.made_from.platform.pool_resources(pool, self.made_from)
        if_needed = {
            "placementGroup": self._placement_group,
            "efaSecurityGroup": cache(self._efa_group),
        }
        self.launch_template = send(
            ec2.LaunchTemplate,
            ec2.LaunchTemplateArgs,
            name,
            resources["launchTemplate"],
            cluster.late | if_needed,
            self.child(),
        )
        own = {
            "poolSubnets": cluster.subnets[pool.name],
            "templateId": self.launch_template.id,
            # A number, as $Latest would differ in every preview.
            "templateVersion": self.launch_template.latest_version.apply(str),
        }
        self.node_group = send(
            eks.NodeGroup,
            eks.NodeGroupArgs,
            name,
            resources["nodePool"],
            cluster.late | own,
            self.child(self._ready, delete_before_replace=True),
        )
        return self.node_group

    def _placement_group(self) -> pulumi.Output[str]:
        tags = tags_of(self.made_from)
        return ec2.PlacementGroup(
            self.prefix, strategy="cluster", tags=tags, opts=self.child()
        ).name

    def _efa_group(self) -> pulumi.Output[str]:
        name = f"{self.prefix}-efa"
        group = ec2.SecurityGroup(
            name,
            vpc_id=self.cluster.vpc_id,
            description="EFA traffic between the nodes of one pool",
            tags=tags_of(self.made_from),
            opts=self.child(),
        )
        # EFA is not IP, so egress to 0.0.0.0/0 does not cover it.
        self._ready += [
            rule(
                name,
                security_group_id=group.id,
                referenced_security_group_id=group.id,
                ip_protocol="-1",
                opts=self.child(),
            )
            for rule in (aws.vpc.SecurityGroupIngressRule, aws.vpc.SecurityGroupEgressRule)
        ]
        return group.id
