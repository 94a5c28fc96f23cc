"""An AKS cluster with its CPU pool, or the user's own."""

import base64
import json
from collections.abc import Sequence

import pulumi
import pulumi_azure_native as azure
import yaml
from pulumi_azure_native import containerservice

from gpufleet.clouds.aks import account
from gpufleet.clouds.aks.inputs import cluster_subnet
from gpufleet.components.common import (
    Cluster,
    Refusal,
    check,
    check_overrides,
    exec_kubeconfig,
    filled_in,
    is_not_found,
    known_after,
    send,
    with_deployer,
)
from gpufleet.merging import digest
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.model import Plan, PoolPlan, Taint
from gpufleet.problems import Problem

from .aliases import without_dated_aliases

# The application that stands for every AKS API server in Entra ID.
AKS_SERVER_ID = "6dae42f8-4368-4678-94ff-3960e28e3630"
ROLES = {
    "contributor": "b24988ac-6180-42a0-ab88-20f7382dd24c",
    "network-contributor": "4d97b98b-1d4f-4787-a291-c67834d212e7",
    "acr-pull": "7f951dda-4ed3-4680-a7ca-43fe172d538d",
    "cluster-user": "4abbcc35-e782-43d8-92c5-2d3f1bd2253f",
    "cluster-admin": "b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b",
}


