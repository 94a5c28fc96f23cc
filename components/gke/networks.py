"""The cluster's own network, and the eight that TCPXO runs on."""

import ipaddress

import pulumi
import pulumi_gcp as gcp

from gpufleet.addons import tcpxo
from gpufleet.components.common import Component
from gpufleet.plan.model import Plan

NODE_RANGE = "10.0.0.0/20"
TCPXO_MTU = 8244


def _network(
    owner: Component,
    name: str,
    plan: Plan,
    cloud_name: str,
    cidr: str,
    mtu: int | None = None,
    protect: bool | None = None,
) -> tuple["gcp.compute.Network", "gcp.compute.Subnetwork"]:
    network = gcp.compute.Network(
        name,
        name=cloud_name,
        auto_create_subnetworks=False,
        mtu=mtu,
        opts=owner.child(protect=protect, delete_before_replace=True),
    )
    return network, gcp.compute.Subnetwork(
        name,
        name=cloud_name,
        network=network.id,
        region=plan.region,
        ip_cidr_range=cidr,
        private_ip_google_access=True,
        opts=owner.child(delete_before_replace=True),
    )


class GkeNetwork(Component):
    """A VPC with NAT, without which private nodes cannot pull NVIDIA's images."""

    network: pulumi.Output[str]
    subnet: pulumi.Output[str]

    def __init__(self, name: str, plan: Plan, opts: pulumi.ResourceOptions | None = None) -> None:
        super().__init__("GkeNetwork", name, opts, {"region": plan.region})
        cloud_name = f"{plan.cluster_name}-gpufleet"
        network, subnet = _network(
            self, name, plan, cloud_name, NODE_RANGE, protect=plan.protects_cluster
        )
        router = gcp.compute.Router(
            name,
            name=cloud_name,
            network=network.id,
            region=plan.region,
            opts=self.child(delete_before_replace=True),
        )
        gcp.compute.RouterNat(
            name,
            name=cloud_name,
            router=router.name,
            region=plan.region,
            nat_ip_allocate_option="AUTO_ONLY",
            source_subnetwork_ip_ranges_to_nat="ALL_SUBNETWORKS_ALL_IP_RANGES",
            opts=self.child(delete_before_replace=True),
        )
        self.network, self.subnet = network.id, subnet.id
        self.register_outputs({"network": self.network, "subnet": self.subnet})


class TcpxoNetworks(Component):
    """One VPC per GPU. Every TCPXO pool of the cluster shares them."""

    interfaces: list["gcp.container.NodePoolNetworkConfigAdditionalNodeNetworkConfigArgsDict"]

    def __init__(self, name: str, plan: Plan, opts: pulumi.ResourceOptions | None = None) -> None:
        super().__init__("TcpxoNetworks", name, opts, {"region": plan.region})
        self.interfaces = []
        ranges = ipaddress.IPv4Network(tcpxo.RANGE).subnets(prefixlen_diff=3)
        for short_name, cidr in zip(tcpxo.NETWORKS, map(str, ranges), strict=True):
            child_name, cloud_name = (
                f"{name}-{short_name}",
                tcpxo.vpc_name(plan.cluster_name, short_name),
            )
            network, subnet = _network(self, child_name, plan, cloud_name, cidr, TCPXO_MTU)
            gcp.compute.Firewall(
                child_name,
                name=cloud_name,
                network=network.id,
                direction="INGRESS",
                source_ranges=[cidr],
                allows=[{"protocol": protocol} for protocol in ("tcp", "udp", "icmp")],
                opts=self.child(delete_before_replace=True),
            )
            self.interfaces.append({"network": network.name, "subnetwork": subnet.name})
        self.register_outputs({"interfaces": self.interfaces})
