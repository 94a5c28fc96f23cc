"""What going from one plan to another does, read off the inputs that each would send."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gpufleet.changes import side_effects
from gpufleet.changes.edits import Edit, applied, edits_between, shown_value
from gpufleet.changes.footprint import (
    Effect,
    Footprint,
    Footprints,
    Place,
    differences,
    is_kept,
    is_looked_up,
)
from gpufleet.plan.addon import PoolEdit, SideEffect
from gpufleet.plan.model import Plan


@dataclass(frozen=True)
class Change:
    """What happens to one pool, or to one thing that the pools share."""

    name: str
    effect: Effect
    # The effect of each key that changed, the worst first, and its old and its new value.
    causes: Mapping[str, Effect] = field(default_factory=dict)
    values: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # By layer, the key that restarts it on the nodes that stay.
    restarts: Mapping[str, str] = field(default_factory=dict)
    side_effects: tuple[SideEffect, ...] = ()

    @property
    def cautions(self) -> list[str]:
        return [each.text for each in self.side_effects if each.is_caution or each.loses_nodes]

    @property
    def notes(self) -> list[str]:
        return [each.text for each in self.side_effects if each.text not in self.cautions]

    @property
    def loses_nodes(self) -> bool:
        is_gone = self.effect in (Effect.REPLACED, Effect.REMOVED)
        return is_gone or any(each.loses_nodes for each in self.side_effects)


class Comparison(NamedTuple):
    # Every pool, with each loss of nodes first.
    pools: list[Change]
    # The cluster, the operator and the add-ons, where they change.
    shared: list[Change]


def compare(old: Plan, new: Plan) -> Comparison:
    had, has = old.spec.pools.keys(), new.spec.pools.keys()
    pools = [Change(name, Effect.ADDED, {f"pools.{name}": Effect.ADDED}) for name in has - had]
    for pool in map(old.pool, had - has):
        effects = tuple(side_effects.of_removal(pool))
        pools.append(
            Change(pool.name, Effect.REMOVED, {pool.key: Effect.REMOVED}, side_effects=effects)
        )
    shared = []
    if old.cloud == new.cloud:
        comparer = _Comparer(old, new)
        shared = [change for name in comparer.after.shared if (change := comparer.shared(name))]
        pools += map(comparer.pool, had & has)
    else:
        first = (SideEffect("Destroy the stack before you change its cloud."),)
        values = {"cloud": (old.cloud, new.cloud)}
        pools += (
            Change(name, Effect.REPLACED, {"cloud": Effect.REPLACED}, values, {}, first)
            for name in had & has
        )
    pools.sort(key=lambda change: (not change.loses_nodes, change.effect.rank, change.name))
    return Comparison(pools, shared)


def _worst(effects: Iterable[Effect]) -> Effect:
    return min(effects, key=lambda effect: effect.rank, default=Effect.UNCHANGED)


class _Comparer:
    """Finds the cause of a difference by trying each key alone, on the old plan and on the new."""

    def __init__(self, old: Plan, new: Plan) -> None:
        self.old, self.new = old, new
        self.before, self.after = Footprints(old), Footprints(new)
        self._trials = [
            (edit, side, Footprints(applied(edit, source, side.plan)))
            for edit in edits_between(old, new)
            for side, source in ((self.before, new), (self.after, old))
        ]
        cluster = self._differences(lambda side: side.shared["cluster"])
        # A pool goes with its cluster.
        replacing = {p: e for p, e in cluster.items() if p[0] == "cluster" and e == Effect.REPLACED}
        self._replace_all = self._causes(lambda side: side.shared["cluster"], replacing)

    def _differences(self, pick: Callable[[Footprints], Footprint]) -> dict[Place, Effect]:
        return differences(pick(self.before), pick(self.after))

    def _causes(
        self, pick: Callable[[Footprints], Footprint], changed: Mapping[Place, Effect]
    ) -> list[tuple[Effect, Edit]]:
        return [
            (changed[place], edit)
            for edit, side, trial in (self._trials if changed else ())
            for place in differences(pick(side), pick(trial)).keys() & changed.keys()
        ]

    def _described(
        self, name: str, found: list[tuple[Effect, Edit]]
    ) -> tuple[dict[str, Effect], dict[str, tuple[str, str]]]:
        causes: dict[str, Effect] = {}
        values = {}
        for effect, edit in sorted(found, key=lambda cause: (cause[0].rank, cause[1].key)):
            causes.setdefault(key := edit.name_for(name), effect)
            values[key] = (shown_value(edit, self.old, name), shown_value(edit, self.new, name))
        return causes, values

    def shared(self, name: str) -> Change | None:
        def pick(side: Footprints) -> Footprint:
            return side.shared[name]

        changed = self._differences(pick)
        parts = {"cluster": self.new.platform, **{addon.name: addon for addon in self.new.addons}}
        effects = tuple(parts[name].side_effects(self.old, self.new)) if name in parts else ()
        if not changed and not effects:
            return None
        effect = _worst(changed.values())
        if changed and not (pick(self.before) and pick(self.after)):
            effect = Effect.ADDED if pick(self.after) else Effect.REMOVED
        return Change(name, effect, *self._described("", self._causes(pick, changed)), {}, effects)

    def pool(self, name: str) -> Change:
        def pick(side: Footprints) -> Footprint:
            return side.pools[name]

        changed = self._differences(pick)
        was, now = self.old.pool(name), self.new.pool(name)
        inherited = self._replace_all if now.created else []
        causes, values = self._described(name, self._causes(pick, changed) + inherited)
        effect = _worst([*changed.values(), *causes.values()])
        edit = PoolEdit(self.old, was, self.new, now, list(causes))
        sides = pick(self.before), pick(self.after)
        found = side_effects.of_inputs(
            kept=any(is_kept(sides[1], place) for place in changed),
            looked_up=any(is_looked_up(*sides, place) for place in changed),
        )
        if was.created != now.created:
            effect = Effect.REMOVED if was.created else Effect.ADDED
            causes = dict.fromkeys(causes, effect)
            return Change(name, effect, causes, values, {}, (side_effects.of_new_owner(was),))
        if effect == Effect.REPLACED:
            return Change(
                name, effect, causes, values, {}, (*side_effects.of_replacement(was), *found)
            )
        effects = (*side_effects.of_edit(edit), *found, *side_effects.of_overrides(causes))
        return Change(name, effect, causes, values, self._restarts(name), effects)

    def _restarts(self, pool: str) -> dict[str, str]:
        before, after = self.before.layers[pool], self.after.layers[pool]
        return {
            layer: next(
                (
                    edit.key
                    for edit, side, trial in self._trials
                    if side.layers[pool][layer] != trial.layers[pool].get(layer)
                ),
                "several keys",
            )
            for layer in after
            if layer in before and before[layer] != after[layer]
        }
