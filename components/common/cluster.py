"""What the cluster components of all clouds share."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import pulumi

from gpufleet.clouds import find_cloud
from gpufleet.merging import digest
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem
from gpufleet.spec.fleet import CloudName

from .args import ClusterArgs
from .base import Component, Steps, after
from .inputs import for_each
from .keys import given, is_output
from .options import package_of, place_of, with_providers
from .planning import (
    SOFTWARE_KEYS,
    ComponentConfig,
    Owner,
    Refusal,
    as_steps,
    check,
    final_check,
    keys_of,
    overrides_check,
    plan_for,
    recorded,
)
from .preflight import preflight

DEFAULT_NAME = "gpufleet"


def label_for(component: str) -> str:
    """Returns what the plan calls a cluster whose name is an Output, for naming its networks."""
    return f"gpufleet-{digest([pulumi.get_project(), pulumi.get_stack(), component])}"


class Cluster(Component):
    """A cluster that the stack creates, or one that it has looked up."""

    cloud: ClassVar[CloudName]
    kind: ClassVar[str]

    plan: Plan
    name: pulumi.Output[str]
    """Its name in the cloud."""
    id: pulumi.Output[str]
    """Its ID in the cloud."""
    version: pulumi.Output[str]
    """The control plane's Kubernetes version."""
    kubeconfig: pulumi.Output[str]
    """A secret. It holds no credential, but calls the cloud's login helper."""
    # What must exist before any GPU pool.
    ready: list[pulumi.Input[pulumi.Resource]]
    # What the inputs of its pools may refer to.
    late: dict[str, Any]

    @staticmethod
    def check_overrides(plan: Plan) -> None:
        """Refuses overrides that the provider does not know."""
        raise NotImplementedError

    def _declare(self) -> None:
        """Creates the cluster or looks it up, and prepares for the pools of its plan."""
        raise NotImplementedError

    def _prepare_pools(self, plan: Plan) -> Steps:
        """Looks up and declares what the plan's pools need of the cluster."""
        return ()

    def prepare_software(
        self, name: str, plan: Plan, opts: pulumi.ResourceOptions
    ) -> list[pulumi.Resource]:
        """Declares what the plan's software needs of the cloud."""
        return []

    def _from_args(
        self,
        name: str,
        args: ClusterArgs,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        cluster, stack = given(args), pulumi.get_stack()
        label, late_name = stack if name == DEFAULT_NAME else f"{stack}-{name}", None
        if is_output(args.name):
            if args.create is not False:
                cause = "is an Output, but the names of a new cluster's parts follow from it."
                raise Refusal(Problem(f"{name}.name", cause, "Give a plain value.", "output"))
            label, late_name = label_for(name), cluster.pop("name")
        shared = {key: cluster.pop(key, None) for key in ("tags", "preflight")}
        owner = Owner(name, {"cluster": ""})
        keys = keys_of(owner, {"cloud": self.cloud, "cluster": cluster, "pools": {}, **shared})
        plan = plan_for(owner, keys | place_of(find_cloud(self.cloud), opts), label)
        self.check_overrides(plan)
        preflight(plan, late_name, opts)
        self._from_plan(name, plan, late_name, opts)

    def _from_plan(
        self,
        name: str,
        plan: Plan,
        cluster_name: pulumi.Input[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        self.check_overrides(plan)
        self.plan, self.ready, self.late, self.options = plan, [], {}, opts
        self.given_name = _once_created(cluster_name or plan.cluster_name, opts)
        # The pools that were declared on it, and whether its software was.
        self.pool_names: set[str] = set()
        self.has_software = False
        self._facts: list[object] = []
        own_keys = (key.removeprefix("cluster.") for key in SOFTWARE_KEYS)
        inputs = recorded(plan, "cluster", plan.spec.cluster, *own_keys)
        inputs |= {"name": self.given_name, "tags": plan.tags or None}
        checks = final_check(plan) + overrides_check(
            plan, "cluster.overrides", plan.spec.cluster.overrides, plan.platform.cluster_resources
        )
        opts = self._own_options(after(with_providers(opts), checks))
        Component.__init__(self, self.kind, name, opts, inputs)
        self._declare()
        self.kubeconfig = pulumi.Output.secret(self.kubeconfig)
        self.register_outputs(
            {"name": self.name, "version": self.version, "kubeconfig": self.kubeconfig}
        )

    def _own_options(self, opts: pulumi.ResourceOptions) -> pulumi.ResourceOptions:
        return opts

    @property
    def cloud_provider(self) -> pulumi.ProviderResource | None:
        """The explicit provider that it was given, if any."""
        return self.get_provider(f"{package_of(self.plan.platform)}:index:Any")

    @property
    def pool(self) -> str | None:
        """The pool that has declared it for itself, having been given only a cluster's name."""
        config = self.plan.config
        return config.owner.pool if isinstance(config, ComponentConfig) else None

    def admit(self, plan: Plan) -> Steps:
        """Takes on a pool that its own plan lacks. Returns what the pool must wait for."""
        return [*self.judge_again(plan), *self._prepare_pools(plan)]

    def _judge(self, *facts: object) -> None:
        """Checks what the lookup of the cluster has returned, and keeps it for later plans."""
        self._facts += facts
        for each in facts:
            check(self.plan, each)

    def judge_again(self, plan: Plan) -> Steps:
        """Checks a plan against a cluster that was looked up. Returns what waits for that."""
        if self.plan.creates_cluster:
            return ()

        def judge(_: str) -> None:
            for each in self._facts:
                check(plan, each)

        return as_steps(self.id.apply(judge))

    def _grant_admins(
        self,
        deployer: str,
        grant: Callable[[str], list[pulumi.Resource]],
        spell: Callable[[str], str] = str,
    ) -> Steps:
        """Calls `grant` once for each admin, and for whoever runs Pulumi, who needs access too."""
        admins, granted = self.plan.spec.cluster.admins, set()
        if spell(deployer) not in map(spell, admins):
            pulumi.log.info(
                f"List {deployer} in cluster.admins, or the next deployer takes its access."
            )

        def grant_once(admin: str) -> list[pulumi.Resource]:
            if spell(admin) in granted:
                return []
            granted.add(spell(admin))
            return grant(spell(admin))

        return for_each((deployer, *admins), grant_once)


def _once_created(
    name: pulumi.Input[str], opts: pulumi.ResourceOptions | None
) -> pulumi.Input[str]:
    """Holds a lookup back until a cluster in `depends_on` exists.

    Not for other dependencies: while one of those is new, each pool would preview as replaced.
    """
    listed = opts.depends_on if opts else None
    for resource in listed if isinstance(listed, Sequence) else [listed]:
        if isinstance(resource, pulumi.CustomResource) and resource.pulumi_resource_type.endswith(
            (":Cluster", ":ManagedCluster")
        ):
            return resource.id.apply(lambda _: name)
    return name
