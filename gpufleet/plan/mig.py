"""How MIG splits a pool's GPUs, and the MIG manager's file that says so."""

from collections.abc import Iterable, Mapping

from gpufleet.catalog.gpus import Gpu
from gpufleet.catalog.names import GPU
from gpufleet.merging import Json, dig
from gpufleet.plan.model import PoolPlan
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.mig import MigSpec

# The key of the file in its ConfigMap.
FILE = "config.yaml"
DISABLED = "all-disabled"
# A profile's memory slices, by how many of its instances fit a GPU that has eight.
_MEMORY_SLICES = {7: 1, 4: 2, 3: 2, 2: 4}


def config_name(mig: MigSpec) -> str:
    """Returns the value of the label by which a node picks its entry of the file."""
    return str(mig) if mig.is_uneven else f"all-{mig}"


def layout_of(pool: PoolPlan) -> dict[str, int]:
    """Returns the instances of each profile on one GPU. Empty where we cannot tell."""
    mig, gpu = pool.spec.mig, pool.machine.gpu
    if not mig:
        return {}
    if mig.is_uneven:
        return dict(mig.layout or gpu.balanced)
    return {profile: n for profile, n in (gpu.mig or {}).items() if profile == mig.profile}


def is_mixed(fleet: FleetSpec) -> bool:
    """Whether the operator names each resource after its profile. That holds on all its nodes."""
    uneven = any(pool.software and pool.mig and pool.mig.is_uneven for pool in fleet.pools.values())
    return uneven or dig(fleet.operator.values, "mig", "strategy") == "mixed"


def devices_per_gpu(pool: PoolPlan, fleet: FleetSpec) -> dict[str, int]:
    """Returns each resource of one GPU, the smallest first. A count of 0 is not known."""
    mig = pool.spec.mig
    if not mig:
        return {GPU: 1}
    layout = layout_of(pool) or {str(mig): 0}
    if mig.is_uneven or (pool.has_software and is_mixed(fleet)):
        return {f"nvidia.com/mig-{profile}": count for profile, count in layout.items()}
    return {GPU: sum(layout.values())}


def slices(layout: Mapping[str, int], gpu: Gpu) -> tuple[int, int]:
    """Returns the compute and the memory slices that a layout of the GPU's own profiles takes."""
    profiles = gpu.mig or {}
    compute = sum(int(profile[0]) * count for profile, count in layout.items())
    if max(profiles.values(), default=0) != 7:
        return compute, compute
    return compute, sum(
        count * _MEMORY_SLICES.get(profiles[profile], 8 if profile[0] == "7" else 4)
        for profile, count in layout.items()
    )


def needs_a_file(pools: Iterable[PoolPlan]) -> bool:
    """Whether some pool has a layout that the MIG manager does not know by itself."""
    return any(pool.spec.mig and pool.spec.mig.layout for pool in pools)


def mig_configs(pools: Iterable[PoolPlan]) -> dict[str, list[Json]]:
    """Returns the entries of every pool, as a file takes the place of all built-in ones."""
    by_name: dict[str, dict[str, PoolPlan]] = {}
    for pool in pools:
        if pool.spec.mig:
            by_name.setdefault(config_name(pool.spec.mig), {})[pool.machine.gpu.model] = pool
    configs: dict[str, list[Json]] = {DISABLED: [{"devices": "all", "mig-enabled": False}]}
    for name, by_model in sorted(by_name.items()):
        layouts = [(pool.machine.gpu, layout_of(pool)) for _, pool in sorted(by_model.items())]
        # One name may mean two things: 1g.10gb fits 4 times in one A100, and 7 times in the other.
        alike = all(layout == layouts[0][1] for _, layout in layouts)
        configs[name] = [
            ({} if alike else {"device-filter": gpu.pci_ids})
            | {"devices": "all", "mig-enabled": True, "mig-devices": layout}
            for gpu, layout in (layouts[:1] if alike else layouts)
        ]
    return configs
