"""What was protected is not lost until an update has applied a written `protect: false`."""

import pytest

from gpufleet.live.kube import labels_of
from gpufleet.problems import FailedError
from gpufleet.sandbox.nodes import NODES
from tests.support import A100, EXISTING, PLAIN, RESERVED, stack

pytestmark = pytest.mark.sandbox

PROTECTED_BY_THE_PROGRAM = """\
import pulumi
from gpufleet import make_plan
from gpufleet.stacks import deploy

keys = ("cloud", "cluster", "pools", "operator", "charts")
plan = make_plan({key: pulumi.Config("gpufleet").get(key) for key in keys})
deploy(plan, opts=pulumi.ResourceOptions(protect=%s))
"""


def gpu_nodes(sandbox):
    nodes = sandbox.api.items(NODES)
    return {node["metadata"]["uid"] for node in nodes if "gpufleet/pool" in labels_of(node)}


def update(sandbox):
    """Skips the preview, which would stop a refused update before the engine is put to the test."""
    sandbox.engine.stream("up", "--yes", "--skip-preview", show=False)


def assert_refused(sandbox, words="marked for protection"):
    before = gpu_nodes(sandbox)
    assert before
    with pytest.raises(FailedError, match=words):
        update(sandbox)
    assert gpu_nodes(sandbox) == before


def test_no_single_edit_loses_a_reserved_pool_or_a_cluster(sandbox_of):
    def with_pools(cluster=None, **edits):
        pools = {"held": PLAIN["aks"] | RESERVED["aks"], "plain": PLAIN["aks"]}
        pools = {name: pool | edits.get(name, {}) for name, pool in pools.items()}
        return stack("aks", pools, cluster=cluster or {})

    lifted, spot = {"protect": False}, {"capacity": "spot"}
    with sandbox_of(with_pools()) as sandbox:
        update(sandbox)
        first = gpu_nodes(sandbox)
        for config in (with_pools(held=spot), with_pools(held=spot | lifted)):
            sandbox.load(config)
            assert_refused(sandbox)
        # Not loaded, as the sandbox would then add nodes for a pool that others own.
        sandbox.load(with_pools())
        disowned = with_pools(plain={"create": False, "selector": {"agentpool": "plain"}})
        sandbox.engine.run("config", "set", "gpufleet:pools", disowned.values["gpufleet:pools"])
        assert_refused(sandbox, "cannot hand it over")

        sandbox.load(with_pools(held=lifted))
        update(sandbox)
        assert gpu_nodes(sandbox) == first
        sandbox.load(with_pools(lifted | {"systemPool": "Standard_D8s_v5"}, held=lifted))
        assert_refused(sandbox)

        sandbox.load(with_pools(held=spot))
        update(sandbox)
        assert len(gpu_nodes(sandbox) & first) == 1


def test_a_programs_own_protect_option_reaches_the_pools(sandbox_of):
    def load(sandbox, protect, **pool):
        # A preinstalled operator makes the provider update ConfigMaps in place, if it can.
        sandbox.load(
            stack(
                "aks",
                {"work": PLAIN["aks"] | pool},
                cluster=EXISTING["aks"],
                operator={"delivery": "preinstalled"},
            )
        )
        (sandbox.engine.project / "__main__.py").write_text(PROTECTED_BY_THE_PROGRAM % protect)

    with sandbox_of(stack("none")) as sandbox:
        load(sandbox, True)
        sandbox.up()
        for protect in (True, None):
            load(sandbox, protect, machine=A100)
            assert_refused(sandbox)
