"""The inputs that the components send, flattened so that two plans can be compared."""

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from gpufleet.merging import is_free_map, is_under, normalize_key
from gpufleet.plan.inputs import CloudResource, Effects, KubernetesObject, Late, Role, Secret
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.nvidia_driver import nvidia_drivers
from gpufleet.plan.software import declared_objects


class Effect(StrEnum):
    """The worst first. Each value is what users see, in text and in JSON."""

    REPLACED = "replaced"
    REMOVED = "removed"
    ROLLS = "rolls its nodes"
    IN_PLACE = "in place"
    ADDED = "added"
    UNCHANGED = "unchanged"

    @property
    def rank(self) -> int:
        return list(Effect).index(self)


class Part(NamedTuple):
    """One resource, or one thing that is sent as a whole, and what changing it does."""

    # By dotted path.
    inputs: Mapping[str, Any]
    effects: Effects = Effects()
    ignored: tuple[str, ...] = ()


Footprint = Mapping[str, Part]
# A part's name, and the path of one of its inputs.
Place = tuple[str, str]


def _comparable(value: Any, exact: bool = False) -> Any:
    """Drops what makes no difference to a provider: spelling, secrecy and absent values."""
    if isinstance(value, Secret):
        return _comparable(value.value, exact)
    if isinstance(value, list):
        items = [_comparable(item) for item in value]
        return items[0] if len(items) == 1 and not isinstance(items[0], dict) else items
    if isinstance(value, Mapping):
        return {
            key if exact else normalize_key(key): _comparable(item, is_free_map(key))
            for key, item in value.items()
            if item is not None
        }
    return value


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict) and value and not is_free_map(key):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _cloud_parts(plan: Plan, resources: Mapping[Role, CloudResource]) -> Footprint:
    return {
        role: Part(
            dict(_flattened(_comparable(resource.inputs))) | {"(protect)": bool(resource.protect)},
            plan.platform.effects[role]._replace(create_only=resource.replace_on_changes),
            resource.ignore_changes,
        )
        for role, resource in resources.items()
    }


def _object_parts(objects: Iterable[KubernetesObject]) -> Footprint:
    return {
        f"{item.kind} {item.name}": Part({"manifest": item.manifest, "options": item.options})
        for item in objects
    }


class Footprints:
    """What a plan sends, for each pool and for each thing that pools share."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        objects = declared_objects(plan)
        cluster = plan.platform.cluster_resources(plan) if plan.creates_cluster else {}
        self.shared = {
            name: _object_parts(item for item in items if not item.pool)
            for name, items in objects.items()
        }
        access = (plan.spec.cluster.kubeconfig, plan.spec.cluster.context)
        self.shared["cluster"] = {
            **self.shared.pop(plan.cloud),
            **_cloud_parts(plan, cluster),
            "provider": Part({"access": access, "admins": plan.spec.cluster.admins}),
        }
        by_pool: dict[str | None, list[KubernetesObject]] = {}
        for item in (item for items in objects.values() for item in items):
            by_pool.setdefault(item.pool, []).append(item)
        self.pools = {pool.name: self._of(pool, by_pool.get(pool.name, ())) for pool in plan.pools}
        self.layers = {
            pool.name: {layer.name: _made_from(layer.made_from(plan)) for layer in pool.layers}
            for pool in plan.pools
        }

    def _of(self, pool: PoolPlan, objects: Iterable[KubernetesObject]) -> Footprint:
        plan, operator = self.plan, self.plan.operator
        drivers = nvidia_drivers(plan.spec, [pool]) if operator.delivery != "preinstalled" else []
        # Its share of the stack's outputs, of the plugin's ConfigMap and of the operator's values.
        shares = {"outputs": pool.outputs, "sharing": pool.plugin_config, "driver": drivers}
        delivery = (operator.delivery, operator.namespace, plan.spec.operator.argocd.namespace)
        resources = plan.platform.pool_resources(pool, plan) if pool.created else {}
        return {
            **_cloud_parts(plan, resources),
            **_object_parts(objects),
            "software": Part(shares | {"delivery": delivery}),
        }


def _made_from(source: object) -> object:
    if isinstance(source, KubernetesObject):
        return source.manifest["metadata"]["namespace"], source.manifest["spec"]["template"]
    return source


def differences(old: Footprint, new: Footprint) -> dict[Place, Effect]:
    """Returns each input that an update would change, with the effect of that."""
    found = {}
    for name in {**old, **new}:
        if name not in old or name not in new:
            is_the_clouds = (old.get(name) or new[name]).effects != Effects()
            found[name, ""] = Effect.REPLACED if is_the_clouds else Effect.IN_PLACE
            continue
        before, (after, _, ignored) = old[name].inputs, new[name]
        for path in {**before, **after}:
            if before.get(path) != after.get(path) and not _names(ignored, path):
                found[name, path] = _effect(new[name], path)
    return found


def _names(paths: Iterable[str], path: str) -> bool:
    return any(listed == "*" or is_under(path, normalize_key(listed)) for listed in paths)


def _keeps(part: Part, path: str) -> bool:
    if _names(part.effects.kept_with_block, path):
        return not any(is_under(left, path.rpartition(".")[0]) for left in part.inputs)
    return path not in part.inputs and _names(part.effects.kept_if_removed, path)


def _effect(part: Part, path: str) -> Effect:
    effects = part.effects
    if _keeps(part, path):
        return Effect.IN_PLACE
    if _names(effects.create_only + effects.provider_replaces, path):
        return Effect.REPLACED
    rolls = _names(effects.rolling, path) and not _names((*effects.in_place, "(protect)"), path)
    return Effect.ROLLS if rolls else Effect.IN_PLACE


def is_kept(new: Footprint, place: Place) -> bool:
    """Whether the input is gone from the new plan, and yet the resource keeps its value."""
    name, path = place
    return bool(path) and _keeps(new[name], path)


def is_looked_up(old: Footprint, new: Footprint, place: Place) -> bool:
    """Whether one side writes a value that the other looks up, so that the two may be equal."""
    name, path = place
    values = [side[name].inputs.get(path) for side in (old, new) if name in side]
    return None not in values and sum(isinstance(value, Late) for value in values) == 1
