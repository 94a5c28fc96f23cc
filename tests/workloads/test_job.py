import pytest

from gpufleet import job_manifests, pod_template
from gpufleet.api import build_plan
from gpufleet.cli import main
from tests.support import FAST, PLAIN, ROCE, SLICED, refusal, stack, stack_with_pool, write_stack
from tests.workloads.jobs import main_of, pod_of, printed, variables_of

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
FABRICS = [*FAST.items(), ("gke", ROCE)]
STAYS = {
    "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
    "karpenter.sh/do-not-disrupt": "true",
}
FOUR_GPUS = {"machine": "g6.12xlarge", "nodes": 2}


def job_on(config, target="work", **asked):
    return job_manifests(build_plan(config), target, "x:1", ["torchrun", "t.py"], **asked)[-1]


def team(quota, **keys):
    return {"namespaces": ["team"], "quota": quota, **keys}


def affinity(job, kind):
    return pod_of(job).get("affinity", {}).get(kind, {}).get(REQUIRED)


def test_a_bare_torchrun_finds_its_peers(tmp_path, capsys):
    path = str(write_stack(tmp_path, "eks", {"work": FAST["eks"] | {"nodes": 4}}))
    flags = ["--nodes", "4", "--name", "llm", "--namespace", "ml", "--image", "x:1"]
    service, job = printed(capsys, path, "work", *flags, "--", "torchrun", "train.py")
    assert service["metadata"] == job["metadata"] == {"name": "llm", "namespace": "ml"}
    assert service["spec"] == {
        "clusterIP": "None",
        "publishNotReadyAddresses": True,
        "selector": {"batch.kubernetes.io/job-name": "llm"},
    }
    assert {key: value for key, value in job["spec"].items() if key != "template"} == {
        "completionMode": "Indexed",
        "completions": 4,
        "parallelism": 4,
        "backoffLimit": 0,
    }
    assert (pod_of(job)["subdomain"], pod_of(job)["restartPolicy"]) == ("llm", "Never")
    assert main_of(job)["command"] == ["torchrun", "train.py"]
    assert variables_of(job) == {
        "FI_PROVIDER": "efa",
        "PET_NNODES": "4",
        "PET_NPROC_PER_NODE": "8",
        "PET_MASTER_ADDR": "llm-0.llm",
        "PET_MASTER_PORT": "29500",
        "PET_RDZV_CONF": "timeout=2700",
    }
    index = "metadata.annotations['batch.kubernetes.io/job-completion-index']"
    rank = {"name": "PET_NODE_RANK", "valueFrom": {"fieldRef": {"fieldPath": index}}}
    assert rank in main_of(job)["env"]


@pytest.mark.parametrize(("cloud", "pool"), FABRICS)
def test_each_pod_has_the_whole_fabric_and_nothing_that_outlives_it(cloud, pool):
    config = stack_with_pool(cloud, **pool)
    job = job_on(config, nodes=2)
    alone = pod_template(build_plan(config), "work", "x:1", ["torchrun", "t.py"])
    main = main_of(job)
    main["env"] = [each for each in main["env"] if not each["name"].startswith("PET_")]
    assert job["spec"]["template"]["metadata"] == {
        "annotations": alone["metadata"].get("annotations", {}) | STAYS
    }
    assert pod_of(job) == alone["spec"] | {"restartPolicy": "Never", "subdomain": "job-work"}
    assert len(pod_of(job)["containers"]) == 1


@pytest.mark.parametrize(("cloud", "pool"), FABRICS)
def test_a_job_on_some_gpus_of_one_node_leaves_the_nics_to_others(cloud, pool):
    job = job_on(stack_with_pool(cloud, **pool), gpus=2)
    assert main_of(job)["resources"] == {"limits": {"nvidia.com/gpu": 2}}
    assert main_of(job)["command"] == ["torchrun", "t.py"]
    assert job["spec"]["template"]["metadata"] == {"annotations": STAYS}
    assert not {"initContainers", "resourceClaims"} & pod_of(job).keys()
    assert (job["spec"]["completions"], variables_of(job)["PET_NPROC_PER_NODE"]) == (1, "2")


@pytest.mark.parametrize("pool", [SLICED, {"machine": "p5.48xlarge", "mig": "1g.10gb"}])
def test_several_shares_or_slices_run_one_process(pool):
    job = job_on(stack_with_pool("eks", **pool), gpus=2)
    assert main_of(job)["resources"]["limits"] == {"nvidia.com/gpu": 2}
    assert variables_of(job)["PET_NPROC_PER_NODE"] == "1"


