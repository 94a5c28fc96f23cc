"""Follows the simplest advice on random pools, where the rules meet in ways that no table has."""

import random
import re

import pytest

from tests.rules.advice import pool, remove_it
from tests.rules.test_rules import problems_of
from tests.support import MACHINES, PLAIN, RESERVED, SLICED, stack

CHOICES = {
    "capacity": ["spot", "flex-start", "on-demand", "capacity-block"],
    "fabric": ["auto", "efa", "infiniband", "roce", "tcpxo", "tcpx", {"type": "auto", "nics": 2}],
    "driver": ["operator", {"version": "580.173.02"}],
    "os": ["ubuntu", "cos", "azurelinux"],
    "nodes": [0, 3, {"min": 1, "max": 4}],
    "sharing": [SLICED["sharing"]],
    "mig": ["1g.10gb"],
    "gpu": ["H100"],
}


def errors_of(config):
    return [problem for problem in problems_of(config) if not problem.is_warning]


def way_to_follow(problem):
    if problem.fix == "Remove it.":
        return remove_it
    told = re.match(r"Use ([-a-z]+)\.", problem.fix)
    return told and pool(**{problem.key.split(".")[2]: told[1]})


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_advice_draws_no_refusal_that_it_did_not_foretell(cloud):
    dice, followed = random.Random(cloud), 0
    for _ in range(300):
        keys = {key: dice.choice(CHOICES[key]) for key in dice.sample(list(CHOICES), 3)}
        base = PLAIN[cloud] | dice.choice([{}, {}, RESERVED[cloud]])
        config = stack(cloud, {"a": base | keys | {"machine": dice.choice(list(MACHINES[cloud]))}})
        before = errors_of(config)
        for problem in before:
            if follow := way_to_follow(problem):
                followed += 1
                known = {(each.key, each.code) for each in before if each is not problem}
                for after in errors_of(follow(config, problem)):
                    is_foretold = after.cause in problem.fix
                    assert is_foretold or (after.key, after.code) in known, (problem, config.values)
    assert followed > 100
