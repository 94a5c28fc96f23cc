"""A stack that moves from `deploy` to the components, for every stack of the golden files."""

from dataclasses import replace

import pytest

from gpufleet.api import build_plan
from gpufleet.merging import leaves
from gpufleet.spec.record import config_in
from gpufleet.spec.stack_file import read_stack
from gpufleet.stacks import run
from tests.compatibility.stacks import STACKS
from tests.components.library.by_hand import by_hand
from tests.support import Rendered


def what_the_engine_compares(rendered):
    resources = {
        urn: {"provider": rendered.providers.get(urn), **resource, "dependsOn": None}
        for urn, resource in rendered.by_urn.items()
    }
    # The override that AKS priorities need shows among the inputs of the cluster's component.
    told = ("inputs", "overrides", "autoScalerProfile", "expander")
    return {path: value for path, value in leaves(resources) if path[1:] != told}


@pytest.mark.parametrize("name", STACKS)
def test_the_components_declare_the_same_and_record_the_same_plan(name):
    config = read_stack(STACKS[name])
    # Without the engine, an encrypted value is only a text that stands for it.
    config = replace(config, secret_keys=frozenset())
    records = []

    def recording(declare):
        return lambda: declare().record.apply(records.append)

    before = what_the_engine_compares(Rendered(config, program=recording(lambda: run().software)))
    moved = Rendered(config, program=recording(lambda: by_hand(config, late=True)))
    assert what_the_engine_compares(moved) == before

    plan = build_plan(config)
    assert len(records) == 2
    for record in records:
        read_back = build_plan(config_in(record))
        assert read_back.operator == plan.operator
        assert read_back.cluster_name == plan.cluster_name or plan.cloud == "none"
        assert [(pool.outputs, pool.layers) for pool in read_back.pools] == [
            (pool.outputs, pool.layers) for pool in plan.pools
        ]
