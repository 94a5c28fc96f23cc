"""A VPC for a new EKS cluster."""

from typing import Any

import pulumi
import pulumi_aws as aws
from pulumi_aws import ec2

from gpufleet.clouds.eks.account import AccountZones
from gpufleet.clouds.eks.limits import ZONES_WITHOUT_EKS
from gpufleet.components.common import Component, check
from gpufleet.plan.model import Plan

from .identity import tags_of


class EksNetwork(Component):
    """Two zones for the cluster, and one more private subnet for each other zone of a pool.

    A zone's ranges follow from its letter, so a new zone moves no subnet.
    """

    vpc_id: pulumi.Output[str]
    base_zones: list[str]
    subnets: dict[str, pulumi.Output[str]]
    # By zone: what must exist before a node there can reach the internet.
    egress: dict[str, list[pulumi.Resource]]

    def __init__(self, name: str, plan: Plan, opts: pulumi.ResourceOptions | None = None) -> None:
        super().__init__("EksNetwork", name, opts, {"region": plan.region})
        self._plan, self._tags = plan, tags_of(plan, {"Name": plan.cluster_name})
        zones = aws.get_availability_zones(
            filters=[{"name": "opt-in-status", "values": ["opt-in-not-required"]}],
            opts=pulumi.InvokeOptions(parent=self),
        )
        self._zones = AccountZones(zones.names)
        check(plan, self._zones)
        pairs = zip(zones.names, zones.zone_ids, strict=True)
        self.base_zones = sorted(zone for zone, id_ in pairs if id_ not in ZONES_WITHOUT_EKS)[:2]

        self.vpc_id = ec2.Vpc(
            name,
            cidr_block="10.0.0.0/16",
            enable_dns_support=True,
            enable_dns_hostnames=True,
            tags=self._tags,
            opts=self.child(protect=plan.protects_cluster),
        ).id
        nat = self._nat_gateway()
        self._table, self._route = self._route_table("private", nat_gateway_id=nat.id)
        self.subnets, self.egress = {}, {}
        self.add_zones(plan)
        self.register_outputs({"vpcId": self.vpc_id})

    def add_zones(self, plan: Plan) -> None:
        """Declares the private subnets that the plan's pools need, unless they are there."""
        check(plan, self._zones)
        zones = {*self.base_zones, *(z for pool in plan.created_pools for z in pool.spec.zones)}
        for zone in sorted(zones - self.subnets.keys()):
            cidr = f"10.0.{32 * _index(zone)}.0/19"
            self.subnets[zone], routed = self._subnet(
                "private", zone, cidr, "internal-elb", self._table
            )
            self.egress[zone] = [self._route, routed]

    def _nat_gateway(self) -> ec2.NatGateway:
        name = self.prefix
        gateway = ec2.InternetGateway(name, vpc_id=self.vpc_id, tags=self._tags, opts=self.child())
        table, route = self._route_table("public", gateway_id=gateway.id)
        public = [
            self._subnet("public", zone, f"10.0.{224 + _index(zone)}.0/24", "elb", table)
            for zone in self.base_zones
        ]
        subnet, routed = public[0]
        address = ec2.Eip(name, domain="vpc", tags=self._tags, opts=self.child([gateway]))
        return ec2.NatGateway(
            name,
            allocation_id=address.id,
            subnet_id=subnet,
            tags=self._tags,
            opts=self.child([route, routed]),
        )

    def _route_table(self, kind: str, **target: Any) -> tuple[ec2.RouteTable, pulumi.Resource]:
        name = f"{self.prefix}-{kind}"
        table = ec2.RouteTable(name, vpc_id=self.vpc_id, tags=self._tags, opts=self.child())
        return table, ec2.Route(
            name,
            route_table_id=table.id,
            destination_cidr_block="0.0.0.0/0",
            opts=self.child(),
            **target,
        )

    def _subnet(
        self, kind: str, zone: str, cidr: str, balancer_role: str, table: ec2.RouteTable
    ) -> tuple[pulumi.Output[str], pulumi.Resource]:
        name = f"{self.prefix}-{kind}-{zone}"
        tags = {"Name": self._plan.cluster_name, f"kubernetes.io/role/{balancer_role}": "1"}
        subnet = ec2.Subnet(
            name,
            vpc_id=self.vpc_id,
            availability_zone=zone,
            cidr_block=cidr,
            tags=tags_of(self._plan, tags),
            opts=self.child(),
        )
        return subnet.id, ec2.RouteTableAssociation(
            name, subnet_id=subnet.id, route_table_id=table.id, opts=self.child()
        )


def _index(zone: str) -> int:
    return ord(zone[-1]) - ord("a")
