"""What a pool's nodes advertise, and the labels that make the operator bring it about."""

from dataclasses import replace

from gpufleet.catalog import names
from gpufleet.merging import Json
from gpufleet.plan import mig
from gpufleet.plan.model import PoolPlan
from gpufleet.plan.values import runs_already
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.pool import SharingSpec


def with_devices(pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
    """Returns the pool with its resources, its sharing settings and their labels."""
    sharing, per_gpu = pool.spec.sharing, mig.devices_per_gpu(pool, fleet)
    replicas = (sharing.replicas or 10) if sharing else 1
    suffix = ".shared" if sharing and sharing.rename_by_default else ""
    # Somebody else's plugin counts as it likes: HAMi turns each GPU into ten.
    is_promised = sharing or not (pool.has_software and runs_already(fleet, "devicePlugin"))
    (resource, count), *others = (
        (name + suffix, each * pool.machine.count * replicas if is_promised else 0)
        for name, each in per_gpu.items()
    )
    pool = replace(
        pool,
        resource_name=resource,
        per_node=count or None,
        other_devices={name: amount for name, amount in others if amount},
        replicas=replicas,
        plugin_config=_plugin_config(sharing, list(per_gpu)) if pool.has_software else None,
    )
    return pool.with_labels(_labels(pool, fleet))


def _labels(pool: PoolPlan, fleet: FleetSpec) -> dict[str, str]:
    if not pool.has_software:
        # Our own discovery keeps off these nodes. Another one shows them to our operator.
        installs = fleet.operator.delivery != "preinstalled" and any(
            other.software for other in fleet.pools.values()
        )
        return {names.OPERANDS_LABEL: "false"} if installs and runs_already(fleet, "nfd") else {}
    labels = {names.MIG_CONFIG_LABEL: mig.config_name(pool.spec.mig)} if pool.spec.mig else {}
    # A pool of every GPU node is shared through the plugin's default instead.
    if pool.plugin_config and pool.selector:
        labels[names.PLUGIN_CONFIG_LABEL] = pool.name
    return labels


def _plugin_config(sharing: SharingSpec | None, resources: list[str]) -> Json | None:
    if not sharing or sharing.mode not in ("time-slicing", "mps"):
        return None
    only_one = sharing.fail_requests_greater_than_one
    settings = {
        "renameByDefault": sharing.rename_by_default,
        "failRequestsGreaterThanOne": sharing.mode == "mps" if only_one is None else only_one,
        "resources": [{"name": name, "replicas": sharing.replicas} for name in resources],
    }
    strategy = "mps" if sharing.mode == "mps" else "timeSlicing"
    return {"version": "v1", "sharing": {strategy: settings}}
