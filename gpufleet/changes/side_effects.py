"""What a change does to a pool beyond its verdict, on any cloud."""

from collections.abc import Iterator, Mapping

from gpufleet.changes.footprint import Effect
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import PoolPlan
from gpufleet.plan.nvidia_driver import is_precompiled


def of_removal(pool: PoolPlan) -> Iterator[SideEffect]:
    if pool.protect:
        yield SideEffect(
            "It is protected: Pulumi refuses until an earlier update has set protect: false."
        )


def of_replacement(pool: PoolPlan) -> Iterator[SideEffect]:
    yield SideEffect("Its nodes are deleted first, and the capacity may not come back.")
    yield from of_removal(pool)


def of_new_owner(was: PoolPlan) -> SideEffect:
    if was.created:
        return SideEffect(
            "create: false would delete the nodes that gpufleet created, so the update is refused.",
            loses_nodes=True,
        )
    text = "gpufleet creates new nodes. Those that the pool has now stay, and lose its software."
    return SideEffect(text, is_caution=True)


def of_inputs(kept: bool, looked_up: bool) -> list[SideEffect]:
    notes = {
        "The pool keeps the value of a setting that is merely removed.": kept,
        "One side leaves a value to the cloud, which may give the same one.": looked_up,
    }
    return [SideEffect(text) for text, holds in notes.items() if holds]


def of_overrides(causes: Mapping[str, Effect]) -> Iterator[SideEffect]:
    for key, effect in causes.items():
        if ".overrides.nodePool." in key and effect == Effect.IN_PLACE:
            yield SideEffect(f"Only pulumi preview can tell whether {key} does more than that.")


def of_edit(edit: PoolEdit) -> Iterator[SideEffect]:
    """Yields what happens to a pool that stays."""
    was, now = edit.was.size, edit.now.size
    if edit.now.created and now.max < was.max:
        most = " at most" if was.autoscaled else ""
        text = (
            f"It shrinks from {was.max} to {now.max} nodes{most}, which deletes any nodes beyond "
            "that."
        )
        yield SideEffect(text, loses_nodes=True)
    yield from _of_delivery(edit)
    yield from _of_software(edit)
    for part in (edit.new.platform, *edit.new.addons) if edit.now.created else edit.new.addons:
        yield from part.pool_side_effects(edit)


def _of_delivery(edit: PoolEdit) -> Iterator[SideEffect]:
    before, after = edit.old.operator.delivery, edit.new.operator.delivery
    places = ("operator.delivery", "operator.namespace", "operator.argocd.namespace")
    moved = [key for key in edit.causes if key in places]
    if moved and before != "preinstalled":
        again = "installs none" if after == "preinstalled" else "installs it anew"
        text = f"A new {moved[0]} uninstalls the operator, with its drivers, and {again}."
        yield SideEffect(text, is_caution=True)
    if before not in (after, "helm") and after != "preinstalled":
        yield SideEffect("Uninstall the present operator first: a cluster has room for one.")


def _of_software(edit: PoolEdit) -> Iterator[SideEffect]:
    was, now, operator = edit.was, edit.now, edit.new.operator
    if was.has_software and not now.has_software:
        text = "Our software leaves its nodes, with any driver that the operator installed."
        yield SideEffect(text, is_caution=True)
    if was.resource_name != now.resource_name:
        text = f"Its pods must request {now.resource_name} in place of {was.resource_name}."
        yield SideEffect(text, is_caution=True)
    if is_precompiled(was.spec) != is_precompiled(now.spec):
        text = "usePrecompiled replaces its NVIDIADriver, which restarts all its drivers at once."
        yield SideEffect(text, is_caution=True)
    elif was.driver != now.driver and was.driver.source == now.driver.source:
        yield SideEffect(
            "The operator evicts the GPU pods of one node at a time to change its driver."
            if now.driver.source == "operator"
            else "The new driver reaches new nodes only."
        )
    if any(t.effect == "NoExecute" and not t.is_tolerated_by(was.tolerations) for t in now.taints):
        yield SideEffect(
            "A new NoExecute taint evicts its pods, and its GPU software until that is updated."
        )
    if not (now.created or now.spec.node_names) and was.labels != now.labels:
        text = "gpufleet cannot label its nodes, so the edit applies once you relabel them."
        yield SideEffect(text, is_caution=True)
    if was.spec.mig != now.spec.mig:
        text = "A new MIG layout stops the pool's GPU pods, and on a cloud reboots its nodes."
        yield SideEffect(text, is_caution=True)
    if operator.delivery == "preinstalled" and was.plugin_config != now.plugin_config:
        yield SideEffect(
            "A preinstalled plugin does not reread its settings. Afterwards run: kubectl rollout "
            f"restart -n {operator.namespace} daemonset nvidia-device-plugin-daemonset "
            "nvidia-device-plugin-mps-control-daemon gpu-feature-discovery"
        )
