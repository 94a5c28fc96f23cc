"""Swaps a pool under a PodDisruptionBudget, which the real API server enforces."""

import json

import pytest

from gpufleet import pod_template
from gpufleet.cli import main
from gpufleet.live.kube import is_deleted, is_ready, name_of
from gpufleet.plan.inputs import manifest
from gpufleet.spec.stack_file import read_stack
from tests.sandbox.cluster import assert_healthy, create, kubectl, placed
from tests.support import write_stack

pytestmark = pytest.mark.sandbox

OLD = {"machine": "g5.xlarge", "nodes": 3, "group": "serve"}
NEW = {"machine": "g6.12xlarge", "group": "serve"}
PODS = "/api/v1/namespaces/default/pods"


def fewest_ready(sandbox, listed):
    """Replays every change to a pod that the API server has recorded since it gave this list."""
    since = listed["metadata"]["resourceVersion"]
    path = f"{PODS}?watch=true&timeoutSeconds=2&resourceVersion={since}"
    ready = {name_of(pod) for pod in listed["items"] if is_ready(pod)}
    counts = [len(ready)]
    for event in map(json.loads, kubectl(sandbox, "get", "--raw", path).splitlines()):
        pod = event["object"]
        ready.discard(name_of(pod))
        if is_ready(pod) and not is_deleted(pod) and event["type"] != "DELETED":
            ready.add(name_of(pod))
        counts.append(len(ready))
    return min(counts)


def test_a_pool_is_swapped_and_the_budget_holds(sandbox_of, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("gpufleet.live.drain.evict.SECONDS_BETWEEN_ROUNDS", 0.3)
    path = write_stack(tmp_path, "eks", {"old": OLD})

    def up(**pools):
        plan = sandbox.load(read_stack(write_stack(tmp_path, "eks", pools)))
        sandbox.up()
        return plan

    def drain(*flags, expect):
        access = ("--kubeconfig", str(sandbox.control_plane.kubeconfig))
        status = main(["drain", str(path), "old", *access, *flags])
        output = "".join(capsys.readouterr())
        assert status == expect, output
        return output

    def cordoned():
        return [name_of(node) for node in sandbox.api.nodes() if node["spec"].get("unschedulable")]

    def set_budget(pods):
        change = json.dumps({"spec": {"minAvailable": pods}})
        kubectl(sandbox, "patch", "pdb", "web", "--type", "merge", "-p", change)
        kubectl(sandbox, "wait", "pdb/web", f"--for=jsonpath={{.status.desiredHealthy}}={pods}")

    with sandbox_of(read_stack(path)) as sandbox:
        template = dict(pod_template(up(old=OLD), "serve", "example.com/web:1"))
        template["metadata"] = {"labels": {"app": "web"}}
        template["spec"] |= {"restartPolicy": "Always"}
        selector = {"selector": {"matchLabels": {"app": "web"}}}
        web = selector | {"replicas": 3, "template": template}
        budget = manifest("policy/v1", "PodDisruptionBudget", "web", spec=selector)
        create(sandbox, [manifest("apps/v1", "Deployment", "web", spec=web), budget])
        assert set(placed(sandbox).values()) == {"old-0", "old-1", "old-2"}
        listed = sandbox.api.get(PODS)
        set_budget(2)
        assert "No other node would admit" in drain(expect=1)
        # With nowhere to go, the first pod's successor never starts, and the budget keeps the rest.
        output = drain("--force", "--timeout", "1", expect=1)
        assert "The disruption budget web needs 2 healthy pods" in output
        assert len(cordoned()) == 3
        drain("--undo", expect=0)
        assert None not in placed(sandbox).values()

        assert_healthy(sandbox, up(old=OLD, new=NEW))
        set_budget(3)
        assert "The PodDisruptionBudget default/web allows no eviction" in drain(
            "--force", expect=1
        )
        assert not cordoned()
        set_budget(2)
        drain(expect=0)
        assert cordoned() == ["old-0", "old-1", "old-2"]

        assert_healthy(sandbox, up(new=NEW))
        assert list(placed(sandbox).values()) == ["new-0"] * 3
        assert fewest_ready(sandbox, listed) == 2
