"""What the clouds that create nodes have in common."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpufleet.catalog.versions import numbers
from gpufleet.clouds import every_cloud
from gpufleet.merging import Json, merge, overlay, overridden, without
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems
from gpufleet.problems import Problem
from gpufleet.spec.fleet import FleetSpec

NEW_CLUSTER_KEYS = (
    "network",
    "apiAllowList",
    "private",
    "admins",
    "systemPool",
    "protect",
    "overrides",
)
# A virtual machine cannot reset its GPUs, which changing the MIG mode takes.
_MIG_WITH_REBOOT = {"migManager": {"env": [{"name": "WITH_REBOOT", "value": "true"}]}}
# The toolkit's default, asking containerd for its configuration, breaks AKS and GKE nodes.
OPERATOR_TOOLKIT: Json = {
    "toolkit": {"enabled": True, "env": [{"name": "RUNTIME_CONFIG_SOURCE", "value": "file"}]}
}


def image_toolkit(runtime_class: str) -> Json:
    """Returns the values for an image with its own toolkit, which ours would overwrite for good."""
    return {
        "toolkit": {"enabled": False},
        "operator": {"runtimeClass": runtime_class},
        "cdi": {"nriPluginEnabled": False},
    }


class Exclusion(NamedTuple):
    """An override that the cloud rejects beside some defaults of ours, which then give way."""

    path: str
    # In lower case. Empty for any value.
    values: tuple[str, ...]
    ours: tuple[str, ...]


def with_overrides(
    plan: Plan, key: str, ours: Json, theirs: Mapping[str, object], *exclusions: Exclusion
) -> Json:
    """Merges the overrides over our inputs. `key` is the top-level key that they stand under."""
    for path, values, defaults in exclusions:
        given = overridden(theirs, path)
        if given is not None and (not values or str(given).lower() in values):
            ours = without(ours, *defaults)
    return overlay(ours, plan.secret(key, theirs))


def private_cluster_problems(plan: Plan) -> Problems:
    """For a cloud whose private endpoint is reached only from inside the network."""
    if plan.spec.cluster.private and plan.creates_network:
        yield Problem(
            "cluster.private",
            "Pulumi must run inside the cluster's network to install the software, and nothing "
            "runs in a network that is new.",
            "Set cluster.network to one that your runner can reach.",
        )


def version_steps(key: str, was: str | None, now: str | None) -> Iterator[SideEffect]:
    """Warns of a change of Kubernetes version that is not one step up."""
    if not (numbers(was or "")[1:] and numbers(now or "")[1:]):
        return
    before, after = numbers(was or "")[1], numbers(now or "")[1]
    if after < before:
        yield SideEffect(f"{key} goes down, which the cloud is likely to reject.", is_caution=True)
    if after > before + 1:
        text = f"{key} skips 1.{before + 1}. Upgrade one minor version at a time."
        yield SideEffect(text, is_caution=True)


class ManagedCloud(Cloud):
    creates_nodes = True
    default_driver = "cloud"
    # Whether its provider may send the size that it last saw along with another change.
    resends_size = True

    def seller_of(self, machine: str) -> str | None:
        return next((c.title for c in every_cloud() if machine.lower() in c.machines), None)

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        follows = fleet.cluster.version if pool.created and not self.upgrades_itself else None
        override = overridden(pool.spec.overrides.node_pool, self.version_input)
        return replace(pool, version=pool.spec.version or (override and str(override)) or follows)

    def toolkit_values(self, by_operator: bool) -> Json:
        """Returns the chart values for the toolkit, given who installs the driver."""
        return OPERATOR_TOOLKIT

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        values = self.toolkit_values(any(pool.driver.source == "operator" for pool in pools))
        return merge(values, _MIG_WITH_REBOOT if any(pool.spec.mig for pool in pools) else {})

    def operator_defaults(self, fleet: FleetSpec) -> Json:
        return _MIG_WITH_REBOOT  # also to undo the last MIG layout

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
        if edit.was.spec.version or edit.now.spec.version:
            yield from version_steps("Its version", edit.was.version, edit.now.version)
        if edit.now.size.autoscaled and edit.causes and self.resends_size:
            yield SideEffect(
                "The provider may resend an old size and drop nodes. First run: "
                f"pulumi refresh --target '**::gpufleet-{edit.now.name}'"
            )

    def side_effects(self, old: Plan, new: Plan) -> Iterator[SideEffect]:
        was, now = old.spec.cluster, new.spec.cluster
        if was.overrides != now.overrides:
            yield SideEffect("Only pulumi preview can tell whether cluster.overrides does more.")
        if old.system_machine != new.system_machine and "systemPool" in self.effects:
            yield SideEffect(
                "The system pool's nodes are recreated, and DNS and the controllers stop meanwhile."
            )
        for key in ("resourceGroup", "network", "nodeIdentity"):
            if key in now.given() and key not in was.given():
                yield SideEffect(
                    f"What gpufleet created in place of cluster.{key} is deleted, even if named."
                )
        yield from version_steps("cluster.version", was.version, now.version)
