"""The cluster at one moment, as plain data. The checks look at nothing else."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property

from gpufleet.live.access import Stack
from gpufleet.live.daemon_sets import PodIndex, is_gpu_plugin, read_pods
from gpufleet.live.kube import DAEMON_SETS, POLICIES, Api, full_name, name_of, namespace_of
from gpufleet.merging import Json, dig
from gpufleet.plan.inputs import KubernetesObject
from gpufleet.plan.model import Plan
from gpufleet.plan.software import declared_objects

_DRA = "/apis/resource.k8s.io/v1"


@dataclass
class Snapshot:
    taken: datetime
    stack: Stack = field(default_factory=Stack)
    nodes: Sequence[Json] = ()
    policy: Json | None = None
    # Of the operator's namespace.
    config_maps: Sequence[Json] = ()
    # Of the controllers' namespaces.
    deployments: Sequence[Json] = ()
    # The plan's layers and every GPU device plugin, and the pods in their namespaces.
    daemon_sets: Sequence[Json] = ()
    pods: Sequence[Json] = ()
    resource_slices: Sequence[Json] = ()
    resource_claims: Sequence[Json] = ()
    # The live objects of each kind in `checked_objects`. A kind that the cluster lacks is absent.
    objects: Mapping[str, Sequence[Json]] = field(default_factory=dict)

    @cached_property
    def pod_index(self) -> PodIndex:
        return PodIndex(self.pods)

    def config_map(self, name: str) -> Json | None:
        return next((found for found in self.config_maps if name_of(found) == name), None)


def checked_objects(plan: Plan) -> dict[str, list[KubernetesObject]]:
    """Returns, by kind, the objects whose absence would break something in silence."""
    declared = (item for items in declared_objects(plan).values() for item in items)
    expected = (item for addon in plan.addons for item in addon.expected_objects(plan))
    plugin_config = f"{plan.operator.namespace}/{plan.operator.config_name}"
    by_kind: dict[str, list[KubernetesObject]] = {}
    for item in (*declared, *expected):
        # The device plugin's ConfigMap has a check of its own.
        if item.if_missing and full_name(item.manifest) != plugin_config:
            by_kind.setdefault(item.kind, []).append(item)
    return by_kind


def controllers_of(plan: Plan) -> list[tuple[str, str]]:
    """Returns the namespace and the name of each Deployment that keeps a layer running."""
    operator = [(plan.operator.namespace, "gpu-operator")] if plan.software_pools else []
    others = (layer.controller for pool in plan.pools for layer in pool.layers)
    return [*operator, *sorted(set(filter(None, others)))]


def read_snapshot(api: Api, plan: Plan, stack: Stack) -> Snapshot:
    """Reads the cluster with a number of requests that does not grow with its nodes."""
    nodes = api.nodes()
    patterns = {layer.daemon_set for pool in plan.pools for layer in pool.layers}
    daemon_sets = [
        found
        for found in api.items(DAEMON_SETS)
        if is_gpu_plugin(found) or any(re.search(each, name_of(found)) for each in patterns)
    ]
    uses_dra = any(pool.fabric and pool.fabric.device_class for pool in plan.pools)
    return Snapshot(
        taken=datetime.now(UTC),
        stack=stack,
        nodes=nodes,
        policy=api.get(f"{POLICIES}/{plan.operator.cluster_policy}"),
        config_maps=api.items(f"/api/v1/namespaces/{plan.operator.namespace}/configmaps"),
        deployments=[
            found
            for namespace in dict(controllers_of(plan))
            for found in api.items(f"/apis/apps/v1/namespaces/{namespace}/deployments")
        ],
        daemon_sets=daemon_sets,
        pods=read_pods(api, daemon_sets),
        resource_slices=api.items(f"{_DRA}/resourceslices") if uses_dra else (),
        resource_claims=api.items(f"{_DRA}/resourceclaims") if uses_dra else (),
        objects=dict(_read_objects(api, plan)),
    )


def _read_objects(api: Api, plan: Plan) -> Iterator[tuple[str, list[Json]]]:
    discover = cache(api.get)
    for kind, items in checked_objects(plan).items():
        version = items[0].manifest["apiVersion"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        namespaces = {namespace_of(item.manifest) for item in items}
        for served in dig(discover(base), "resources", default=()):
            if served["kind"] == kind and "/" not in served["name"]:
                scopes = [f"{base}/namespaces/{name}" if name else base for name in namespaces]
                yield kind, [o for scope in scopes for o in api.items(f"{scope}/{served['name']}")]
