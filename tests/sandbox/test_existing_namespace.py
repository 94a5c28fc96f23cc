import pytest

from gpufleet.api import build_plan
from gpufleet.live.kube import labels_of
from tests.sandbox.cluster import assert_healthy
from tests.support import stack

pytestmark = pytest.mark.sandbox

PRIVILEGED = {"pod-security.kubernetes.io/enforce": "privileged"}
POOLS = {
    name: {"nodeNames": [name], "gpu": {"model": model, "count": 2}, "mig": mig}
    for name, model, mig in (
        ("uneven", "H100", {"layout": {"3g.40gb": 1, "2g.20gb": 2}}),
        ("balanced", "A30", "all-balanced"),
        ("even", "A100-40GB", "1g.10gb"),
    )
}


def in_namespace(name, create):
    return stack("none", POOLS, operator={"namespace": name, "createNamespace": create})


def test_a_namespace_that_the_stack_does_not_own_outlives_it(sandbox_of):
    def namespace(name):
        return sandbox.api.get(f"/api/v1/namespaces/{name}")

    # The sandbox supplies the namespace, as it does all that a stack expects to find.
    with sandbox_of(in_namespace("theirs", False)) as sandbox:
        labels = labels_of(namespace("theirs"))
        sandbox.up()
        assert labels_of(namespace("theirs")) == labels | PRIVILEGED != labels
        assert_healthy(sandbox, build_plan(in_namespace("theirs", False)))
        sandbox.destroy()
        assert labels_of(namespace("theirs")) == labels

        sandbox.load(in_namespace("ours", True))
        sandbox.up()
        created = namespace("ours")["metadata"]["uid"]
        sandbox.load(in_namespace("ours", False))
        sandbox.up()
        assert namespace("ours")["metadata"]["uid"] == created
        assert [namespace(name)["status"]["phase"] for name in ("ours", "theirs")] == ["Active"] * 2
