"""Asks AWS about the user's own network and cluster, and returns plain facts."""

from collections.abc import Mapping, Sequence

import pulumi
import yaml
from pulumi_aws import ec2, eks

from gpufleet.clouds.eks import account
from gpufleet.components.common import is_not_found
from gpufleet.plan.model import Plan


def find_network(
    plan: Plan, vpc_id: str | None, subnet_ids: Sequence[str], opts: pulumi.InvokeOptions
) -> account.Network:
    """Describes the given subnets, or else all of the VPC, and those that the pools name."""
    if not subnet_ids:
        in_vpc = ec2.get_subnets(filters=[{"name": "vpc-id", "values": [vpc_id or ""]}], opts=opts)
        subnet_ids = in_vpc.ids
    by_id = {}
    for id_ in sorted(
        {*subnet_ids, *(id_ for pool in plan.created_pools for id_ in pool.spec.subnets)}
    ):
        found = ec2.get_subnet(id=id_, opts=opts)
        zone = (found.availability_zone, found.availability_zone_id)
        by_id[id_] = account.Subnet(id_, *zone, found.vpc_id, found.map_public_ip_on_launch)
    return account.Network([by_id[id_] for id_ in sorted(subnet_ids)], by_id)


def find_offerings(
    plan: Plan, zones_by_pool: Mapping[str, Sequence[str]], opts: pulumi.InvokeOptions
) -> account.Offerings:
    zones_by_machine = {
        machine: ec2.get_instance_type_offerings(
            filters=[{"name": "instance-type", "values": [machine]}],
            location_type="availability-zone",
            opts=opts,
        ).locations
        for machine in sorted(
            {each.name for name in zones_by_pool for each in plan.pool(name).machines}
        )
    }
    return account.Offerings(zones_by_pool, zones_by_machine)


def describe_cluster(
    cluster: eks.GetClusterResult, opts: pulumi.InvokeOptions
) -> account.ExistingCluster:
    addons: dict[str, account.InstalledAddon | None] = {}
    for name in (account.CNI_ADDON, account.POD_IDENTITY_ADDON, account.MONITORING_ADDON):
        try:
            found = eks.get_addon(addon_name=name, cluster_name=cluster.name, opts=opts)
        except Exception as error:  # the provider has no other way to say that it is absent
            if is_not_found(error):
                addons[name] = None
        else:
            settings = yaml.safe_load(found.configuration_values or "{}")
            addons[name] = account.InstalledAddon(found.addon_version, settings)
    return account.ExistingCluster(cluster.version, addons)