class AksCluster(Cluster):
    """An AKS cluster with its CPU pool, identity and grants, or one that is looked up."""

    resource_group: pulumi.Input[str]

    def __init__(
        self,
        name: str,
        plan: Plan,
        cluster_name: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("AksCluster", name, without_dated_aliases(opts))
        self.plan, self.late = plan, {}
        self._reservation_grants: dict[str, pulumi.Resource] = {}
        check_overrides(plan, containerservice.ManagedClusterArgs, containerservice.AgentPoolArgs)
        if any(pool.created for pool in plan.with_fabric("infiniband")):
            check(plan, self._infiniband_feature())
        if plan.creates_cluster:
            self._create()
        else:
            self._look_up(cluster_name or plan.cluster_name)
        self.late |= {"clusterName": self.name, "resourceGroup": self.resource_group}
        if plan.spec.registry.id:
            self.ready.append(self._grant_nodes(plan.spec.registry.id))
        credentials = containerservice.list_managed_cluster_user_credentials_output(
            resource_group_name=self.resource_group,
            resource_name=self.name,
            format="exec",
            opts=pulumi.InvokeOptions(parent=self),
        )
        self.kubeconfig = credentials.apply(
            lambda found: _noninteractive_kubeconfig(found.kubeconfigs[0].value)
        )
        self.finish()

    def ready_for(self, pool: PoolPlan) -> list[pulumi.Resource]:
        grant = self._reservation_grants.get(_resource_group_of(pool.spec.capacity.id or ""))
        return [*self.ready, grant] if grant and pool.reserved else self.ready

    def _infiniband_feature(self) -> account.InfiniBandFeature:
        try:
            feature = azure.features.get_subscription_feature_registration(
                provider_namespace=account.NAMESPACE,
                feature_name=account.INFINIBAND_FEATURE,
                opts=pulumi.InvokeOptions(parent=self),
            )
        except Exception as error:  # Azure answers 404 for a feature that was never registered
            return account.InfiniBandFeature("NotRegistered" if is_not_found(error) else None)
        return account.InfiniBandFeature(feature.properties.state)

    def _look_up(self, name: pulumi.Input[str]) -> None:
        def checked(
            cluster: containerservice.GetManagedClusterResult,
        ) -> containerservice.GetManagedClusterResult:
            taints = {
                profile.name: list(map(Taint.parse, profile.node_taints or ()))
                for profile in cluster.agent_pool_profiles or ()
                if profile.os_type != "Windows"
            }
            has_identity = bool(cluster.identity and cluster.identity.type == "UserAssigned")
            check(self.plan, account.ExistingCluster(has_identity, taints))
            check(self.plan, ControlPlane(cluster.current_kubernetes_version or ""))
            return cluster

        self.resource_group = self.plan.spec.cluster.resource_group or ""
        cluster = containerservice.get_managed_cluster_output(
            self.resource_group, name, opts=pulumi.InvokeOptions(parent=self)
        ).apply(checked)
        system_pool = cluster.apply(
            lambda found: min(found.agent_pool_profiles or (), key=lambda p: p.mode != "System")
        )
        self.name, self.id, self.ready = cluster.name, cluster.id, []
        self.version = cluster.current_kubernetes_version
        self.late |= {"subnet": system_pool.vnet_subnet_id, "podSubnet": system_pool.pod_subnet_id}

    def _create(self) -> None:
        plan, spec = self.plan, self.plan.spec.cluster
        tags = filled_in(plan.tags or None)
        self.resource_group = spec.resource_group or known_after(
            azure.resources.ResourceGroup(
                f"{self.prefix}-group",
                resource_group_name=f"{plan.cluster_name}-gpufleet",
                location=plan.location,
                tags=tags,
                opts=self.child(protect=plan.protects_cluster, delete_before_replace=True),
            ),
            f"{plan.cluster_name}-gpufleet",
        )
        # User-assigned from the start: reservations need it, and so does a subnet of the user's.
        identity = azure.managedidentity.UserAssignedIdentity(
            f"{self.prefix}-identity",
            resource_group_name=self.resource_group,
            location=plan.location,
            tags=tags,
            opts=self.child(),
        )
        network_grants = self._grant_identity(identity, cluster_subnet(plan))
        cluster = send(
            containerservice.ManagedCluster,
            containerservice.ManagedClusterArgs,
            self.prefix,
            plan.platform.cluster_resources(plan)["cluster"],
            {"resourceGroup": self.resource_group, "identity": identity.id},
            self.child(network_grants, delete_before_replace=True),
        )
        self.name, self.id = known_after(cluster, plan.cluster_name), cluster.id
        self.version = cluster.current_kubernetes_version

        deployer = azure.authorization.get_client_config(pulumi.InvokeOptions(parent=self))
        admins = with_deployer(deployer.object_id.lower(), [admin.lower() for admin in spec.admins])
        self.ready = [cluster]
        self.ready += [
            self._grant(role, admin, admin, cluster.id)
            for admin in admins
            for role in ("cluster-user", "cluster-admin")
        ]

    def _grant_identity(
        self, identity: "azure.managedidentity.UserAssignedIdentity", subnet: str | None
    ) -> list[pulumi.Resource]:
        """Lets the cluster use the user's reservations and networks. Returns the latter grants."""

        def grant(role: str, key: str, scope: str) -> pulumi.Resource:
            return self._grant_service(role, identity.principal_id, key, scope)

        for pool in self.plan.pools:
            group = _resource_group_of(pool.spec.capacity.id or "")
            if pool.reserved and group not in self._reservation_grants:
                self._reservation_grants[group] = grant("contributor", "pools", group)
        # The whole virtual network, as pools may use any of its subnets.
        return [grant("network-contributor", "", subnet.rsplit("/", 2)[0])] if subnet else []

    def _grant_nodes(self, registry: str) -> pulumi.Resource:
        # Looked up, as the resource's outputs are unknown in the preview of any update.
        cluster = containerservice.get_managed_cluster_output(
            self.resource_group, self.name, opts=pulumi.InvokeOptions(parent=self)
        )

        def kubelet_identity(found: containerservice.GetManagedClusterResult) -> str:
            identity = (found.identity_profile or {}).get("kubeletidentity")
            if not (identity and identity.object_id):
                cause = "The cluster has no managed identity for its nodes."
                raise Refusal(Problem("registry.id", cause, "Use registry.pullSecrets instead."))
            return identity.object_id

        return self._grant_service("acr-pull", cluster.apply(kubelet_identity), "", registry)

    def _grant_service(
        self, role: str, principal: pulumi.Input[str], key: str, scope: str
    ) -> pulumi.Resource:
        """Grants a role to an identity. The scope is as secret as the top-level key it is from."""
        marked = filled_in(self.plan.secret(key, scope))
        # The name follows the scope, so only its secrecy can differ, and that must replace nothing.
        fixed = ["scope", "roleDefinitionId"] if key in self.plan.secret_keys else []
        name = digest(scope.lower())
        return self._grant(role, name, principal, marked, "ServicePrincipal", fixed)

    def _grant(
        self,
        role: str,
        name: str,
        principal: pulumi.Input[str],
        scope: pulumi.Input[str],
        principal_type: str | None = None,
        ignored: Sequence[str] = ("principalType",),
    ) -> pulumi.Resource:
        def with_our_type(
            args: pulumi.ResourceTransformationArgs,
        ) -> pulumi.ResourceTransformationResult:
            # The SDK turns None into User, which Azure rejects for a group or a service principal.
            props = {**args.props, "principal_type": principal_type}
            return pulumi.ResourceTransformationResult(props, args.opts)

        subscription = pulumi.Output.from_input(scope).apply(
            lambda path: "/".join(path.split("/")[:3])
        )
        return azure.authorization.RoleAssignment(
            f"{self.prefix}-{role}-{name}",
            scope=scope,
            principal_id=principal,
            principal_type=principal_type,
            role_definition_id=pulumi.Output.concat(
                subscription,
                f"/providers/Microsoft.Authorization/roleDefinitions/{ROLES[role]}",
            ),
            opts=self.child(transformations=[with_our_type], ignore_changes=list(ignored)),
        )


def _resource_group_of(resource_id: str) -> str:
    parts = resource_id.lower().split("/")
    return f"/subscriptions/{parts[2]}/resourceGroups/{parts[4]}" if len(parts) > 4 else ""


def _noninteractive_kubeconfig(encoded_kubeconfig: str) -> str:
    """Rewrites Azure's kubeconfig, whose login with a device code would block Pulumi."""
    config = yaml.safe_load(base64.b64decode(encoded_kubeconfig))
    if "exec" not in config["users"][0]["user"]:
        return json.dumps(config)  # a cluster without Entra ID
    entry = config["clusters"][0]
    return exec_kubeconfig(
        entry["name"],
        entry["cluster"]["server"],
        entry["cluster"]["certificate-authority-data"],
        ["kubelogin", "get-token", "--login", "azurecli", "--server-id", AKS_SERVER_ID],
    )
