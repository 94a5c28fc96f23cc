"""Kueue, with queues that follow from the pools."""

from collections.abc import Iterable, Iterator

from gpufleet.addons.queues.edits import effects_on_queues
from gpufleet.addons.queues.objects import (
    CHART,
    CONTROLLER,
    NAMESPACE,
    controller_settings,
    kueue_objects,
)
from gpufleet.merging import Json
from gpufleet.plan.addon import Addon, SideEffect
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Plan


class Queues(Addon):
    name, chart = "queues", CHART

    def chart_values(self, plan: Plan) -> Json | None:
        if not plan.spec.queues:
            return None
        return {
            # Our objects refer to the chart's by name.
            "fullnameOverride": CHART.name,
            "managerConfig": {"controllerManagerConfigYaml": controller_settings(plan)},
        }

    def objects(self, plan: Plan) -> Iterable[KubernetesObject]:
        return kueue_objects(plan) if plan.spec.queues else ()

    def expected_objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        # A queue's status stays as it was when Kueue stopped.
        if plan.spec.queues:
            yield KubernetesObject(
                CONTROLLER,
                manifest("apps/v1", "Deployment", CONTROLLER, NAMESPACE),
                if_missing="No job can be created or started in a queue's namespace.",
                ready_condition="Available",
            )

    def side_effects(self, old: Plan, new: Plan) -> Iterable[SideEffect]:
        return effects_on_queues(old, new)
