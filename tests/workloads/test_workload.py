import ast
import json
import subprocess

import pytest
import yaml

from gpufleet import job_manifests, pod_template, workload_manifests
from gpufleet.api import build_plan
from gpufleet.cli import main
from tests.support import FAST, ROCE, SLICED, example, refusal, stack_with_pool


def pod_on(cloud, image=None, command=(), **pool):
    template = pod_template(build_plan(stack_with_pool(cloud, **pool)), "work", image, command)
    return template, template["spec"], template["spec"]["containers"][0]


def mounted(pod, container):
    """Mount path to the host's path, or to the kind of volume."""
    volumes = {
        v["name"]: v.get("hostPath", {}).get("path", "memory") for v in pod.get("volumes", ())
    }
    return {
        mount["mountPath"]: volumes[mount["name"]] for mount in container.get("volumeMounts", ())
    }


@pytest.mark.parametrize(
    ("cloud", "pool", "limits"),
    [
        ("aks", FAST["aks"], {"nvidia.com/gpu": 8, "rdma/ib": 8}),
        (
            "aks",
            FAST["aks"] | {"fabric": {"type": "auto", "nics": "shared"}},
            {"nvidia.com/gpu": 8, "rdma/shared_ib": 1},
        ),
        (
            "eks",
            FAST["eks"],
            {"nvidia.com/gpu": 8, "vpc.amazonaws.com/efa": 32, "hugepages-2Mi": "5120Mi"},
        ),
        (
            "gke",
            {"sharing": SLICED["sharing"] | {"renameByDefault": True}},
            {"nvidia.com/gpu.shared": 1},
        ),
    ],
)
def test_resources(cloud, pool, limits):
    _, pod, container = pod_on(cloud, **pool)
    assert container["resources"]["limits"] == limits
    assert pod["nodeSelector"] == {"gpufleet/pool": "work"}
    assert mounted(pod, container) == {"/dev/shm": "memory"}


def test_mps_pods_keep_the_daemons_shared_memory():
    _, pod, container = pod_on("eks", sharing={"mode": "mps", "replicas": 2})
    assert mounted(pod, container) == {}
    _, pod, container = pod_on("none", sharing="kuartis")
    assert mounted(pod, container) == {"/tmp/nvidia-mps": "/tmp/nvidia-mps"}
    assert (pod["hostIPC"], pod["runtimeClassName"]) == (True, "nvidia-legacy")


@pytest.mark.parametrize(("cuda", "sidecar_tag"), [(12, "v1.0.21"), (13, "v1.0.23")])
def test_tcpxo(cuda, sidecar_tag):
    template, pod, container = pod_on(
        "gke", **FAST["gke"] | {"fabric": {"type": "tcpxo", "cuda": cuda}}
    )
    annotations, (sidecar,) = template["metadata"]["annotations"], pod["initContainers"]
    networks = [nic["network"] for nic in json.loads(annotations["networking.gke.io/interfaces"])]
    assert networks == ["default", *(f"vpc{number}" for number in range(1, 9))]
    assert len(yaml.safe_load(annotations[f"devices.gke.io/container.{sidecar['name']}"])) == 11
    assert (sidecar["image"].rpartition(":")[2], sidecar["restartPolicy"]) == (
        sidecar_tag,
        "Always",
    )
    libraries = {"/usr/local/nvidia/lib64": "/home/kubernetes/bin/nvidia/lib64"}
    assert mounted(pod, sidecar) == libraries | {
        "/hostsysfs": "/sys",
        "/hostprocsysfs": "/proc/sys",
    }
    apertures = {"/dev/aperture_devices": "/dev/aperture_devices"}
    assert mounted(pod, container) == libraries | apertures | {"/dev/shm": "memory"}


def test_roce_claims_its_nics():
    claim, pod = workload_manifests(build_plan(stack_with_pool("gke", **ROCE)), "work")
    assert (
        pod["spec"]["resourceClaims"][0]["resourceClaimTemplateName"] == claim["metadata"]["name"]
    )
    assert claim["spec"]["spec"]["devices"]["requests"][0]["exactly"]["count"] == 8


def test_the_users_command_is_never_parsed_by_a_shell(tmp_path):
    words = ["printf", "%s|", "a b", "$(echo no); `no`", "$FROM_PROFILE"]
    _, _, container = pod_on("gke", "example.com/train:1", words, **ROCE)
    (tmp_path / "profile").write_text("export FROM_PROFILE=1; printf 'sourced|'")
    command = container["command"]
    command[2] = command[2].replace("/usr/local/gib/scripts/set_nccl_env.sh", f"{tmp_path}/profile")
    assert (
        subprocess.check_output(command, text=True) == "sourced|a b|$(echo no); `no`|$FROM_PROFILE|"
    )


def test_command_line(capsys):
    path = str(example("eks").path)
    assert main(["workload", path, "infer", "--image", "x:1", "--", "python", "--version"]) == 0
    (container,) = yaml.safe_load(capsys.readouterr().out)["spec"]["containers"]
    assert (container["image"], container["command"]) == ("x:1", ["python", "--version"])
    assert main(["workload", path, "trian"]) == 2
    assert "Did you mean train?" in capsys.readouterr().err
    assert main(["workload", path, "train", "--nccl-test"]) == 0
    *_, job = yaml.safe_load_all(capsys.readouterr().out)
    variables = job["spec"]["template"]["spec"]["containers"][0]["env"]
    assert {"name": "MIN_BANDWIDTH", "value": "100"} in variables


def test_a_tcpxo_job_starts_after_its_sidecar_serves():
    _, pod, _ = pod_on("gke", **FAST["gke"])
    (sidecar,) = pod["initContainers"]
    probe = sidecar["startupProbe"]
    assert {"name": "HEALTH_CHECK_LOG_FILE", "value": "/run/health-check"} in sidecar["env"]
    assert probe["exec"]["command"] == ["cat", "/run/health-check"]
    # Google gives 30 s as typical, so some starts take longer.
    assert probe["periodSeconds"] * probe["failureThreshold"] >= 60


@pytest.mark.parametrize("function", [pod_template, workload_manifests, job_manifests])
@pytest.mark.parametrize(
    ("text", "printed"), [("echo a  b", "a b\n"), ("echo 'a  b' && echo $((1 + 1))", "a  b\n2\n")]
)
def test_a_command_in_one_string_is_refused_with_the_list_to_write(function, text, printed):
    plan = build_plan(stack_with_pool("eks"))
    said = refusal(plan, lambda plan: function(plan, "work", "x:1", text))
    assert said.startswith("command: is one string.")
    advised = ast.literal_eval(said[said.index("[") : -1])
    (container,) = pod_template(plan, "work", "x:1", advised)["spec"]["containers"]
    assert subprocess.check_output(container["command"], text=True) == printed


def test_a_pod_takes_a_name_and_a_namespace():
    plan = build_plan(stack_with_pool("gke", **ROCE))
    claim, pod = workload_manifests(plan, "work", name="mine", namespace="team")
    assert pod["metadata"] == {"name": "mine", "namespace": "team"}
    assert claim["metadata"]["namespace"] == "team"
