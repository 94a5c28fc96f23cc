import os
import subprocess
from functools import cache
from pathlib import Path

import jsonschema
import pytest
import yaml

from gpufleet import job_manifests
from gpufleet.addons.queues.edits import effects_on_queues
from gpufleet.addons.queues.model import queues_of
from gpufleet.api import build_plan
from gpufleet.plan.software import addon_objects
from gpufleet.sandbox.tools import program
from tests.components.layers.test_schemas import closed, unknown_keys
from tests.support import EXISTING, FAST, PLAIN, ROCE, SLICED, Rendered, stack

RENAMED = {"sharing": SLICED["sharing"] | {"renameByDefault": True}}
POOLS = {
    "train": ROCE | {"nodes": {"min": 0, "max": 4}},
    "dev": PLAIN["gke"] | RENAMED | {"taints": [f"t{n}:NoSchedule" for n in range(9)]},
}
QUEUES = {
    "research": {"namespaces": ["lab", "default"], "quota": {"train": 24, "dev": 4}},
    "product": {"namespaces": ["shop"], "quota": {"train": 8}, "borrow": False},
}
CONFIG = stack("gke", POOLS, queues=QUEUES)
KINDS = ("ResourceFlavor", "ClusterQueue", "LocalQueue")


@cache
def rendered():
    return Rendered(CONFIG)


def spec_of(kind, name):
    return rendered().inputs(kind, name)["spec"]


def settings(plan=None):
    values = (plan or build_plan(CONFIG)).charts["kueue"].values
    return yaml.safe_load(values["managerConfig"]["controllerManagerConfigYaml"])


def quotas(queue):
    (group,) = queue["resourceGroups"]
    for flavor in group["flavors"]:
        assert [each["name"] for each in flavor["resources"]] == group["coveredResources"]
    return {
        flavor["name"]: {each["name"]: each["nominalQuota"] for each in flavor["resources"]}
        for flavor in group["flavors"]
    }


def test_without_queues_nothing_is_installed():
    plan = build_plan(stack("gke", POOLS))
    assert "kueue" not in plan.charts and addon_objects(plan)["queues"] == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_object_passes_kueues_schema(upstream, kind):
    schema = upstream.schemas["kueue.x-k8s.io/v1beta2", kind]
    validator = jsonschema.Draft4Validator(closed(schema))
    assert len(rendered().of(kind)) >= 2
    for body in (each["inputs"] for each in rendered().of(kind)):
        assert body["apiVersion"] == "kueue.x-k8s.io/v1beta2"
        validator.validate(body)
        assert not validator.is_valid(body | {"spec": body["spec"] | {"misspelt": 1}})


def test_the_chart_has_every_value_that_we_send(upstream):
    release = rendered().inputs("Release", "kueue")
    assert release["chart"] == "oci://registry.k8s.io/kueue/charts/kueue"
    assert (release["version"], release["namespace"]) == ("0.19.2", "kueue-system")
    assert list(unknown_keys(release["values"], upstream.values("kueue-0.19.2"))) == []


def test_a_queue_admits_the_jobs_of_its_own_namespaces():
    (match,) = spec_of("ClusterQueue", "research")["namespaceSelector"]["matchExpressions"]
    assert match == {
        "key": "kubernetes.io/metadata.name",
        "operator": "In",
        "values": ["default", "lab"],
    }
    local = [each["inputs"] for each in rendered().of("LocalQueue")]
    assert {
        (q["metadata"]["namespace"], q["metadata"]["name"], q["spec"]["clusterQueue"])
        for q in local
    } == {
        ("default", "research", "research"),
        ("lab", "research", "research"),
        ("shop", "product", "product"),
    }


def test_quota_is_in_what_the_pool_advertises_and_no_gpu_goes_uncounted():
    assert quotas(spec_of("ClusterQueue", "research")) == {
        "pool-dev": {"nvidia.com/gpu": "0", "nvidia.com/gpu.shared": "4"},
        "pool-train": {"nvidia.com/gpu": "24", "nvidia.com/gpu.shared": "0"},
    }
    assert quotas(spec_of("ClusterQueue", "product")) == {
        "pool-train": {"nvidia.com/gpu": "8", "nvidia.com/gpu.shared": "0"}
    }


def test_all_queues_lend_and_reclaim_and_only_some_borrow():
    limits = {}
    for name in QUEUES:
        queue = spec_of("ClusterQueue", name)
        assert queue["cohortName"] == "gpufleet"
        assert queue["preemption"] == {"reclaimWithinCohort": "Any"}
        flavors = queue["resourceGroups"][0]["flavors"]
        limits[name] = {each.get("borrowingLimit") for f in flavors for each in f["resources"]}
    assert limits == {"research": {None}, "product": {"0"}}


