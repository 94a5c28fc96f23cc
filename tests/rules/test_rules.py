"""Runs the cases of every rule, which are in the files named cases*.py.

Each has CASES, by a rule's code. It may also have VALID: stacks that draw no complaint.
"""

import re
from importlib import import_module

import pytest

from gpufleet.api import build_plan, check_facts, every_rule
from gpufleet.clouds import find_cloud
from gpufleet.plan.cloud import Cloud, Limits
from gpufleet.problems import RefusedError
from gpufleet.spec.fleet import FleetSpec
from tests.rules.advice import ELSEWHERE, remove_it
from tests.rules.stacks import Case
from tests.spec.test_advice import paths
from tests.support import FAST, PLAIN, ROOT, refusal, stack, stack_with_pool

TABLES = [
    import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for path in sorted(ROOT.glob("tests/**/cases*.py"))
]
CASES = [
    (code, Case.of(case))
    for table in TABLES
    for code, cases in table.CASES.items()
    for case in cases
]


def problems_of(config, facts=None):
    try:
        plan = build_plan(config)
    except RefusedError as refused:
        return refused.problems
    if not facts:
        return plan.warnings
    return check_facts(plan, facts(plan) if callable(facts) else facts)


@pytest.mark.parametrize(("code", "case"), CASES, ids=[code for code, _ in CASES])
def test_rule(code, case):
    said = problems_of(case.config, case.facts)
    matching = [p for p in said if p.code == code and re.search(case.words, str(p), re.S)]
    assert matching, said
    problem = matching[0]
    assert problem.is_warning == case.warns

    is_plain = problem.fix == "Remove it." and not case.facts
    followed = case.followed or (remove_it if is_plain else None)
    if problem.fix or not case.warns:
        assert followed, "Say how to follow this advice: see tests/rules/advice.py."
    if followed and followed is not ELSEWHERE:
        config = followed(case.config, problem) if callable(followed) else followed
        after = problems_of(config, case.facts)
        assert [p for p in after if not p.is_warning or (case.warns and p.code == code)] == []


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_a_refused_override_points_to_a_key_that_exists_or_says_what_is_not_supported(cloud):
    uses = {
        use for effects in find_cloud(cloud).effects.values() for use in effects.derived.values()
    }
    for use in uses - {"the pool's name"}:
        if use.endswith("."):
            assert "not supported" in use
        else:
            # Below `overrides`, the names are the provider's.
            key = tuple(use.split("."))[:2]
            assert {key, ("pools", "a", *key)} & set(paths(FleetSpec)), use


def test_every_rule_has_a_case():
    assert sorted(rule.code for rule in every_rule()) == sorted({code for code, _ in CASES})


@pytest.mark.parametrize(
    "config", [config for table in TABLES for config in getattr(table, "VALID", ())]
)
def test_valid_stack_draws_no_complaint(config):
    assert build_plan(config).warnings == ()


def test_all_errors_come_at_once():
    pools = {
        "a": {"machine": "g6.xlarg", "nodez": 1, "labels": {"k8s.io/x": "y"}},
        "b": {"machine": "g6.xlarge", "taints": ["broken"], "mig": "1g.5gb"},
    }
    lines = refusal(stack("eks", pools, operator="v24.9.0", monitorng="true")).splitlines()
    assert sorted(line.partition(": ")[0] for line in lines) == [
        "monitorng",
        "operator.version",
        "pools.a.labels.k8s.io/x",
        "pools.a.machine",
        "pools.a.nodez",
        "pools.b.mig",
        "pools.b.taints[0]",
    ]


def test_a_malformed_key_is_not_also_reported_as_absent():
    assert (
        len(refusal(stack_with_pool("eks", **FAST["eks"] | {"zones": {"a": 1}})).splitlines()) == 1
    )
    assert len(refusal(stack("eks", {"a": "g6.xlarge"})).splitlines()) == 1
    assert len(refusal(stack("gke", {"a b": PLAIN["gke"]})).splitlines()) == 1


def test_the_region_is_required():
    assert refusal(stack("eks", **{"aws:region": ""})).startswith("aws:region: is required")


@pytest.mark.parametrize("stray", [{"cluster": {"nodes": 3}}, {"count": "2"}])
def test_a_stray_key_hides_no_error_that_merely_uses_its_word(stray):
    pools = {"a": {"machine": "g6.xlarg", "count": 2, "labels": {"k8s.io/x": "y"}}}
    keys = [problem.key for problem in problems_of(stack("eks", pools, **stray))]
    assert {"pools.a.machine", "pools.a.labels.k8s.io/x"} <= set(keys)


def test_a_rule_is_skipped_where_a_key_that_it_reads_is_malformed():
    pool = {"machine": "p9.48xlarge", "gpu": {"model": "H200", "count": "many"}}
    assert [p.key for p in problems_of(stack("eks", {"a": pool}))] == ["pools.a.gpu.count"]


def test_a_new_cloud_gets_the_rules_that_hold_on_every_cloud(monkeypatch):
    class Another(Cloud):
        name, title, limits = "none", "Another", Limits(cluster_keys=("context",))

    monkeypatch.setattr("gpufleet.api.find_cloud", lambda _: Another())
    config = stack("none", {"a": {"sharing": {"mode": "mps", "replicas": 1}}}, operator="v1.0.0")
    codes = {problem.code for problem in problems_of(config)}
    assert codes == {"replicas_are_in_range", "operator_version_is_supported"}


def test_only_the_first_few_dozen_errors_are_printed():
    lines = refusal(stack("eks", tags={f"aws:{n}": "x" for n in range(10_000)})).splitlines()
    assert (len(lines), lines[-1]) == (41, "...: 9,960 more are not shown. Fix these first.")
