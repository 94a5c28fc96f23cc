"""Sharing, agents and the three deliveries, on the real API server and scheduler."""

import json
from dataclasses import replace

import pytest

from gpufleet import workload_manifests
from gpufleet.api import build_plan
from gpufleet.live.kube import daemon_set_of, name_of
from gpufleet.sandbox.engine import PulumiError
from gpufleet.sandbox.supervisor import NO_OPERATORS
from tests.sandbox.cluster import (
    assert_healthy,
    create,
    kubectl,
    placed,
    pools_by_daemon_set,
    steps,
)
from tests.support import EXISTING, FAST, PLAIN, ROOT, SLICED, stack

pytestmark = pytest.mark.sandbox

AGENTS = {"probe": {"image": "example.com/probe:1", "pools": ["a"]}}


def agent_pods(sandbox):
    return [pod for pod in sandbox.api.items("/api/v1/pods") if daemon_set_of(pod) == "probe"]


@pytest.mark.parametrize(
    ("driver", "runtime_class"), [("cloud", "nvidia-container-runtime"), ("operator", "nvidia")]
)
def test_an_agent_waits_for_the_operator_and_four_pods_share_a_gpu(
    sandbox_of, driver, runtime_class
):
    pool = PLAIN["aks"] | {"driver": driver, "capacity": "spot"}
    shared_nics = FAST["aks"] | {"driver": driver, "fabric": {"type": "auto", "nics": "shared"}}
    config = stack("aks", {"a": pool | SLICED, "b": shared_nics}, agents=AGENTS, monitoring="true")
    plan = build_plan(config)
    with sandbox_of(config) as sandbox:
        (sandbox.folder / NO_OPERATORS).touch()
        sandbox.up()  # which the agent does not hold up
        assert agent_pods(sandbox) == []
        # Not for want of its RuntimeClass: the DaemonSet wants no pod yet.
        path = "/apis/apps/v1/namespaces/gpu-operator/daemonsets/probe"
        assert sandbox.api.get(path)["status"]["desiredNumberScheduled"] == 0

        (sandbox.folder / NO_OPERATORS).unlink()
        sandbox.settle()
        (agent,) = agent_pods(sandbox)
        assert (agent["spec"]["nodeName"], agent["spec"]["runtimeClassName"]) == (
            "a-0",
            runtime_class,
        )
        assert_healthy(sandbox, plan)

        (pod,) = workload_manifests(plan, "a")
        create(sandbox, [pod | {"metadata": {"name": f"pod-{index}"}} for index in range(5)])
        assert sorted(placed(sandbox).values(), key=str) == [None, *["a-0"] * 4]


def test_kuartis_on_a_preinstalled_openshift_operator(sandbox_of):
    pool = {"nodeNames": ["gpu-1"], "gpu": "T4", "sharing": {"mode": "kuartis", "replicas": 3}}
    cluster = {"context": "lab", "openshift": True}
    config = stack("none", {"a": pool}, cluster=cluster, operator={"delivery": "preinstalled"})
    with sandbox_of(config) as sandbox:
        sandbox.up()
        assert_healthy(sandbox, plan := build_plan(config))
        assert "nvidia-device-plugin-daemonset" not in pools_by_daemon_set(sandbox)
        create(sandbox, workload_manifests(plan, "a"))
        assert placed(sandbox) == {"workload-a": "gpu-1"}


