"""Checks a plan against the cloud account, before any resource is registered."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version

import pulumi

from gpufleet.api import check_facts
from gpufleet.plan.model import Plan
from gpufleet.problems import Problem
from gpufleet.pulumi_private import wait_for
from gpufleet.spec.fields import OPAQUE

from .account import Account
from .asking import Asker
from .planning import report


def preflight(
    plan: Plan,
    cluster_name: pulumi.Input[str] | None = None,
    opts: pulumi.ResourceOptions | None = None,
) -> None:
    """Logs what may go wrong with the update, and raises Refusal for what is certain to.

    `opts` are those that the plan's resources get. It cannot wait for a name that is an Output,
    and then only warns.
    """
    if plan.spec.preflight == "off" or not (plan.created_pools or plan.creates_cluster):
        return
    opts = opts or pulumi.ResourceOptions()
    kind: type[Account] = import_module(f"..{plan.cloud}.preflight", __package__).ACCOUNT
    account = kind(plan, Asker(kind.package, _invoke_options(kind.package, plan, opts)))
    name = plan.cluster_name if cluster_name is None else cluster_name
    facts = wait_for(
        account.gather(name if isinstance(name, str) and not OPAQUE.search(name) else None)
    )
    # What the fleet waits for may be its reservation, or a request for quota.
    may_refuse = plan.spec.preflight == "on" and not opts.depends_on
    problems = (problem for each in facts for problem in check_facts(plan, each))
    judged = (_with_a_way_out(p) if may_refuse else replace(p, is_warning=True) for p in problems)
    report(judged, plan.config)


def _invoke_options(package: str, plan: Plan, opts: pulumi.ResourceOptions) -> pulumi.InvokeOptions:
    """Returns options that reach the provider which the resources will have."""
    given = opts.providers.values() if isinstance(opts.providers, Mapping) else opts.providers or ()
    own = (each for each in (opts.provider, *given) if each and each.package == package)
    # Without the SDK's version, the engine would start a second default provider.
    return pulumi.InvokeOptions(opts.parent, next(own, None), version(plan.platform.sdk))


def _with_a_way_out(problem: Problem) -> Problem:
    way_out = () if problem.is_warning else ("To go on anyway, set preflight: warn.",)
    return replace(problem, lines=(*problem.lines, *way_out))