def test_pods_that_could_share_a_node_keep_apart():
    config = stack_with_pool("eks", **FOUR_GPUS)
    whole, half = job_on(config, nodes=2), job_on(config, nodes=2, gpus=2)
    assert main_of(whole)["resources"]["limits"] == {"nvidia.com/gpu": 4}
    assert affinity(whole, "podAntiAffinity") is None
    assert affinity(half, "podAntiAffinity")[0]["topologyKey"] == "kubernetes.io/hostname"


MPS = {"sharing": {"mode": "mps", "replicas": 4}}
TWO_TEAMS = {
    "a": team({"work": 8}, namespaces=["a1", "a2"], borrow=False),
    "b": team({"work": 8}),
}
SHARED = stack("eks", {"work": FAST["eks"], "other": PLAIN["eks"]}, queues=TWO_TEAMS)


@pytest.mark.parametrize(
    ("config", "asked", "said", "followed"),
    [
        (SHARED, {"nodes": 3}, "--nodes: work has room for 2", {"nodes": 2}),
        (SHARED, {"nodes": 0}, "--nodes: must be", {"nodes": 1}),
        (SHARED, {"nodes": "2"}, "--nodes: must be", {"nodes": 2}),
        (SHARED, {"gpus": 9}, "--gpus: A node of work has 8", {"gpus": 8}),
        (SHARED, {"gpus": 0}, "--gpus: must be", {"gpus": 1}),
        (SHARED, {"nodes": 2, "gpus": 4}, "--gpus: A job across nodes", {"nodes": 2}),
        (SHARED, {"name": "7b"}, "--name: must start with a letter", {"name": "b7"}),
        (SHARED, {"name": "a" * 62}, "--name: must start", {"name": "a" * 61}),
        (SHARED, {"name": "a.b"}, "--name: must be", {"name": "a-b"}),
        (SHARED, {"namespace": "A"}, "--namespace: must be", {"namespace": "a"}),
        (
            SHARED,
            {"resource": "1g.10gb"},
            "--resource: work does not",
            {"resource": "nvidia.com/gpu"},
        ),
        (SHARED, {"queue": "c"}, "--queue: c is not a queue", {"queue": "b"}),
        (SHARED, {"queue": "a"}, "--namespace: must be", {"queue": "a", "namespace": "a2"}),
        (SHARED, {"queue": "b", "namespace": "a1"}, "--namespace: must be", {"queue": "b"}),
        (
            SHARED,
            {"queue": "a", "nodes": 2},
            "--queue: The job needs 16",
            {"queue": "b", "nodes": 2},
        ),
        (SHARED, {"queue": "b", "target": "other"}, "--queue: The job needs 1", {"queue": "b"}),
        (stack_with_pool("eks", **MPS), {"gpus": 2}, "--gpus: work gives each pod one", {}),
        (
            stack_with_pool("none"),
            {"nodes": 9},
            "--gpus: The stack does not",
            {"nodes": 9, "gpus": 8},
        ),
        (
            stack_with_pool("none", nodeNames=["n"], **SLICED),
            {"nodes": 2},
            "--nodes:",
            {"nodes": 1},
        ),
    ],
)
def test_a_job_that_could_never_start_is_refused(config, asked, said, followed):
    assert refusal(config, lambda config: job_on(config, **asked)).startswith(said)
    assert job_on(config, **followed)["kind"] == "Job"


def test_a_long_pool_name_still_gives_host_names():
    name = "p" * 57
    config = stack("none", {name: {"gpu": {"model": "H100", "count": 8}}})
    assert len(job_on(config, name, nodes=1000)["metadata"]["name"] + "-999") <= 63


def test_a_queued_job_starts_suspended_in_its_queues_namespace():
    *others, job = job_manifests(build_plan(SHARED), "work", nodes=2, queue="b")
    assert job["metadata"]["labels"] == {"kueue.x-k8s.io/queue-name": "b"}
    assert job["spec"]["suspend"] is True
    assert {each["metadata"]["namespace"] for each in (*others, job)} == {"team"}
    assert "affinity" not in pod_of(job)


