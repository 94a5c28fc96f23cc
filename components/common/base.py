"""The base of all components."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pulumi

from gpufleet.api import check_facts
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.problems import Problem, RefusedError, shown


class Refusal(RefusedError, pulumi.RunError):  # noqa: N818
    """A refusal inside a program. The engine prints a RunError without a traceback."""


def report(problems: Iterable[Problem]) -> None:
    """Logs the warnings, and raises the errors."""
    found = list(problems)
    for warning in shown(problem for problem in found if problem.is_warning):
        pulumi.log.warn(str(warning))
    if errors := [problem for problem in found if not problem.is_warning]:
        raise Refusal(*errors)


def check(plan: Plan, facts: object) -> None:
    """Puts what a lookup has returned before the rules."""
    report(check_facts(plan, facts))


def is_not_found(error: Exception) -> bool:
    """Whether a failed lookup means that the thing is absent. Providers say so in words only."""
    return bool(re.search(r"not ?found|couldn't find|\b404\b", str(error), re.IGNORECASE))


def known_after(resource: pulumi.CustomResource, name: str) -> pulumi.Output[str]:
    """Returns a name that a preview knows, unless its resource is created or replaced.

    A provider may blank its other outputs for an update, and then every pool that reads one
    would be previewed as replaced.
    """
    return resource.id.apply(lambda _: name)


def with_deployer(deployer: str, admins: Sequence[str]) -> list[str]:
    """Returns the admins, and whoever runs Pulumi, who needs the cluster too."""
    if deployer not in admins:
        pulumi.log.info(
            f"List {deployer} in cluster.admins, or the next deployer takes its access."
        )
    return sorted({deployer, *admins})


class Component(pulumi.ComponentResource):
    def __init__(self, kind: str, name: str, opts: pulumi.ResourceOptions | None) -> None:
        super().__init__(f"gpufleet:index:{kind}", name, None, opts)
        self.prefix = name
        # Pulumi does not pass a component's dependencies on to its children.
        self._depends_on = opts.depends_on if opts else None

    def child(
        self, after: Sequence[pulumi.Input[pulumi.Resource]] = (), **options: Any
    ) -> pulumi.ResourceOptions:
        own = pulumi.ResourceOptions(parent=self, depends_on=list(after), **options)
        return pulumi.ResourceOptions(depends_on=self._depends_on).merge(own)


class Pool(Component):
    """A GPU pool that the stack creates."""

    # Its name in the cloud. Unknown in a preview that creates or replaces it.
    name: pulumi.Output[str]
    plan: PoolPlan


class Cluster(Component):
    """A cluster that the stack creates, or one that it has looked up."""

    plan: Plan
    name: pulumi.Output[str]
    id: pulumi.Output[str]
    version: pulumi.Output[str]
    kubeconfig: pulumi.Output[str]
    # What must exist before any GPU pool.
    ready: list[pulumi.Resource]
    # What the inputs of its pools may refer to.
    late: dict[str, Any]

    def finish(self) -> None:
        self.kubeconfig = pulumi.Output.secret(self.kubeconfig)
        self.register_outputs({"name": self.name})
