"""An AKS cluster with its CPU pool, or the user's own."""

import base64
import json
from collections.abc import Sequence
from typing import Any, overload

import pulumi
import pulumi_azure_native as azure
import yaml
from pulumi_azure_native import containerservice

from gpufleet.clouds.aks import account
from gpufleet.clouds.aks.inputs import cluster_subnet
from gpufleet.components.common import (
    Cluster,
    Refusal,
    Steps,
    check,
    check_overrides,
    exec_kubeconfig,
    filled_in,
    for_each,
    is_not_found,
    is_placeholder,
    known_after,
    once_known,
    send,
)
from gpufleet.merging import digest, overridden
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.inputs import CloudResource
from gpufleet.plan.model import Plan, PoolPlan, Taint
from gpufleet.problems import Problem

from .aliases import without_dated_aliases
from .args import AksClusterArgs

# The application that stands for every AKS API server in Entra ID.
AKS_SERVER_ID = "6dae42f8-4368-4678-94ff-3960e28e3630"
ROLES = {
    "contributor": "b24988ac-6180-42a0-ab88-20f7382dd24c",
    "network-contributor": "4d97b98b-1d4f-4787-a291-c67834d212e7",
    "acr-pull": "7f951dda-4ed3-4680-a7ca-43fe172d538d",
    "repository-reader": "b93aa761-3e63-49ed-ac28-beffa264f7ac",
    "cluster-user": "4abbcc35-e782-43d8-92c5-2d3f1bd2253f",
    "cluster-admin": "b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b",
}


class AksCluster(Cluster):
    """An AKS cluster with its CPU pool, identity and grants, or one that is looked up."""

    cloud, kind = "aks", "AksCluster"

    cluster: containerservice.ManagedCluster | None = None
    """The cluster's resource, unless it was looked up."""
    resource_group: pulumi.Input[str]
    """The name of the group that it is in."""

    @overload
    def __init__(
        self, name: str, args: AksClusterArgs, opts: pulumi.ResourceOptions | None = None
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
        self._start(AksClusterArgs, name, given, named)

    @staticmethod
    def check_overrides(plan: Plan) -> None:
        check_overrides(plan, containerservice.ManagedClusterArgs, containerservice.AgentPoolArgs)

    def _own_options(self, opts: pulumi.ResourceOptions) -> pulumi.ResourceOptions:
        return without_dated_aliases(opts)

    def _declare(self) -> None:
        self._reservation_grants: dict[str, pulumi.Resource] = {}
        self._registry_grants: list[pulumi.Resource] = []
        self._prepare_pools(self.plan)
        if self.plan.creates_cluster:
            self._create()
        else:
            self._look_up(self.given_name)
        self.late |= {"clusterName": self.name, "resourceGroup": self.resource_group}
        self.ready += self._grant_registry(self.plan)
        credentials = containerservice.list_managed_cluster_user_credentials_output(
            resource_group_name=self.resource_group,
            resource_name=self.name,
            format="exec",
            opts=pulumi.InvokeOptions(parent=self),
        )
        self.kubeconfig = credentials.apply(
            lambda found: _noninteractive_kubeconfig(found.kubeconfigs[0].value)
        )

    def _prepare_pools(self, plan: Plan) -> Steps:
        if any(pool.created for pool in plan.with_fabric("infiniband")):
            check(plan, self._infiniband_feature())
        return ()

    def prepare_software(
        self, name: str, plan: Plan, opts: pulumi.ResourceOptions
    ) -> list[pulumi.Resource]:
        return self._grant_registry(plan)

    def ready_for(self, pool: PoolPlan) -> Steps:
        """Returns what the pool waits for, which may include a grant on its reservation."""
        given = pool.spec.capacity.id
        if not (given and pool.reserved and self.plan.creates_cluster):
            return self.ready

        def grant(reservation: str) -> list[pulumi.Resource]:
            group = _resource_group_of(reservation)
            if group not in self._reservation_grants:
                # From the Output, where there is one, as that may be a secret.
                scope = (
                    filled_in(given).apply(_resource_group_of) if is_placeholder(given) else group
                )
                self._reservation_grants[group] = self._grant_service(
                    "contributor", self._principal, "pools", group, scope
                )
            return [self._reservation_grants[group]]

        return [*self.ready, *for_each([given], grant)]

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
            version = ControlPlane(cluster.current_kubernetes_version or "")
            self._judge(account.ExistingCluster(has_identity, taints), version)
            return cluster

        self.resource_group = filled_in(self.plan.spec.cluster.resource_group or "")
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
        self.resource_group = filled_in(spec.resource_group) or known_after(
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
        self._principal = identity.principal_id
        network_grants = for_each(filter(None, [cluster_subnet(plan)]), self._grant_network)
        cluster = self.cluster = send(
            containerservice.ManagedCluster,
            containerservice.ManagedClusterArgs,
            self.prefix,
            _cluster_resource(plan),
            {"resourceGroup": self.resource_group, "identity": identity.id},
            self.child(network_grants, delete_before_replace=True),
        )
        self.name, self.id = known_after(cluster, plan.cluster_name), cluster.id
        self.version = cluster.current_kubernetes_version

        deployer = azure.authorization.get_client_config(pulumi.InvokeOptions(parent=self))

        def grant(admin: str) -> list[pulumi.Resource]:
            roles = ("cluster-user", "cluster-admin")
            return [self._grant(role, admin, admin, cluster.id) for role in roles]

        self.ready = [cluster, *self._grant_admins(deployer.object_id, grant, str.lower)]

    def _grant_network(self, subnet: str) -> list[pulumi.Resource]:
        # The whole virtual network, as pools may use any of its subnets.
        network = subnet.rsplit("/", 2)[0]
        return [self._grant_service("network-contributor", self._principal, "", network)]

    def _grant_registry(self, plan: Plan) -> list[pulumi.Resource]:
        if not plan.spec.registry.id or self._registry_grants:
            return []
        self._registry_grants = self._grant_nodes(plan.spec.registry.id)
        return self._registry_grants

    def _grant_nodes(self, registry: str) -> list[pulumi.Resource]:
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

        # A registry honours one or the other, depending on whether it uses ABAC.
        nodes, roles = cluster.apply(kubelet_identity), ("acr-pull", "repository-reader")
        return [self._grant_service(role, nodes, "", registry) for role in roles]

    def _grant_service(
        self,
        role: str,
        principal: pulumi.Input[str],
        key: str,
        scope: str,
        as_input: pulumi.Input[str] | None = None,
    ) -> pulumi.Resource:
        """Grants a role to an identity. The scope is as secret as the top-level key it is from."""
        marked = filled_in(self.plan.secret(key, as_input or scope))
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


def _cluster_resource(plan: Plan) -> CloudResource:
    """Returns the cluster's inputs. Two are checksums of identifiers, which may be Outputs."""

    def checksum(key: str, identifier: object) -> object:
        return once_known(
            plan,
            identifier,
            lambda known: known.platform.cluster_resources(known)["cluster"].inputs[key],
        )

    spec, resource = plan.spec.cluster, plan.platform.cluster_resources(plan)["cluster"]
    sources = {"dnsPrefix": spec.network, "nodeResourceGroup": spec.resource_group}
    checksums = {
        key: checksum(key, identifier)
        for key, identifier in sources.items()
        if overridden(spec.overrides, key) is None
    }
    return resource._replace(inputs=resource.inputs | checksums)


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
