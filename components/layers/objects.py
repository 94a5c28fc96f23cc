"""Declares the plan's Kubernetes objects, each after what it waits for."""

from collections.abc import Iterable, Mapping
from typing import Any

import pulumi
import pulumi_kubernetes as k8s
from pydantic.alias_generators import to_snake

from gpufleet.components.common import Component, LateValues, Steps, filled_in
from gpufleet.plan.inputs import KubernetesObject, Stage
from gpufleet.plan.objects import HELM_API, RBAC

# The SDK's module for each API that has one. Anything else is a custom resource.
_MODULES = {"v1": "core.v1", "apps/v1": "apps.v1", f"{RBAC}/v1": "rbac.v1", HELM_API: "helm.v3"}


def declare(
    owner: Component, item: KubernetesObject, late: LateValues, after: Steps
) -> pulumi.Resource:
    name, opts = f"{owner.prefix}-{item.name}", owner.child(after, **filled_in(item.options, late))
    inputs = {to_snake(key): value for key, value in filled_in(item.manifest, late).items()}
    if inputs["api_version"] not in _MODULES:
        return k8s.apiextensions.CustomResource(name, **inputs, opts=opts)
    kind: Any = k8s
    for part in (*_MODULES[inputs.pop("api_version")].split("."), inputs.pop("kind")):
        kind = getattr(kind, part)
    resource: pulumi.Resource = kind(name, **inputs, opts=opts)
    return resource


def declare_all(
    owners: Mapping[Any, Component],
    items: Iterable[KubernetesObject],
    late: LateValues,
    stages: Mapping[Stage, Steps],
    first: Steps = (),
) -> dict[KubernetesObject, pulumi.Resource]:
    """Declares each object under the owner of its group. All of them wait for `first`."""
    made: dict[KubernetesObject, pulumi.Resource] = {}
    for item in items:
        after = list(first)
        for step in item.after:
            if isinstance(step, KubernetesObject):
                after.append(made[step])
            else:
                after += made.values() if step == "everything" else stages[step]
        made[item] = declare(owners[item.group], item, late, after)
    return made
