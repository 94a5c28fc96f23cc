"""MIG profiles and layouts, and the MIG manager's file."""

from gpufleet.catalog.gpus import normalize_gpu_name
from gpufleet.merging import dig
from gpufleet.plan import mig
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule, pool_rule
from gpufleet.problems import Problem, warning
from gpufleet.rules.advice import yaml_lines
from gpufleet.rules.pasted import read_yaml

_USERS_FILE = "operator.values.migManager.config"
_AS_LAYOUT = "Write the counts yourself, as in mig: {layout: {1g.10gb: 7}}."


@pool_rule(reads=("gpu",))
def mig_profile_fits_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    if not (split := pool.spec.mig):
        return
    machine, gpu = pool.machine, pool.machine.gpu
    profiles = list(mig.layout_of(pool) if split.is_uneven else [str(split)])
    needs_counts = split.is_uneven or (pool.has_software and mig.needs_a_file(plan.software_pools))
    if machine.fraction < 1 or not machine.supports_mig or gpu.mig == {} or gpu.predates_turing:
        cause = f"{machine.name or gpu.model} has no MIG."
        yield Problem("mig", cause, "Remove it. For several pods on a GPU, use sharing.")
    elif normalize_gpu_name(gpu.model) == "a100":
        yield Problem("gpu.model", "must be A100-40GB or A100-80GB, whose profiles differ.")
    elif split.is_uneven and not machine.count:
        cause = "is required with uneven MIG, to count each resource."
        yield Problem("gpu", cause, "Add gpu: {model, count}.")
    elif gpu.mig is None and needs_counts and not split.layout:
        yield Problem("mig", f"We do not know what {split} gives on this GPU.", _AS_LAYOUT)
    elif gpu.mig is None:
        yield warning("mig", f"We do not know this GPU's profiles, so {split} goes unchecked.")
    elif unknown := [profile for profile in profiles if profile not in gpu.mig]:
        fix = f"Use one of {', '.join(gpu.mig)}."
        yield Problem("mig", f"{gpu.model} has no {' or '.join(unknown)}.", fix)
    elif machine.grid:
        yield warning("mig", "is unconfirmed under the GRID driver.", "Try it on one node first.")


@pool_rule()
def mig_layout_fits_gpu(pool: PoolPlan, plan: Plan) -> Problems:
    gpu, layout = pool.machine.gpu, pool.spec.mig and pool.spec.mig.layout
    if not (layout and gpu.mig and layout.keys() <= gpu.mig.keys()):
        return
    takes, has = mig.slices(layout, gpu), mig.slices({max(gpu.mig): 1}, gpu)
    if takes[0] > has[0] or takes[1] > has[1]:
        yield Problem(
            "mig.layout",
            f"takes {takes[0]} compute and {takes[1]} memory slices, and one {gpu.model} has "
            f"{has[0]} and {has[1]}.",
            "Use fewer or smaller instances. The counts are for each GPU, not for the node.",
        )


@fleet_rule()
def uneven_mig_suits_the_other_pools(plan: Plan) -> Problems:
    uneven = next((p for p in plan.software_pools if p.spec.mig and p.spec.mig.is_uneven), None)
    if not uneven:
        return
    why = f"the uneven MIG of {uneven.name} sets the mixed strategy for the whole cluster"
    is_confirmed = dig(plan.spec.operator.values, "mig", "strategy") == "mixed"
    for pool in plan.software_pools:
        if pool.sharing == "mps" and not pool.spec.mig:
            yield Problem(
                f"{pool.key}.sharing", f"mps cannot start, as {why}.", "Use mode: time-slicing."
            )
        elif pool.spec.mig and not pool.spec.mig.is_uneven and not is_confirmed:
            yield warning(
                f"{pool.key}.mig",
                f"is advertised as {pool.resource_name}, not as nvidia.com/gpu, as {why}.",
                "Have its pods request that. To confirm, set operator.values.mig.strategy: mixed.",
            )


@fleet_rule()
def users_mig_file_has_every_pool(plan: Plan) -> Problems:
    given = dig(plan.spec.operator.values, "migManager", "config")
    name, is_created = dig(given, "name"), dig(given, "create") and dig(given, "data")
    if is_created and not name:
        yield Problem(f"{_USERS_FILE}.name", "is required with create: true.", "Add one.")
    needed = mig.mig_configs(plan.software_pools)
    del needed[mig.DISABLED]
    if not (name and needed):
        return
    if not is_created:
        cause = "names a ConfigMap that we cannot see, in place of the built-in layouts."
        yield warning(_USERS_FILE, cause, f"It must have {', '.join(needed)}. Else remove it.")
        return
    present = dig(read_yaml(dig(given, "data", mig.FILE)), "mig-configs")
    if missing := {key: entries for key, entries in needed.items() if not dig(present, key)}:
        # We cannot write an entry for a GPU whose profiles we do not know.
        can_write = all(entry["mig-devices"] for entries in missing.values() for entry in entries)
        yield Problem(
            _USERS_FILE,
            f"takes the place of the built-in layouts, and lacks {', '.join(missing)}.",
            f"Remove it, or add to its {mig.FILE}{':' if can_write else '.'}",
            lines=yaml_lines({"mig-configs": missing}) if can_write else (),
        )
