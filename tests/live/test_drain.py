"""What a drain decides, and its rounds against a small stand-in for the API."""

import io
import itertools

import pytest

from gpufleet.cli import main
from gpufleet.live.drain.survey import Target, survey
from gpufleet.live.kube import NODES, PODS, ApiError, full_name, name_of
from tests.live.clusters import Cluster, conditions, thing
from tests.support import PLAIN, write_stack

GPU = "nvidia.com/gpu"
FOUR = {"machine": "g6.12xlarge", "group": "serve"}
_UIDS = itertools.count()


def workload(name, node, gpus=1, owner="ReplicaSet", **spec):
    placed = {"nodeName": node, "nodeSelector": {"gpufleet/group": "serve"}}
    placed["tolerations"] = [{"key": GPU, "operator": "Exists"}]
    placed["containers"] = [{"resources": {"limits": {GPU: str(gpus)} if gpus else {}}}]
    status = {"conditions": conditions(Ready="True")}
    pod = thing(name, "ml", {"app": "web"}, spec=placed | spec, status=status)
    pod["metadata"]["uid"] = str(next(_UIDS))
    pod["metadata"]["ownerReferences"] = [{"kind": owner, "name": "web"}] if owner else []
    return pod


def budget(needed, expected, selector=None):
    spec = {"selector": {"matchLabels": {"app": "web"}} if selector is None else selector}
    return thing(
        "web", "ml", spec=spec, status={"desiredHealthy": needed, "expectedPods": expected}
    )


def two_pools(old=None, new=None, sizes=None):
    return Cluster("eks", {"old": FOUR | (old or {}), "new": FOUR | (new or {})}, sizes)


def look(cluster, pods, budgets=(), node=None, jobs=()):
    target = Target(cluster.plan.pool("old"), node)
    return survey(target, cluster.plan, cluster.nodes, [*cluster.pods, *pods], budgets, jobs)


def stops(*arguments, **keywords):
    return " ".join(f"{each.cause} {each.fix}" for each in look(*arguments, **keywords).obstacles)


def test_only_workloads_of_the_pool_are_evicted():
    static = workload("static", "old-0", gpus=0, owner="Node")
    static["metadata"]["annotations"] = {"kubernetes.io/config.mirror": "1"}
    pods = [workload("a", "old-0", 3), workload("cpu", "old-0", 0), workload("b", "new-0"), static]
    found = look(two_pools(), pods)
    assert (list(map(name_of, found.nodes)), found.obstacles) == (["old-0"], [])
    assert list(map(name_of, found.pods)) == ["a", "cpu"]


def test_gpus_are_counted_node_by_node():
    cluster = two_pools(new={"nodes": 2})
    pods = [workload("b", "new-0", 2), workload("c", "new-1", 2)]
    assert not stops(cluster, [*pods, workload("a", "old-0", 2), workload("d", "old-0", 2)])
    assert "Too few GPUs are free elsewhere for ml/a" in stops(
        cluster, [*pods, workload("a", "old-0", 3)]
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda node: node["status"].update(allocatable={}),
        lambda node: node["status"].update(conditions=[]),
        lambda node: node["spec"].update(unschedulable=True),
        lambda node: node["metadata"].update(deletionTimestamp="2026-01-01T00:00:00Z"),
    ],
)
def test_a_node_that_can_run_nothing_is_no_room(change):
    change((cluster := two_pools()).node("new-0"))
    assert "ml/a" in stops(cluster, [workload("a", "old-0")])


def test_a_pool_that_can_grow_is_room_up_to_its_maximum():
    cluster = two_pools({"nodes": 2}, {"nodes": {"max": 1}}, {"new": 0})
    found = look(cluster, [workload("a", "old-0", 4, nodeSelector={"kubernetes.io/os": "linux"})])
    assert not found.obstacles
    assert found.notes == ["These wait until the autoscaler has added nodes: ml/a."]
    assert "for ml/b" in stops(cluster, [workload("a", "old-0", 4), workload("b", "old-1", 4)])