def test_a_preinstalled_policy_is_read_and_never_changed(sandbox_of):
    def shared(replicas):
        pool = {"gpu": "T4", "taints": ["team=a:NoSchedule"]}
        pool["sharing"] = {"mode": "time-slicing", "replicas": replicas}
        return stack("none", {"a": pool}, operator={"delivery": "preinstalled"}, agents=AGENTS)

    def policy():
        return sandbox.api.get("/apis/nvidia.com/v1/clusterpolicies/cluster-policy")["spec"]

    with sandbox_of(shared(4)) as sandbox:
        theirs = {"spec": {"operator": {"runtimeClass": "theirs"}}}
        sandbox.api.patch("/apis/nvidia.com/v1/clusterpolicies/cluster-policy", theirs)
        original = policy()
        with pytest.raises(
            PulumiError, match="kubectl patch clusterpolicy cluster-policy"
        ) as refused:
            sandbox.engine.stream("preview", show=False)
        assert "Traceback" not in refused.value.output
        assert policy() == original

        sandbox.up()  # runs the printed command
        assert_healthy(sandbox, build_plan(shared(4)))
        assert agent_pods(sandbox)[0]["spec"]["runtimeClassName"] == "theirs"
        patched = policy()

        sandbox.load(shared(2))
        assert steps(sandbox) == ["update ConfigMap operator-device-plugin"]
        sandbox.destroy()
        assert policy() == patched
        assert sandbox.api.get("/api/v1/namespaces/gpu-operator/configmaps/gpufleet-device-plugin")
        sandbox.up()  # takes the ConfigMap over
        assert_healthy(sandbox, build_plan(shared(2)))


def test_argo_cd_on_an_existing_cluster(sandbox_of):
    pools = {"a": PLAIN["eks"] | SLICED | {"nodes": {"max": 2}}}
    with sandbox_of(
        stack("eks", pools, cluster=EXISTING["eks"], operator={"delivery": "argocd"})
    ) as box:
        box.up()
        (application,) = json.loads(kubectl(box, "get", "applications", "-A", "-o", "json"))[
            "items"
        ]
        config = application["spec"]["source"]["helm"]["valuesObject"]["devicePlugin"]["config"]
        assert box.api.get(f"/api/v1/namespaces/gpu-operator/configmaps/{config['name']}")
        assert steps(box) == []
        box.destroy()
        assert (
            kubectl(box, "get", "applications,nodes", "-A", "-o", "name") == "node/existing-cpu-0\n"
        )


def test_a_cluster_that_the_users_own_program_creates(sandbox_of):
    config = stack("gke", cluster=EXISTING["gke"])
    with sandbox_of(replace(config, project_dir=ROOT / "examples/own_cluster")) as sandbox:
        assert "create NodePool infer" in steps(sandbox)
        sandbox.up()
        assert pools_by_daemon_set(sandbox)["nvidia-device-plugin-daemonset"] == {"infer"}
        assert (
            sandbox.api.get("/api/v1/nodes/infer-0")["status"]["allocatable"]["nvidia.com/gpu"]
            == "2"
        )


def test_uneven_mig_beside_nodes_and_software_of_others(sandbox_of):
    pools = {
        "split": {"machine": "p5.48xlarge", "mig": {"layout": {"3g.40gb": 1, "2g.20gb": 2}}},
        "theirs": PLAIN["eks"] | {"create": False, "selector": {"team": "a"}},
        "whole": PLAIN["eks"] | {"create": False, "software": False, "selector": {"team": "b"}},
    }
    values = {"nfd": {"enabled": False}, "mig": {"strategy": "mixed"}}
    operator = {"createNamespace": False, "values": values}
    config = stack("eks", pools, cluster=EXISTING["eks"], operator=operator)
    with sandbox_of(config) as sandbox:
        sandbox.up()
        offered = {
            name_of(node): {
                key: n for key, n in node["status"]["allocatable"].items() if "/" in key
            }
            for node in sandbox.api.items("/api/v1/nodes")
        }
        assert offered == {
            "existing-cpu-0": {},
            "split-0": {"nvidia.com/mig-3g.40gb": "8", "nvidia.com/mig-2g.20gb": "16"},
            "theirs-0": {"nvidia.com/gpu": "1"},
            "whole-0": {"nvidia.com/gpu": "1"},
        }
        assert "whole" in pools_by_daemon_set(sandbox)["nvidia-device-plugin-daemonset"]
        kubectl(sandbox, "label", "node", "whole-0", "nvidia.com/gpu.deploy.operands=false")
        sandbox.settle()
        assert pools_by_daemon_set(sandbox)["nvidia-device-plugin-daemonset"] == {"split", "theirs"}
        assert_healthy(sandbox, build_plan(config))
        assert steps(sandbox) == []