@pytest.mark.parametrize(("cloud", "other"), [("eks", "hugepages-2Mi"), ("aks", "rdma/ib")])
def test_what_a_queue_does_not_cover_holds_no_job_back(cloud, other):
    queues = {"q": {"namespaces": ["a"], "quota": {"train": 16}}}
    plan = build_plan(stack(cloud, {"train": FAST[cloud]}, queues=queues))
    *_, job = job_manifests(plan, "train", nodes=2, queue="q")
    assert other in job["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"]
    assert settings(plan)["resources"]["quotaCheckStrategy"] == "IgnoreUndeclared"
    # Kueue does not start with both.
    assert "excludeResourcePrefixes" not in settings(plan)["resources"]


def test_kueue_knows_the_class_that_a_roce_job_claims():
    claim, *_ = job_manifests(
        build_plan(CONFIG), "train", nodes=2, queue="research", namespace="lab"
    )
    (request,) = claim["spec"]["spec"]["devices"]["requests"]
    mapped = [each["deviceClassNames"] for each in settings()["resources"]["deviceClassMappings"]]
    assert [request["exactly"]["deviceClassName"]] in mapped
    # Kueue refuses a claim of all devices.
    assert request["exactly"]["allocationMode"] == "ExactCount"


def test_a_flavor_takes_eight_tolerations_and_our_job_carries_them_all():
    tolerated = [each["key"] for each in spec_of("ResourceFlavor", "dev")["tolerations"]]
    assert len(tolerated) == 8 and "nvidia.com/gpu" in tolerated
    *_, job = job_manifests(build_plan(CONFIG), "dev", queue="research", namespace="lab")
    assert len(job["spec"]["template"]["spec"]["tolerations"]) == 10


def test_an_empty_pool_admits_a_job_and_has_time_to_grow():
    flavor = spec_of("ResourceFlavor", "train")
    assert flavor["nodeLabels"] == {"gpufleet/pool": "train"} and "topologyName" not in flavor
    assert settings()["waitForPodsReady"] == {"timeout": "2700s"}


def test_the_pool_of_the_higher_priority_is_tried_first():
    pools = {
        n: PLAIN["eks"] | {"group": "g", "priority": p, "nodes": {"max": 2}}
        for n, p in (("a", 1), ("b", 9))
    }
    queues = {"q": {"namespaces": ["team"], "quota": {"a": 1, "b": 1}}}
    (queue,) = queues_of(build_plan(stack("eks", pools, queues=queues)))
    assert list(queue.quota) == ["b", "a"]


def test_a_pool_of_unknown_size_takes_any_quota():
    queues = {"q": {"namespaces": ["team"], "quota": {"all": 512}}}
    plan = build_plan(stack("none", {"all": {"gpu": {"model": "H100", "count": 8}}}, queues=queues))
    assert str(queues_of(plan)[0]) == "q: 512 nvidia.com/gpu on all; may borrow; in team"


def test_each_object_is_deleted_while_kueue_can_lift_its_finalizer():
    found = rendered()
    kueue, shared = found.one("Release", "kueue"), found.one("ClusterQueue", "research")
    assert found.follows(found.one("LocalQueue", "research.lab"), shared)
    assert found.follows(shared, *found.of("ResourceFlavor"))
    ready = found.one("DeploymentPatch")
    assert all(found.follows(flavor, ready, kueue) for flavor in found.of("ResourceFlavor"))
    assert found.follows(kueue, found.one("Release", "gpu-operator"))


def test_no_job_holds_up_the_end_of_a_cluster_that_the_stack_created():
    def deleted_with(found):
        objects = (each for kind in KINDS for each in found.of(kind))
        home = found.one("Namespace", "queues-namespace")
        return {each["options"].get("deletedWith") for each in (*objects, home)}

    assert deleted_with(rendered()) == {rendered().one("GkeCluster")["urn"]}
    theirs = Rendered(stack("gke", POOLS, queues=QUEUES, cluster=EXISTING["gke"]))
    assert deleted_with(theirs) == {None}


def test_kueue_and_its_api_are_gone_before_the_operators_namespace_is_deleted():
    kueue = rendered().one("Release", "kueue")
    assert not kueue["options"].get("deletedWith")
    assert rendered().one("Release", "gpu-operator")["urn"] in kueue["dependsOn"]


