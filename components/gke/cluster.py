"""A GKE cluster with its CPU pool, or the user's own."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, overload

import pulumi
import pulumi_gcp as gcp
from pulumi_gcp import container

from gpufleet.catalog.names import SYSTEM_POOL
from gpufleet.clouds.gke.account import ExistingCluster
from gpufleet.clouds.gke.inputs import node_account_name
from gpufleet.clouds.gke.private_nodes import NodePrivacy
from gpufleet.components.common import (
    Cluster,
    check_overrides,
    exec_kubeconfig,
    filled_in,
    for_a_sibling,
    is_not_found,
    known_after,
    provider_setting,
    report,
    send,
)
from gpufleet.merging import overridden
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.model import Plan
from gpufleet.problems import warning

from .args import GkeClusterArgs
from .networks import GkeNetwork, TcpxoNetworks

NODE_ROLES = ("roles/container.defaultNodeServiceAccount", "roles/artifactregistry.reader")


class GkeCluster(Cluster):
    """A GKE cluster with its CPU pool, network and node account, or one that is looked up."""

    cloud, kind = "gke", "GkeCluster"

    cluster: container.Cluster | None = None
    """The cluster's resource, unless it was looked up."""

    @overload
    def __init__(
        self, name: str, args: GkeClusterArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        plan: Plan,
        cluster_name: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(GkeClusterArgs, name, given, named)

    @staticmethod
    def check_overrides(plan: Plan) -> None:
        check_overrides(plan, container.ClusterArgs, container.NodePoolArgs)

    def _declare(self) -> None:
        identity = filled_in(self.plan.spec.cluster.node_identity)
        if self.plan.creates_cluster:
            self.late["nodeIdentity"] = identity or self._node_account()
            self._create()
        else:
            self._look_up(self.given_name)
            self.late["nodeIdentity"] = identity or self._node_account(self.name)

    @cached_property
    def tcpxo_networks(self) -> TcpxoNetworks:
        """The networks that its TCPXO pools share, declared for the first of them."""
        return TcpxoNetworks(
            f"{self.prefix}-tcpxo", self.plan, for_a_sibling(self.options, "-tcpxo")
        )

    def _node_account(self, cluster_name: pulumi.Input[str] | None = None) -> pulumi.Output[str]:
        name = pulumi.Output.from_input(cluster_name or self.plan.cluster_name)
        # Each pool that is given a cluster's name has an account of its own.
        holder = pulumi.Output.concat(name, f"/{self.pool}" if self.pool else "")
        account = gcp.serviceaccount.Account(
            f"{self.prefix}-nodes",
            account_id=holder.apply(lambda known: node_account_name(known, self.plan.location)),
            display_name=pulumi.Output.concat("Nodes of the GKE cluster ", name),
            opts=self.child(
                protect=self.plan.protects_cluster if self.plan.creates_cluster else None
            ),
        )
        self.ready += [
            gcp.projects.IAMMember(
                f"{self.prefix}-{role.removeprefix('roles/')}",
                project=self.plan.project,
                role=role,
                member=pulumi.Output.concat("serviceAccount:", account.email),
                opts=self.child(),
            )
            for role in NODE_ROLES
        ]
        return account.email

    def _connect(
        self,
        endpoint: pulumi.Output[str],
        endpoints: pulumi.Output[Any],
        certificate: pulumi.Output[str],
        zones: pulumi.Output[Sequence[str]],
    ) -> None:
        parts = pulumi.Output.all(self.name, endpoint, endpoints, certificate)
        login, provider = ["gke-gcloud-auth-plugin"], self.cloud_provider
        if account := provider and provider_setting(provider, "impersonateServiceAccount"):
            login.append(f"--impersonate_service_account={account}")
        self.kubeconfig = parts.apply(lambda found: _kubeconfig(login, *found))
        # A zonal cluster does not list its own zone.
        own_zone = [self.plan.location] if self.plan.location != self.plan.region else []
        self.late["clusterName"] = self.name
        self.late["zones"] = zones.apply(
            lambda listed: own_zone + sorted(set(listed or ()) - {*own_zone})
        )

    def _look_up(self, name: pulumi.Input[str]) -> None:
        def checked(cluster: container.GetClusterResult) -> container.GetClusterResult:
            stacks = [policy.stack_type for policy in cluster.ip_allocation_policies or ()]
            facts = ExistingCluster(
                version=cluster.master_version or "",
                is_autopilot=bool(cluster.enable_autopilot),
                has_dataplane_v2=cluster.datapath_provider == "ADVANCED_DATAPATH",
                has_multi_networking=bool(cluster.enable_multi_networking),
                is_dual_stack="IPV4_IPV6" in stacks,
            )
            self._judge(facts, ControlPlane(facts.version))
            return cluster

        cluster = self._found = container.get_cluster_output(
            name=name, location=self.plan.location, opts=pulumi.InvokeOptions(parent=self)
        ).apply(checked)
        self.name, self.id, self.version = cluster.name, cluster.id, cluster.master_version
        self.late["metadataMode"] = cluster.apply(
            lambda found: (
                "GKE_METADATA"
                if any(config.workload_pool for config in found.workload_identity_configs or ())
                else "GCE_METADATA"
            )
        )
        certificate = cluster.master_auths[0].cluster_ca_certificate
        endpoints = cluster.control_plane_endpoints_configs
        self._connect(cluster.endpoint, endpoints, certificate, cluster.node_locations)

    @cached_property
    def privacy(self) -> pulumi.Output[NodePrivacy]:
        """Whether the cluster's nodes are private, and those of each pool that it has."""
        plan = self.plan

        def described(cluster: container.GetClusterResult | None) -> NodePrivacy:
            path = "privateClusterConfig.enablePrivateNodes"
            is_private = bool(overridden(plan.spec.cluster.overrides, path, True))
            if cluster and not plan.creates_cluster:
                is_private = _any_private(cluster.private_cluster_configs)
            pools = (cluster and cluster.node_pools) or ()
            return NodePrivacy(
                is_private, {pool.name: _any_private(pool.network_configs) for pool in pools}
            )

        if not plan.creates_cluster:
            return self._found.apply(described)
        try:
            found = container.get_cluster(
                name=plan.cluster_name,
                location=plan.location,
                opts=pulumi.InvokeOptions(parent=self),
            )
        except Exception as error:  # the provider has no other way to say that it is absent
            if not is_not_found(error):
                cause = "could not be read, so its fabric pools keep the provider's public nodes."
                report(
                    [warning("cluster.name", cause, "Allow container.clusters.get.")], plan.config
                )
                return pulumi.Output.from_input(None).apply(lambda _: NodePrivacy(False, {}))
            found = None
        # Pulumi would turn a tuple that is passed in directly into a list.
        return pulumi.Output.from_input(None).apply(lambda _: described(found))

    def _create(self) -> None:
        plan, resources = self.plan, self.plan.platform.cluster_resources(self.plan)
        if plan.creates_network:
            own = GkeNetwork(f"{self.prefix}-network", plan, self.child())
            self.late |= {"network": own.network, "subnet": own.subnet}
            self.ready.append(own)
        cluster = self.cluster = send(
            container.Cluster,
            container.ClusterArgs,
            self.prefix,
            resources["cluster"],
            self.late,
            self.child(self.ready, delete_before_replace=True),
        )
        self.name, self.id = known_after(cluster, plan.cluster_name), cluster.id
        self.version, self.late["metadataMode"] = cluster.master_version, "GKE_METADATA"
        certificate = cluster.master_auth.cluster_ca_certificate
        endpoints = cluster.control_plane_endpoints_config
        self._connect(cluster.endpoint, endpoints, certificate, cluster.node_locations)
        system_pool = send(
            container.NodePool,
            container.NodePoolArgs,
            f"{self.prefix}-{SYSTEM_POOL}",
            resources["systemPool"],
            self.late,
            self.child(delete_before_replace=True),
        )
        self.ready = [system_pool]


def _any_private(configs: Sequence[Any] | None) -> bool:
    return any(config.enable_private_nodes for config in configs or ())


def _kubeconfig(
    login: list[str], name: str, endpoint: str, endpoints: Any, certificate: str
) -> str:
    def part(block: Any, key: str) -> Any:
        # A lookup has a list, under a plural name, wherever the resource has one block.
        block = (block[0] if isinstance(block, list) and block else block) or {}
        return block.get(key, block.get(f"{key}s"))

    dns_name = part(part(endpoints, "dns_endpoint_config"), "endpoint")
    if dns_name and part(part(endpoints, "ip_endpoints_config"), "enabled") is False:
        endpoint = dns_name
    # The DNS endpoint's certificate is a public one, which the cluster's authority would reject.
    authority = None if endpoint == dns_name else certificate
    return exec_kubeconfig(name, f"https://{endpoint}", authority, login)
