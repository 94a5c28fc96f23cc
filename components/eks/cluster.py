"""An EKS cluster with its CPU pool, or the user's own."""

import json
from collections.abc import Sequence

import pulumi
import pulumi_aws as aws
from pulumi_aws import ec2, eks, iam

from gpufleet.catalog.names import GPU_PRESENT_LABEL, POOL_LABEL, SYSTEM_POOL
from gpufleet.clouds.eks.account import CNI_ADDON, MONITORING_ADDON, POD_IDENTITY_ADDON, Network
from gpufleet.components.common import (
    Cluster,
    check,
    check_overrides,
    exec_kubeconfig,
    known_after,
    send,
    with_deployer,
)
from gpufleet.merging import dig, digest
from gpufleet.plan.cloud import ControlPlane
from gpufleet.plan.model import Plan, PoolPlan

from .identity import arn_prefix, service_role, tags_of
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

    vpc_id: pulumi.Input[str]
    # By pool name.
    subnets: dict[str, SubnetIds]
    own_network: EksNetwork | None = None

    def __init__(
        self,
        name: str,
        plan: Plan,
        cluster_name: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("EksCluster", name, opts)
        self.plan, self.ready, self.late = plan, [], {}
        self._lookup = pulumi.InvokeOptions(parent=self)
        check_overrides(plan, eks.ClusterArgs, eks.NodeGroupArgs, ec2.LaunchTemplateArgs)
        if plan.creates_cluster:
            self._create()
        else:
            self._look_up(cluster_name or plan.cluster_name)
            self.late["nodeIdentity"] = plan.spec.cluster.node_identity or self._node_role()
        self.finish()

    def ready_for(self, pool: PoolPlan) -> list[pulumi.Resource]:
        egress = self.own_network.egress if self.own_network else {}
        return [*self.ready, *(step for zone in pool.spec.zones for step in egress.get(zone, ()))]

    def _node_role(self) -> pulumi.Output[str]:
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

    def _connect(self, endpoint: pulumi.Output[str], certificate: pulumi.Output[str]) -> None:
        # The token must be for the identity that the AWS provider acts as.
        provider = pulumi.Config("aws")
        roles = provider.get_object("assumeRoles") or [provider.get_object("assumeRole")]
        identity = {"--profile": provider.get("profile"), "--role-arn": dig(roles[-1], "roleArn")}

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
            check(self.plan, describe_cluster(cluster, self._lookup))
            check(self.plan, ControlPlane(cluster.version))
            return cluster

        cluster = eks.get_cluster_output(name=name, opts=self._lookup).apply(checked)
        subnets = cluster.vpc_config.subnet_ids.apply(
            lambda ids: self._pool_subnets(self._their_network(None, ids))
        )
        self.name, self.id, self.version = cluster.name, cluster.id, cluster.version
        self.vpc_id = cluster.vpc_config.vpc_id
        self.late["clusterSecurityGroup"] = cluster.vpc_config.cluster_security_group_id
        self.subnets = {pool.name: subnets[pool.name] for pool in self.plan.created_pools}
        self._connect(cluster.endpoint, cluster.certificate_authorities[0].data)

    def _their_network(self, vpc_id: str | None, subnet_ids: Sequence[str]) -> Network:
        plan, network = self.plan, find_network(self.plan, vpc_id, subnet_ids, self._lookup)
        check(plan, network)
        zones = {
            pool.name: [subnet.zone for subnet in network.for_pool(pool)]
            for pool in plan.created_pools
        }
        check(plan, find_offerings(plan, zones, self._lookup))
        return network

    def _pool_subnets(self, network: Network) -> dict[str, SubnetIds]:
        return {
            pool.name: [s.id for s in network.for_pool(pool)] for pool in self.plan.created_pools
        }

    def _network(self) -> SubnetIds:
        """Settles every pool's subnets, and returns the cluster's."""
        if given := self.plan.spec.cluster.network:
            found = self._their_network(given.id, given.subnets)
            self.vpc_id, self.subnets = found.vpc_id, self._pool_subnets(found)
            return [subnet.id for subnet in found.for_cluster]
        own = self.own_network = EksNetwork(f"{self.prefix}-network", self.plan, self.child())
        self.vpc_id = own.vpc_id
        zones = {pool.name: pool.spec.zones or own.base_zones for pool in self.plan.created_pools}
        check(self.plan, find_offerings(self.plan, zones, self._lookup))
        self.subnets = {name: [own.subnets[zone] for zone in zones[name]] for name in zones}
        self.ready += [step for zone in own.base_zones for step in own.egress[zone]]
        return [own.subnets[zone] for zone in own.base_zones]

    def _create(self) -> None:
        plan, spec = self.plan, self.plan.spec.cluster
        resources = plan.platform.cluster_resources(plan)
        self.late["clusterSubnets"] = self._network()
        self.late["nodeIdentity"] = spec.node_identity or self._node_role()
        role, attached = service_role(
            self, f"{self.prefix}-cluster", plan, "eks", ("AmazonEKSClusterPolicy",)
        )
        cluster = send(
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
        self.ready += [
            aws.vpc.SecurityGroupIngressRule(
                f"{self.prefix}-api-{digest(cidr)}",
                security_group_id=self.late["clusterSecurityGroup"],
                cidr_ipv4=cidr,
                ip_protocol="tcp",
                from_port=443,
                to_port=443,
                opts=self.child(),
            )
            for cidr in (spec.api_allow_list if spec.private else ())
        ]

    def _addon(self, addon: str, after: list[pulumi.Resource]) -> pulumi.Resource:
        # EKS never updates an add-on, and these two must keep up with Kubernetes.
        version, pinned = None, self.plan.spec.cluster.version
        if pinned and addon in ("kube-proxy", "coredns"):
            version = eks.get_addon_version(
                addon_name=addon, kubernetes_version=pinned, opts=self._lookup
            ).version
        return eks.Addon(
            f"{self.prefix}-{addon}",
            cluster_name=self.name,
            addon_name=addon,
            addon_version=version,
            configuration_values=MONITORING_SETTINGS if addon == MONITORING_ADDON else None,
            tags=tags_of(self.plan),
            opts=self.child(after),
        )

    def _admins(self) -> list[pulumi.Resource]:
        caller = aws.get_caller_identity(opts=self._lookup)
        # The role behind a session: an entry for the session's own ARN would never match again.
        deployer = iam.get_session_context(arn=caller.arn, opts=self._lookup).issuer_arn
        policy = (
            f"{arn_prefix(self.plan)}:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
        )
        grants: list[pulumi.Resource] = []
        for admin in with_deployer(deployer, self.plan.spec.cluster.admins):
            name = f"{self.prefix}-admin-{digest(admin)}"
            entry = eks.AccessEntry(
                name, cluster_name=self.name, principal_arn=admin, opts=self.child()
            )
            grants.append(
                eks.AccessPolicyAssociation(
                    name,
                    cluster_name=self.name,
                    principal_arn=admin,
                    policy_arn=policy,
                    access_scope={"type": "cluster"},
                    opts=self.child([entry]),
                )
            )
        return grants
