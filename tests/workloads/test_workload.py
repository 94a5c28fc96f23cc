import json
import os
import subprocess
import sys

import pytest
import yaml

from gpufleet import pod_template, workload_manifests
from gpufleet.api import build_plan
from gpufleet.cli import main
from gpufleet.scripts import nccl_test
from gpufleet.workloads.nccl_test import nccl_test_manifests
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


@pytest.mark.parametrize(("pool", "key"), [({}, "fabric"), (FAST["aks"] | {"nodes": 1}, "nodes")])
def test_the_nccl_test_needs_two_nodes_on_a_fabric(pool, key):
    plan = build_plan(stack_with_pool("aks", **pool))
    assert refusal(plan, lambda p: nccl_test_manifests(p, "work")).startswith(f"pools.work.{key}:")


START = "n0:1:1 [0] NCCL INFO NET/Socket : Using [0]eth0:10.0.0.5<0>\n"
FAST_RUN = "bus bandwidth: 350.20 GB/s\n"


@pytest.mark.parametrize(
    ("log", "exit_code", "verdict"),
    [
        (f"{START}NCCL INFO Using network IB\n{FAST_RUN}", 0, "PASS 350.2 GB/s over IB"),
        (f"NCCL INFO Using network Socket\n{FAST_RUN}", 0, "FAIL NCCL fell back to plain sockets"),
        (
            f"NET/OFI Selected provider is tcp\nUsing network Libfabric\n{FAST_RUN}",
            0,
            "FAIL NCCL fell",
        ),
        (
            "Using network FasTrak\nbus bandwidth: 12.50 GB/s\n",
            0,
            "FAIL 12.5 GB/s over FasTrak; at least 100",
        ),
        ("Using network IB\n", 1, "FAIL The all-reduce did not finish"),
        (f"Using network IB\n{FAST_RUN}", 3, "FAIL A worker exited with 3"),
    ],
    ids=["good", "sockets", "libfabric-over-tcp", "slow", "hung", "crashed"],
)
def test_nccl_verdict(tmp_path, log, exit_code, verdict):
    """Runs the script as the pod does, with a torchrun that only prints the log."""
    torchrun = tmp_path / "torch/distributed/run.py"
    torchrun.parent.mkdir(parents=True)
    torchrun.write_text(f"print({log!r}); raise SystemExit({exit_code})")
    variables = {"GPUS": "8", "JOB_COMPLETION_INDEX": "0", "LEADER": "n0", "MIN_BANDWIDTH": "100"}
    done = subprocess.run(
        [sys.executable, nccl_test.__file__],
        env=os.environ | variables | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[-1].startswith(verdict)
    assert done.returncode == verdict.startswith("FAIL")