def pinned(key, operator, *values):
    terms = [{"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    return {"affinity": {"nodeAffinity": required}}


@pytest.mark.parametrize("size", [0, 1])
@pytest.mark.parametrize(
    ("spec", "taints"),
    [
        ({"nodeSelector": {"gpufleet/pool": "old"}}, []),
        (pinned("gpufleet/pool", "NotIn", "new"), []),
        (pinned("node.kubernetes.io/instance-type", "In", "p5.48xlarge"), []),
        ({}, ["team=a:NoSchedule"]),
    ],
)
def test_a_pod_that_fits_only_the_old_pool(spec, taints, size):
    cluster = two_pools(new={"nodes": {"max": 2}, "taints": taints}, sizes={"new": size})
    assert "No other node would admit ml/a" in stops(cluster, [workload("a", "old-0", **spec)])


def test_one_node_may_move_its_work_within_its_pool():
    cluster = Cluster("eks", {"old": FOUR | {"nodes": {"min": 2, "max": 2}}})
    pods = [workload("a", "old-0"), workload("b", "old-1")]
    found = look(cluster, pods, node="old-0")
    assert (list(map(name_of, found.pods)), found.obstacles) == (["a"], [])
    assert "Add a pool, give it the same `group` as old" in stops(cluster, pods)


def test_a_pod_without_a_controller_and_one_with_files():
    volumes = [{"emptyDir": {}}]
    pods = [workload("a", "old-0", owner=None, volumes=[{"emptyDir": {"medium": "Memory"}}])]
    found = look(two_pools(), [*pods, workload("b", "old-0", volumes=volumes)])
    assert [each.cause for each in found.obstacles] == ["No controller would start ml/a again."]
    assert found.notes == ["These lose the files in their emptyDir: ml/b."]


def on_eviction(action):
    rule = {"action": action, "onPodConditions": [{"type": "DisruptionTarget"}]}
    return {"podFailurePolicy": {"rules": [{"action": "FailJob", "onExitCodes": {}}, rule]}}


@pytest.mark.parametrize(
    ("spec", "failed", "ends"),
    [
        ({"backoffLimit": 0}, 0, True),
        ({"backoffLimit": 1}, 0, True),
        ({"backoffLimit": 2}, 0, False),
        ({}, 4, False),
        ({}, 5, True),
        ({"backoffLimit": 0} | on_eviction("Ignore"), 0, False),
        ({"backoffLimit": 0} | on_eviction("Count"), 0, True),
        (on_eviction("FailJob"), 0, True),
        ({"backoffLimitPerIndex": 0}, 0, True),
        ({"backoffLimitPerIndex": 1}, 0, False),
    ],
)
def test_a_job_that_two_evictions_would_end(spec, failed, ends):
    pods = [workload(name, "old-0", owner="Job") for name in "ab"]
    job = thing("web", "ml", spec=spec, status={"failed": failed})
    namesake = thing("web", "other", spec={"backoffLimit": 0})
    found = look(two_pools(), pods, jobs=[job, namesake]).obstacles
    expected = ["These Jobs have no retry left, and would fail for good: ml/web."] if ends else []
    assert [each.cause for each in found if each.can_force] == expected


def test_only_a_budget_that_can_never_allow_it_stops_the_start():
    cluster, pods = two_pools(), [workload("a", "old-0")]
    other = {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["web"]}]}
    assert not stops(cluster, pods, [budget(2, 3), budget(3, 3, other)])
    for selector in (None, {}):
        (found,) = look(cluster, pods, [budget(3, 3, selector)]).obstacles
        assert "ml/web allows no eviction of ml/a: it needs 3 healthy pods of 3" in found.cause
        assert not found.can_force


@pytest.mark.parametrize(("cloud", "fixed"), [("eks", 3), ("gke", 4)])
def test_an_autoscaled_pool_must_first_stop_growing(cloud, fixed):
    zones = {"eks": ["us-east-1c", "us-east-1d"], "gke": ["us-central1-a", "us-central1-b"]}[cloud]

    def stopped_by(old, new=None):
        pool = PLAIN[cloud] | {"group": "serve", "zones": zones}
        pools = {"old": pool | old, "new": pool | {"nodes": {"max": 2}} | (new or {})}
        return stops(Cluster(cloud, pools, {"old": 3}), [workload("a", "old-0")])

    assert f"Set pools.old.nodes: {fixed} and run pulumi up." in stopped_by({"nodes": {"max": 6}})
    assert not stopped_by({"nodes": fixed})
    assert "autoscaler" not in stopped_by({"nodes": {"max": 6}}, {"priority": 1})


class FakeApi:
    """Holds nodes and pods. An eviction removes its pod, unless `answer` says otherwise."""

    def __init__(self, cluster, pods):
        self.cluster, self.pods, self.writes, self.answer = cluster, pods, [], lambda pod: None

    def nodes(self):
        return self.cluster.nodes

    def items(self, path):
        return list(self.pods) if path.startswith(PODS) else []

    def patch(self, path, changes):
        self.writes.append(path)
        node = self.cluster.node(path.removeprefix(f"{NODES}/"))
        node["spec"] |= changes["spec"]
        marks = changes["metadata"]["annotations"]
        node["metadata"]["annotations"] = {key: value for key, value in marks.items() if value}

    def request(self, method, path, body):
        self.writes.append(path)
        (pod,) = [pod for pod in self.pods if name_of(pod) == name_of(body)]
        assert path == f"/api/v1/namespaces/ml/pods/{name_of(pod)}/eviction"
        assert self.cluster.node(pod["spec"]["nodeName"])["spec"]["unschedulable"]
        self.answer(pod)
        self.pods.remove(pod)

    def cordoned(self):
        return [name_of(node) for node in self.nodes() if node["spec"].get("unschedulable")]


