"""What the clouds that create nodes have in common."""

from collections.abc import Iterator, Sequence

from gpufleet.catalog.versions import numbers
from gpufleet.clouds import every_cloud
from gpufleet.merging import Json, merge
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.spec.fleet import FleetSpec

NEW_CLUSTER_KEYS = ("network", "apiAllowList", "admins", "systemPool", "protect", "overrides")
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


class ManagedCloud(Cloud):
    creates_nodes = True
    default_driver = "cloud"
    # Whether its provider may send the size that it last saw along with another change.
    resends_size = True

    def seller_of(self, machine: str) -> str | None:
        return next((c.title for c in every_cloud() if machine.lower() in c.machines), None)

    def toolkit_values(self, by_operator: bool) -> Json:
        """Returns the chart values for the toolkit, given who installs the driver."""
        return OPERATOR_TOOLKIT

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        values = self.toolkit_values(any(pool.driver.source == "operator" for pool in pools))
        return merge(values, _MIG_WITH_REBOOT if any(pool.spec.mig for pool in pools) else {})

    def operator_defaults(self, fleet: FleetSpec) -> Json:
        return _MIG_WITH_REBOOT  # also to undo the last MIG layout

    def pool_side_effects(self, edit: PoolEdit) -> Iterator[SideEffect]:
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
        if not (was.version and now.version and numbers(was.version) and numbers(now.version)):
            return
        before, after = numbers(was.version)[1], numbers(now.version)[1]
        if after < before:
            yield SideEffect(
                "cluster.version goes down, which the cloud is likely to reject.", True
            )
        if after > before + 1:
            text = (
                f"cluster.version skips 1.{before + 1}, and the cloud takes one minor version at "
                "a time."
            )
            yield SideEffect(text, is_caution=True)
