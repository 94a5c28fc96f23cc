import os
import subprocess
import sys

import pytest

from gpufleet.addons import roce, tcpxo
from gpufleet.api import build_plan
from gpufleet.scripts import nccl_test
from gpufleet.workloads.nccl_test import nccl_test_manifests
from tests.support import FAST, ROCE, refusal, stack_with_pool, write_stack
from tests.workloads.jobs import main_of, printed, variables_of


@pytest.mark.parametrize(
    ("pool", "key"),
    [({"machine": FAST["aks"]["machine"]}, "fabric"), (FAST["aks"] | {"nodes": 1}, "nodes")],
)
def test_the_nccl_test_needs_two_nodes_on_a_fabric(pool, key):
    plan = build_plan(stack_with_pool("aks", **pool))
    assert refusal(plan, lambda p: nccl_test_manifests(p, "work")).startswith(f"pools.work.{key}:")


@pytest.mark.parametrize(
    ("cloud", "where"), [("none", "with cloud: none"), ("eks", "on g6.xlarge")]
)
def test_it_advises_no_fabric_that_the_pool_cannot_have(cloud, where):
    said = refusal(build_plan(stack_with_pool(cloud)), lambda p: nccl_test_manifests(p, "work"))
    assert said == f"--nccl-test: needs a fabric, and gpufleet sets up none {where}."


def run_test(folder, torchrun, **variables):
    """Runs the script as the pod does, with this program in place of torchrun."""
    path = folder / "torch/distributed/run.py"
    path.parent.mkdir(parents=True)
    path.write_text(torchrun)
    return subprocess.run(
        variables.pop("command", [sys.executable, nccl_test.__file__]),
        env=os.environ | {"MIN_BANDWIDTH": "100", "PYTHONPATH": str(folder)} | variables,
        capture_output=True,
        text=True,
    )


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
    done = run_test(tmp_path, f"print({log!r}); raise SystemExit({exit_code})")
    assert done.stdout.splitlines()[-1].startswith(verdict)
    assert done.returncode == verdict.startswith("FAIL")


# NCCL names its network at INFO only, and only while it logs its start to standard output.
AS_NCCL_LOGS = """
from os import environ
subsystems = environ.get("NCCL_DEBUG_SUBSYS", "INIT").split(",")
if environ["NCCL_DEBUG"] == "INFO" and "INIT" in subsystems and "NCCL_DEBUG_FILE" not in environ:
    print("NCCL INFO Using network FasTrak")
assert "COLL" not in subsystems, "every collective would be logged, and timed"
print("bus bandwidth: 310.00 GB/s")
"""


@pytest.mark.parametrize(("pool", "profile"), [(FAST["gke"], tcpxo.PROFILE), (ROCE, roce.PROFILE)])
def test_it_passes_though_the_fabrics_profile_turns_the_log_down(tmp_path, pool, profile):
    *_, job = nccl_test_manifests(build_plan(stack_with_pool("gke", **pool)), "work")
    (tmp_path / "profile").write_text(
        "export NCCL_DEBUG=WARN NCCL_DEBUG_SUBSYS=INIT,NET,ENV,COLL,GRAPH NCCL_DEBUG_FILE=log"
    )
    shell, flag, wrapper, name, *program = main_of(job)["command"]
    assert program == ["python3", "/test/nccl_test.py"] and profile in wrapper
    wrapper = wrapper.replace(profile, f"{tmp_path}/profile")
    command = [shell, flag, wrapper, name, sys.executable, nccl_test.__file__]
    done = run_test(tmp_path, AS_NCCL_LOGS, command=command, **variables_of(job))
    assert done.stdout.splitlines()[-1].startswith("PASS 310 GB/s over FasTrak")


def test_a_slow_infiniband_run_names_the_topology_file_which_can_then_be_given(tmp_path, capsys):
    words = [str(write_stack(tmp_path, "aks", {"work": FAST["aks"]})), "work", "--nccl-test"]
    *_, job = printed(capsys, *words)
    slow = "print('Using network IB\\nbus bandwidth: 40 GB/s')"
    last = run_test(tmp_path, slow, **variables_of(job)).stdout.splitlines()[-1]
    assert last.startswith("FAIL 40 GB/s") and "--nccl-topology" in last and "ndv5-topo" in last

    (tmp_path / "topo.xml").write_text('<system version="1"/>')
    topology, *_, job = printed(capsys, *words, "--nccl-topology", str(tmp_path / "topo.xml"))
    folder, _, file = variables_of(job)["NCCL_TOPO_FILE"].rpartition("/")
    (mount,) = [each for each in main_of(job)["volumeMounts"] if each["mountPath"] == folder]
    volume = {"name": mount["name"], "configMap": {"name": topology["metadata"]["name"]}}
    assert volume in job["spec"]["template"]["spec"]["volumes"]
    assert topology["data"] == {file: '<system version="1"/>'}
    assert "IF_SLOW" not in variables_of(job)


def test_it_takes_more_nodes_and_removes_its_pods_after_an_hour():
    plan = build_plan(stack_with_pool("gke", **FAST["gke"] | {"nodes": 4}))
    program, _, job = nccl_test_manifests(plan, "work", nodes=4)
    assert (job["spec"]["completions"], variables_of(job)["PET_NNODES"]) == (4, "4")
    assert job["spec"]["ttlSecondsAfterFinished"] == 3600
    assert "def launch" in program["data"]["nccl_test.py"]
    for nodes in (1, 5):
        said = refusal(nodes, lambda nodes: nccl_test_manifests(plan, "work", nodes=nodes))
        assert said.startswith("--nodes:")