def ruled_out(job):
    terms = affinity(job, "nodeAffinity")["nodeSelectorTerms"]
    assert {each["operator"] for term in terms for each in term["matchExpressions"]} == {"NotIn"}
    return [{each["key"]: each["values"] for each in term["matchExpressions"]} for term in terms]


def test_a_job_on_a_group_stays_on_the_fabric_of_one_pool_that_is_large_enough():
    sizes = {"a": 4, "b": 4, "small": 2}
    config = stack("eks", {n: FAST["eks"] | {"group": "g", "nodes": s} for n, s in sizes.items()})
    job = job_on(config, "g", nodes=4)
    assert pod_of(job)["nodeSelector"] == {"gpufleet/group": "g"}
    assert affinity(job, "podAffinity")[0]["topologyKey"] == "gpufleet/pool"
    assert ruled_out(job) == [{"gpufleet/pool": ["small"]}]
    assert "One pool of g has room for 4" in refusal(config, lambda c: job_on(c, "g", nodes=5))


def test_without_a_fabric_a_job_may_span_the_pools_of_a_group():
    config = stack("eks", {name: FOUR_GPUS | {"group": "g"} for name in "ab"})
    assert "affinity" not in pod_of(job_on(config, "g", nodes=4))


def test_kueue_cannot_admit_a_groups_job_to_a_pool_outside_the_group():
    pools = {"a": FOUR_GPUS, "b": FOUR_GPUS | {"group": "g"}, "c": FOUR_GPUS | {"group": "g"}}
    config = stack("eks", pools, queues={"q": team({"a": 8, "b": 8, "c": 8})})
    assert ruled_out(job_on(config, "g", nodes=2, queue="q")) == [{"gpufleet/pool": ["a"]}]


def test_nor_to_a_pool_that_is_known_by_other_labels():
    theirs = FOUR_GPUS | {"create": False, "selector": {"team": "x", "tier": "spot"}}
    queues = {"q": team({"theirs": 8, "work": 8})}
    config = stack("eks", {"theirs": theirs, "work": FOUR_GPUS}, queues=queues)
    assert ruled_out(job_on(config, queue="q")) == [{"team": ["x"]}, {"tier": ["spot"]}]
    assert ruled_out(job_on(config, "theirs", queue="q")) == [{"gpufleet/pool": ["work"]}]


@pytest.mark.parametrize(
    ("flags", "key"),
    [
        ("--burn-in --nccl-test", "--nccl-test"),
        ("--burn-in --queue q", "--queue"),
        ("--burn-in -- ls", "--burn-in"),
        ("--nccl-test --gpus 1", "--gpus"),
        ("--min-bandwidth 1", "--min-bandwidth"),
        ("--nccl-topology nowhere.xml", "--nccl-topology"),
    ],
)
def test_a_flag_is_never_ignored(tmp_path, capsys, flags, key):
    path = str(write_stack(tmp_path, "eks", {"work": FAST["eks"]}))
    assert main(["workload", path, "work", *flags.split()]) == 2
    assert capsys.readouterr().err.startswith(f"error: {key}:")


def test_a_job_chooses_a_slice_of_a_mig_layout_and_has_quota_in_it():
    pool = {"machine": "p5.48xlarge", "mig": {"layout": {"3g.40gb": 1, "2g.20gb": 2}}}
    config = stack("eks", {"work": pool}, queues={"q": team({"work/3g.40gb": 8})})
    large = job_on(config, resource="3g.40gb", queue="q")
    assert main_of(large)["resources"]["limits"] == {"nvidia.com/mig-3g.40gb": 1}
    assert main_of(job_on(config))["resources"]["limits"] == {"nvidia.com/mig-2g.20gb": 1}
    said = refusal(config, lambda config: job_on(config, queue="q"))
    assert "Pass --resource 3g.40gb, for which q has quota" in said
    assert "give work/2g.20gb more in queues.q.quota" in said


def test_on_gke_a_job_on_a_group_with_priorities_selects_its_compute_class():
    pool = PLAIN["gke"] | {"group": "g", "nodes": {"min": 0, "max": 2}}
    config = stack("gke", {"a": pool | {"priority": 1}, "b": pool | {"priority": 2}})
    pod, label = pod_of(job_on(config, "g", nodes=2)), "cloud.google.com/compute-class"
    assert label in pod["nodeSelector"]
    assert label in [each["key"] for each in pod["tolerations"]]
