"""An EKS cluster with its CPU pool, or the user's own."""

import json
from collections.abc import Callable, Sequence
from typing import Any, cast, overload

import pulumi
import pulumi_aws as aws
from pulumi_aws import ec2, eks, iam

from gpufleet.addons.autoscaler import CHART as AUTOSCALER
from gpufleet.catalog.names import GPU_PRESENT_LABEL, POOL_LABEL, SYSTEM_POOL
from gpufleet.clouds.eks.account import CNI_ADDON, MONITORING_ADDON, POD_IDENTITY_ADDON, Network
from gpufleet.components.common import (
    Cluster,
    Steps,
    as_steps,
    check,
    check_overrides,
    exec_kubeconfig,
    filled_in,
    for_a_sibling,
    for_each,
    known_after,
    once_known,
    provider_setting,
    send,
)
from gpufleet.merging import digest, overridden
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.model import Plan, PoolPlan

from .args import EksClusterArgs
from .identity import EksAutoscalerIdentity, arn_prefix, service_role, tags_of
from .lookups import describe_cluster, find_network, find_offerings
from .network import EksNetwork

_CAN_RUN_DCGM = [
    {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]},
    {"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": ["auto", "hybrid"]},
]
_GPU_NODES = [
    {"matchExpressions": [{"key": label, "operator": "Exists"}, *_CAN_RUN_DCGM]}
    for label in (POOL_LABEL, GPU_PRESENT_LABEL)
]
# The agent sees GPU faults only through its DCGM server. By default that tolerates no taint, and
# keeps to a list of machines that lacks the newest.
MONITORING_SETTINGS = json.dumps(
    {
        "dcgmAgent": {
            "tolerations": [{"operator": "Exists"}],
            "affinity": {
                "nodeAffinity": {
                    "requiredDuringSchedulingIgnoredDuringExecution": {
                        "nodeSelectorTerms": _GPU_NODES
                    }
                }
            },
        }
    }
)
NODE_POLICIES = (
    "AmazonEKSWorkerNodePolicy",
    "AmazonEC2ContainerRegistryPullOnly",
    "AmazonEKS_CNI_Policy",
)
SubnetIds = pulumi.Input[Sequence[pulumi.Input[str]]]