@pytest.fixture
def api():
    cluster = two_pools({"nodes": 2})
    return FakeApi(cluster, [workload("a", "old-0"), workload("b", "old-1")])


@pytest.fixture
def drain(api, tmp_path, monkeypatch, capsys):
    (kubeconfig := tmp_path / "kubeconfig").touch()
    path = write_stack(tmp_path, "eks", {"old": FOUR | {"nodes": 2}, "new": FOUR})
    monkeypatch.setattr("gpufleet.cli.drain.Api", lambda *_: api)
    monkeypatch.setattr("gpufleet.live.drain.evict.SECONDS_BETWEEN_ROUNDS", 0)

    def run(*flags, expect=0, pool="old"):
        status = main(["drain", str(path), pool, "--kubeconfig", str(kubeconfig), *flags])
        output = "".join(capsys.readouterr())
        assert status == expect, output
        return output

    return run


def raising(error):
    def answer(pod):
        raise error

    return answer


def test_a_dry_run_changes_nothing(api, drain):
    assert "cordon  old-0\ncordon  old-1\nevict   ml/a\nevict   ml/b\n" in drain("--dry-run")
    assert not api.writes


def test_every_node_is_cordoned_before_any_pod_leaves(api, drain):
    assert "Drained." in drain()
    assert [path.startswith(NODES) for path in api.writes] == [True, True, False, False]
    assert (api.cordoned(), api.pods) == (["old-0", "old-1"], [])


def test_undo_frees_only_what_the_drain_cordoned(api, drain):
    api.cluster.node("old-1")["spec"]["unschedulable"] = True
    drain()
    assert drain("--undo", "--dry-run") == "would uncordon old-0\n"
    assert api.cordoned() == ["old-0", "old-1"]
    drain("--undo")
    assert api.cordoned() == ["old-1"]


def test_one_node_and_names_that_are_wrong(api, drain):
    assert "Did you mean old-1?" in drain("--node", "old-11", expect=2)
    assert "is not a node of the pool old" in drain("--node", "new-0", expect=2)
    assert "is not a node of the pool old" in drain("--node", "", expect=2)
    assert "Did you mean old?" in drain(pool="olt", expect=2)
    assert not api.writes
    assert "--node old-1 --undo" in drain("--node", "old-1")
    assert (api.cordoned(), list(map(full_name, api.pods))) == (["old-1"], ["ml/a"])


def test_an_obstacle_stops_it_unless_forced(api, drain):
    api.pods.append(workload("bare", "old-0", owner=None))
    assert "--force" in drain(expect=1)
    assert not api.writes
    assert "warning: No controller would start ml/bare again." in drain("--force")


def test_it_asks_on_a_terminal(api, drain, monkeypatch):
    def typing(text):
        terminal = io.StringIO(text)
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)

    for refusal in ("", "\n", "no\n"):
        typing(refusal)
        assert "Cancelled" in drain(expect=1)
    assert not api.writes
    typing("y\n")
    drain("--node", "old-0")
    assert "Go on?" not in drain("--yes")


def test_a_timeout_names_what_blocks_as_text(api, drain):
    api.answer = raising(ApiError(429, "", "The disruption budget web needs 2\x1b[2J"))
    output = drain("--timeout", "0.01", expect=1)
    assert "ml/a, ml/b: The disruption budget web needs 2\\x1b[2J" in output


def test_a_refused_eviction_ends_it(api, drain):
    api.answer = raising(ApiError(403, "forbidden"))
    assert "error: forbidden" in drain(expect=1)


def test_an_interrupted_drain_is_finished_by_the_next(api, drain):
    api.answer = raising(KeyboardInterrupt())
    assert "--undo" in drain(expect=130)
    api.answer = lambda pod: None
    drain()
    assert not api.pods
    drain("--undo")
    assert not api.cordoned()


def test_a_node_that_joins_meanwhile_is_drained_too(api, drain):
    def grow(pod):
        if name_of(pod) == "a":
            api.cluster.add_node(api.cluster.plan.pool("old"), "old-2")
            api.pods.append(workload("c", "old-2"))

    api.answer = grow
    drain()
    assert (api.cordoned(), api.pods) == (["old-0", "old-1", "old-2"], [])


def test_a_pod_that_comes_back_is_evicted_only_once(api, drain):
    tolerant = {"tolerations": [{"operator": "Exists"}]}
    api.pods[:] = [workload("a", "old-0", **tolerant)]
    api.answer = lambda pod: api.pods.append(workload("again", "old-0", **tolerant))
    assert "have come back: ml/again" in drain(expect=1)
    assert sum(path.endswith("/eviction") for path in api.writes) == 1