def test_a_teams_namespace_is_never_owned():
    owned = {each["inputs"]["metadata"]["name"] for each in rendered().of("Namespace")}
    assert owned == {"gpu-operator", "kueue-system"}
    shared = rendered().one("NamespacePatch", "lab")
    assert shared["inputs"]["metadata"] == {"name": "lab"} and shared["options"]["retainOnDelete"]
    assert rendered().follows(rendered().one("LocalQueue", "research.lab"), shared)


def test_kueue_manages_only_jobs_and_only_in_the_queues_namespaces():
    assert settings()["integrations"] == {"frameworks": ["batch/job", "jobset.x-k8s.io/jobset"]}
    (match,) = settings()["managedJobsNamespaceSelector"]["matchExpressions"]
    assert (match["operator"], match["values"]) == ("In", ["default", "lab", "shop"])


@pytest.fixture(scope="module")
def real_chart():
    """What the real chart renders from our values."""
    chart = Path(os.environ.get("GPUFLEET_CHARTS", "-"), "kueue")
    if not chart.is_dir():
        pytest.skip("needs the real kueue chart under GPUFLEET_CHARTS")
    output = subprocess.check_output(
        [program("helm"), "template", "kueue", chart, "-n", "kueue-system", "-f", "-"],
        input=yaml.safe_dump(build_plan(CONFIG).charts["kueue"].values),
        text=True,
    )
    parts = output.split("\n---\n")
    return [yaml.safe_load(p) for p in parts if "kind: CustomResourceDefinition" not in p]


def test_roles_that_come_back_neither_hold_up_an_uninstall_nor_stop_the_next_install():
    found = rendered()
    assert found.inputs("Release", "kueue")["skipAwait"] is True
    assert found.follows(found.one("Release", "kueue"), *found.of("ClusterRolePatch"))
    metadata = found.inputs("ClusterRolePatch", "admin-role")["metadata"]
    assert metadata["labels"] == {"app.kubernetes.io/managed-by": "Helm"}
    assert metadata["annotations"] == {
        "meta.helm.sh/release-name": "kueue",
        "meta.helm.sh/release-namespace": "kueue-system",
    }


def test_we_patch_the_charts_controller_and_each_of_its_aggregated_roles(real_chart):
    theirs = {
        (each["kind"], each["metadata"]["name"])
        for each in real_chart
        if each["kind"] == "Deployment" or "aggregationRule" in each
    }
    assert theirs == {
        (kind, patch["inputs"]["metadata"]["name"])
        for kind in ("Deployment", "ClusterRole")
        for patch in rendered().of(f"{kind}Patch")
    }


def test_while_kueue_is_down_its_webhooks_stop_only_the_queues_jobs(real_chart):
    refusing = [
        (rule, hook.get("namespaceSelector"))
        for document in real_chart
        for hook in document.get("webhooks", ())
        for rule in hook["rules"]
        if hook["failurePolicy"] == "Fail" and rule["apiGroups"] != ["kueue.x-k8s.io"]
    ]
    kinds = {kind for rule, _ in refusing for kind in rule["resources"]}
    assert "jobs" in kinds and not kinds & {"pods", "deployments", "statefulsets", "daemonsets"}
    assert all(selector == settings()["managedJobsNamespaceSelector"] for _, selector in refusing)


def edited(**keys):
    return QUEUES | {"product": QUEUES["product"] | keys}


@pytest.mark.parametrize(
    ("old", "new", "words", "is_caution"),
    [
        (QUEUES, {}, "deletes every queued job's record", True),
        ({}, QUEUES, "Kueue is installed", False),
        (QUEUES, {"research": QUEUES["research"]}, "The queue product is removed", True),
        ({"research": QUEUES["research"]}, QUEUES, "added. product: 8 nvidia.com/gpu", False),
        (QUEUES, edited(quota={"train": 4}), "Running jobs go on", False),
        (QUEUES, edited(borrow=True), "product may now borrow", False),
        (QUEUES, edited(namespaces=["shop", "ads"]), "product opens to ads", False),
        (edited(namespaces=["shop", "ads"]), QUEUES, "product closes to ads", True),
    ],
)
def test_an_edit_is_explained(old, new, words, is_caution):
    before, after = (build_plan(stack("gke", POOLS, queues=queues)) for queues in (old, new))
    first = next(effects_on_queues(before, after))
    assert words in first.text and first.is_caution == is_caution
    assert list(effects_on_queues(after, after)) == []
