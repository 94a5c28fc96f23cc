"""A GKE cluster with its CPU pool, or the user's own."""

from collections.abc import Sequence

import pulumi
import pulumi_gcp as gcp
from pulumi_gcp import container

from gpufleet.catalog.names import SYSTEM_POOL
from gpufleet.clouds.gke.account import ExistingCluster
from gpufleet.clouds.gke.inputs import node_account_name
from gpufleet.components.common import (
    Cluster,
    check,
    check_overrides,
    exec_kubeconfig,
    known_after,
    send,
)
from gpufleet.plan.model import Plan

from .networks import GkeNetwork

NODE_ROLES = ("roles/container.defaultNodeServiceAccount", "roles/artifactregistry.reader")


class GkeCluster(Cluster):
    """A GKE cluster with its CPU pool, network and node account, or one that is looked up."""

    def __init__(
        self,
        name: str,
        plan: Plan,
        cluster_name: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("GkeCluster", name, opts)
        self.plan, self.ready, self.late = plan, [], {}
        check_overrides(plan, container.ClusterArgs, container.NodePoolArgs)
        if plan.creates_cluster:
            self.late["nodeIdentity"] = plan.spec.cluster.node_identity or self._node_account()
            self._create()
        else:
            self._look_up(cluster_name or plan.cluster_name)
            self.late["nodeIdentity"] = plan.spec.cluster.node_identity or self._node_account(
                self.name
            )
        self.finish()

    def _node_account(self, cluster_name: pulumi.Input[str] | None = None) -> pulumi.Output[str]:
        name = pulumi.Output.from_input(cluster_name or self.plan.cluster_name)
        account = gcp.serviceaccount.Account(
            f"{self.prefix}-nodes",
            account_id=name.apply(lambda known: node_account_name(known, self.plan.location)),
            display_name=pulumi.Output.concat("Nodes of the GKE cluster ", name),
            opts=self.child(protect=self.plan.protects_cluster),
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
        certificate: pulumi.Output[str],
        zones: pulumi.Output[Sequence[str]],
    ) -> None:
        self.kubeconfig = pulumi.Output.all(self.name, endpoint, certificate).apply(
            lambda found: exec_kubeconfig(
                found[0], f"https://{found[1]}", found[2], ["gke-gcloud-auth-plugin"]
            )
        )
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
            check(self.plan, facts)
            return cluster

        cluster = container.get_cluster_output(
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
        self._connect(cluster.endpoint, certificate, cluster.node_locations)

    def _create(self) -> None:
        plan, resources = self.plan, self.plan.platform.cluster_resources(self.plan)
        if plan.creates_network:
            own = GkeNetwork(f"{self.prefix}-network", plan, self.child())
            self.late |= {"network": own.network, "subnet": own.subnet}
            self.ready.append(own)
        cluster = send(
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
        self._connect(cluster.endpoint, certificate, cluster.node_locations)
        system_pool = send(
            container.NodePool,
            container.NodePoolArgs,
            f"{self.prefix}-{SYSTEM_POOL}",
            resources["systemPool"],
            self.late,
            self.child(delete_before_replace=True),
        )
        self.ready = [system_pool]
