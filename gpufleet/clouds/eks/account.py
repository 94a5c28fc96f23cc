"""What only AWS can tell about a stack, and the rules that judge it in a preview."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpufleet.addons.autoscaler import CHART as AUTOSCALER
from gpufleet.catalog.versions import numbers
from gpufleet.clouds.eks.limits import ZONES_WITHOUT_EKS
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, facts_rule
from gpufleet.problems import Problem, warning

CNI_ADDON = "vpc-cni"
POD_IDENTITY_ADDON = "eks-pod-identity-agent"
MONITORING_ADDON = "eks-node-monitoring-agent"
# The first VPC CNI that knows efa-only interfaces.
EFA_ONLY_CNI = (1, 18, 5)


class Subnet(NamedTuple):
    id: str
    zone: str
    zone_id: str = ""
    vpc_id: str = ""
    is_public: bool = False


class Network(NamedTuple):
    """The user's network."""

    # The subnets that the cluster has, or may take.
    offered: Sequence[Subnet]
    # Those too that a pool names, by ID.
    by_id: Mapping[str, Subnet]

    @property
    def vpc_id(self) -> str:
        return self.offered[0].vpc_id if self.offered else ""

    @property
    def usable(self) -> Sequence[Subnet]:
        return [subnet for subnet in self.offered if not subnet.is_public] or self.offered

    @property
    def for_cluster(self) -> list[Subnet]:
        return [subnet for subnet in self.usable if subnet.zone_id not in ZONES_WITHOUT_EKS]

    def for_pool(self, pool: PoolPlan) -> list[Subnet]:
        first = {subnet.zone: subnet for subnet in reversed(self.usable)}
        one_per_zone = [first[zone] for zone in sorted(pool.spec.zones or first) if zone in first]
        return [self.by_id[id_] for id_ in pool.spec.subnets] or one_per_zone


class AccountZones(NamedTuple):
    names: Sequence[str]


class Offerings(NamedTuple):
    # By pool, the zones that it will be in. By machine, the zones that have it.
    zones_by_pool: Mapping[str, Sequence[str]]
    zones_by_machine: Mapping[str, Sequence[str]]


class InstalledAddon(NamedTuple):
    version: str
    settings: Json


class ExistingCluster(NamedTuple):
    version: str
    # None for an add-on that is absent. One that we may not read is left out.
    addons: Mapping[str, InstalledAddon | None]


@facts_rule(AccountZones)
def account_has_the_zones(zones: AccountZones, plan: Plan) -> Problems:
    for pool in plan.created_pools:
        for zone in sorted(set(pool.spec.zones) - set(zones.names)):
            yield Problem(
                f"{pool.key}.zones", f"The account has no {zone}, only {', '.join(zones.names)}."
            )


@facts_rule(Network)
def subnets_can_hold_the_pools(network: Network, plan: Plan) -> Problems:
    if plan.creates_cluster and len({subnet.zone for subnet in network.for_cluster}) < 2:
        yield Problem("cluster.network", "EKS needs private subnets in two zones.")
    for pool in plan.created_pools:
        chosen, key = network.for_pool(pool), f"{pool.key}.subnets"
        zones = sorted({subnet.zone for subnet in chosen})
        if pool.spec.zones and zones != list(pool.spec.zones):
            cause = f"differ from those of the subnets ({', '.join(zones) or 'none of them'})."
            yield Problem(f"{pool.key}.zones", cause, "List the right ones in subnets.")
        candidates = [subnet.id for subnet in network.usable if subnet.zone in pool.spec.zones]
        if not pool.spec.subnets and len(candidates) > len(chosen):
            # Picking one would let somebody's new subnet replace the pool.
            yield Problem(
                key, f"could be any of {', '.join(candidates)}.", "Name yours, or the one it has."
            )
        for subnet in chosen:
            if subnet.vpc_id != network.vpc_id:
                yield Problem(key, f"{subnet.id} is not in {network.vpc_id}.", "Pick another.")
            if pool.fabric and subnet.is_public:
                cause = f"{subnet.id} is public, and EFA nodes get no public address."
                yield Problem(key, cause, "Use a private one.")


@facts_rule(Offerings)
def zones_have_the_machine(found: Offerings, plan: Plan) -> Problems:
    """EKS rejects a node group if any of its zones lacks the machine."""
    for pool_name, zones in found.zones_by_pool.items():
        pool = plan.pool(pool_name)
        names = [machine.name for machine in pool.machines]
        offered = sorted({zone for name in names for zone in found.zones_by_machine.get(name, ())})
        if lacking := sorted(set(zones) - set(offered)):
            fix = f"Use {', '.join(offered) or 'another region'}."
            yield warning(f"{pool.key}.zones", f"{lacking[0]} has no {' or '.join(names)}.", fix)


@facts_rule(ExistingCluster)
def eks_cluster_has_the_addons(cluster: ExistingCluster, plan: Plan) -> Problems:
    addons = cluster.addons
    if unknown := {CNI_ADDON, POD_IDENTITY_ADDON, MONITORING_ADDON} - addons.keys():
        cause = f"We could not read the add-ons {', '.join(sorted(unknown))}, so they go unchecked."
        yield warning("cluster.name", cause, "Allow eks:DescribeAddon.")
    if AUTOSCALER.name in plan.charts and addons.get(POD_IDENTITY_ADDON, True) is None:
        cause = (
            f"cluster-autoscaler needs the add-on {POD_IDENTITY_ADDON}, which the cluster lacks."
        )
        yield Problem("cluster.autoscaler", cause, "Install it, or set external.")
    cni = addons.get(CNI_ADDON)
    for pool in plan.with_fabric("efa")[:1] if cni and numbers(cni.version) < EFA_ONLY_CNI else ():
        yield Problem(
            f"{pool.key}.fabric", f"needs vpc-cni 1.18.5, not {cni and cni.version}.", "Upgrade it."
        )
    monitoring = addons.get(MONITORING_ADDON)
    if MONITORING_ADDON in addons and not monitoring:
        yield warning(
            "cluster.name", f"Without the add-on {MONITORING_ADDON}, node repair misses GPU faults."
        )
    elif monitoring and not dig(monitoring.settings, "dcgmAgent", "tolerations"):
        yield warning(
            "cluster.name",
            f"The DCGM server of the add-on {MONITORING_ADDON} tolerates no taint, so GPU "
            "faults go unseen.",
            "Let its dcgmAgent.tolerations cover the pools' taints.",
        )


@facts_rule(ExistingCluster)
def eks_cluster_is_at_the_version(cluster: ExistingCluster, plan: Plan) -> Problems:
    if plan.spec.cluster.version not in (None, cluster.version):
        cause = f"The cluster is at {cluster.version}, and EKS creates node groups at no other."
        yield warning("cluster.version", cause, "Update it before you add or replace a pool.")