class EksCluster(Cluster):
    """An EKS cluster with its CPU pool, network and roles, or one that is looked up."""

    cloud, kind = "eks", "EksCluster"

    cluster: eks.Cluster | None = None
    """The cluster's resource, unless it was looked up."""
    vpc_id: pulumi.Input[str]
    """The VPC that it is in."""
    # By pool name.
    subnets: dict[str, SubnetIds]
    own_network: EksNetwork | None = None

    @overload
    def __init__(
        self, name: str, args: EksClusterArgs, opts: pulumi.ResourceOptions | None = None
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
        self._start(EksClusterArgs, name, given, named)

    @staticmethod
    def check_overrides(plan: Plan) -> None:
        check_overrides(plan, eks.ClusterArgs, eks.NodeGroupArgs, ec2.LaunchTemplateArgs)

    def _declare(self) -> None:
        self.subnets, self._lookup = {}, pulumi.InvokeOptions(parent=self)
        if self.plan.creates_cluster:
            self._create()
        else:
            self._look_up(self.given_name)
            self.late["nodeIdentity"] = self._node_identity()

    def prepare_software(
        self, name: str, plan: Plan, opts: pulumi.ResourceOptions
    ) -> list[pulumi.Resource]:
        if AUTOSCALER.name not in plan.charts:
            return []
        return [
            EksAutoscalerIdentity(f"{name}-autoscaler", self, for_a_sibling(opts, "-autoscaler"))
        ]

    def ready_for(self, pool: PoolPlan) -> list[pulumi.Input[pulumi.Resource]]:
        egress = self.own_network.egress if self.own_network else {}
        return [*self.ready, *(step for zone in pool.spec.zones for step in egress.get(zone, ()))]

    def _node_identity(self) -> pulumi.Input[str]:
        if given := self.plan.spec.cluster.node_identity:
            return cast("pulumi.Input[str]", filled_in(given))
        role, attached = service_role(
            self,
            f"{self.prefix}-nodes",
            self.plan,
            "ec2",
            NODE_POLICIES,
            protect=self.plan.protects_cluster,
        )
        self.ready += attached
        return role.arn

    def _login(self) -> dict[str, str | None]:
        """Returns the flags for a token of the identity that the AWS provider acts as."""
        if provider := self.cloud_provider:
            profile, roles = (provider_setting(provider, key) for key in ("profile", "assumeRoles"))
        else:
            config = pulumi.Config("aws")
            profile = config.get("profile")
            roles = config.get_object("assumeRoles") or [config.get_object("assumeRole")]
        return {"--profile": profile, "--role-arn": overridden((roles or [{}])[-1], "roleArn")}

    def _connect(self, endpoint: pulumi.Output[str], certificate: pulumi.Output[str]) -> None:
        identity = self._login()

        def kubeconfig(name: str, server: str, authority: str) -> str:
            command = ["aws", "--region", self.plan.region, "eks", "get-token"]
            command += ["--cluster-name", name, "--output", "json"]
            command += [word for flag, value in identity.items() if value for word in (flag, value)]
            return exec_kubeconfig(name, server, authority, command)

        self.late["clusterName"] = self.name
        parts = pulumi.Output.all(self.name, endpoint, certificate)
        self.kubeconfig = parts.apply(lambda found: kubeconfig(*found))

    def _look_up(self, name: pulumi.Input[str]) -> None:
        def checked(cluster: eks.GetClusterResult) -> eks.GetClusterResult:
            self._judge(describe_cluster(cluster, self._lookup), ControlPlane(cluster.version))
            return cluster

        cluster = eks.get_cluster_output(name=name, opts=self._lookup).apply(checked)
        self._subnet_ids = cluster.vpc_config.subnet_ids
        self.name, self.id, self.version = cluster.name, cluster.id, cluster.version
        self.vpc_id = cluster.vpc_config.vpc_id
        self.late["clusterSecurityGroup"] = cluster.vpc_config.cluster_security_group_id
        self.ready += self._prepare_pools(self.plan)
        self._connect(cluster.endpoint, cluster.certificate_authorities[0].data)

    def _prepare_pools(self, plan: Plan) -> Steps:
        """Settles the subnets of each pool."""
        pools = plan.created_pools
        if not pools:
            return ()
        if own := self.own_network:
            own.add_zones(plan)
            zones = {pool.name: pool.spec.zones or own.base_zones for pool in pools}
            check(plan, find_offerings(plan, zones, self._lookup))
            self.subnets |= {name: [own.subnets[zone] for zone in zones[name]] for name in zones}
            return ()

        def subnets_in(known: Plan, network: Network) -> dict[str, list[str]]:
            chosen = {pool.name: network.for_pool(pool) for pool in known.created_pools}
            zones = {name: [subnet.zone for subnet in chosen[name]] for name in chosen}
            check(known, find_offerings(known, zones, self._lookup))
            return {name: [subnet.id for subnet in chosen[name]] for name in chosen}

        found = self._in_their_network(plan, subnets_in)
        self.subnets |= {pool.name: found[pool.name] for pool in pools}
        return as_steps(found)

    def _in_their_network(self, plan: Plan, use: Callable[[Plan, Network], Any]) -> Any:
        """Calls `use` with the user's network, once its subnets and the pools' are known."""

        def checked(known: Plan, vpc_id: str | None, subnet_ids: Sequence[str]) -> Any:
            network = find_network(known, vpc_id, subnet_ids, self._lookup)
            check(known, network)
            return use(known, network)

        def look_up(known: Plan) -> Any:
            if given := known.spec.cluster.network:
                return checked(known, given.id, given.subnets)
            return self._subnet_ids.apply(lambda ids: checked(known, None, ids))

        named = [plan.spec.cluster.network, *(pool.spec.subnets for pool in plan.created_pools)]
        return once_known(plan, named, look_up)

    def _network(self) -> SubnetIds:
        """Creates or finds the network, and returns the cluster's subnets."""
        if self.plan.spec.cluster.network:
            found = self._in_their_network(
                self.plan,
                lambda _, network: {
                    "vpc": network.vpc_id,
                    "subnets": [subnet.id for subnet in network.for_cluster],
                },
            )
            self.vpc_id, subnets = found["vpc"], found["subnets"]
        else:
            own = self.own_network = EksNetwork(f"{self.prefix}-network", self.plan, self.child())
            self.vpc_id, subnets = own.vpc_id, [own.subnets[zone] for zone in own.base_zones]
            self.ready += [step for zone in own.base_zones for step in own.egress[zone]]
        self._prepare_pools(self.plan)
        return cast("SubnetIds", subnets)

    def _create(self) -> None:
        plan, spec = self.plan, self.plan.spec.cluster
        resources = plan.platform.cluster_resources(plan)
        self.late["clusterSubnets"] = self._network()
        self.late["nodeIdentity"] = self._node_identity()
        role, attached = service_role(
            self, f"{self.prefix}-cluster", plan, "eks", ("AmazonEKSClusterPolicy",)
        )
        cluster = self.cluster = send(
            eks.Cluster,
            eks.ClusterArgs,
            self.prefix,
            resources["cluster"],
            self.late | {"clusterRole": role.arn},
            self.child(attached, delete_before_replace=True),
        )
        self.name, self.id = known_after(cluster, plan.cluster_name), cluster.id
        self.version = cluster.version
        self.late["clusterSecurityGroup"] = cluster.vpc_config.cluster_security_group_id
        self._connect(cluster.endpoint, cluster.certificate_authority.data)

        for_nodes = (CNI_ADDON, "kube-proxy", POD_IDENTITY_ADDON, MONITORING_ADDON)
        self.ready += [self._addon(addon, []) for addon in for_nodes]
        system_pool = send(
            eks.NodeGroup,
            eks.NodeGroupArgs,
            f"{self.prefix}-{SYSTEM_POOL}",
            resources["systemPool"],
            self.late,
            self.child(self.ready, delete_before_replace=True),
        )
        # CoreDNS never turns healthy without a node to run on.
        self.ready = [system_pool, self._addon("coredns", [system_pool]), *self._admins()]
        # EKS's own allow list is for the public endpoint alone.
        self.ready += for_each(spec.api_allow_list if spec.private else (), self._let_in)

    def _let_in(self, cidr: str) -> list[pulumi.Resource]:
        rule = aws.vpc.SecurityGroupIngressRule(
            f"{self.prefix}-api-{digest(cidr)}",
            security_group_id=self.late["clusterSecurityGroup"],
            cidr_ipv4=cidr,
            ip_protocol="tcp",
            from_port=443,
            to_port=443,
            opts=self.child(),
        )
        return [rule]

    def _addon(self, addon: str, after: Steps) -> pulumi.Resource:
        # EKS never updates an add-on, and these two must keep up with Kubernetes.
        version, pinned = None, self.plan.spec.cluster.version
        if pinned and addon in ("kube-proxy", "coredns"):
            version = eks.get_addon_version(
                addon_name=addon, kubernetes_version=pinned, opts=self._lookup
            ).version
        is_monitor = addon == MONITORING_ADDON
        return eks.Addon(
            f"{self.prefix}-{addon}",
            cluster_name=self.name,
            addon_name=addon,
            addon_version=version,
            configuration_values=MONITORING_SETTINGS if is_monitor else None,
            tags=tags_of(self.plan),
            # A change restarts the DCGM servers, which the agent may report as a fault.
            opts=self.child(after, ignore_changes=["configurationValues"] if is_monitor else None),
        )

    def _admins(self) -> Steps:
        caller = aws.get_caller_identity(opts=self._lookup)
        # The role behind a session: an entry for the session's own ARN would never match again.
        deployer = iam.get_session_context(arn=caller.arn, opts=self._lookup).issuer_arn
        policy = (
            f"{arn_prefix(self.plan)}:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
        )

        def grant(admin: str) -> list[pulumi.Resource]:
            name = f"{self.prefix}-admin-{digest(admin)}"
            entry = eks.AccessEntry(
                name, cluster_name=self.name, principal_arn=admin, opts=self.child()
            )
            association = eks.AccessPolicyAssociation(
                name,
                cluster_name=self.name,
                principal_arn=admin,
                policy_arn=policy,
                access_scope={"type": "cluster"},
                opts=self.child([entry]),
            )
            return [association]

        return self._grant_admins(deployer, grant)
