import os
import subprocess

import pytest

from gpufleet.api import build_plan
from gpufleet.workloads.burn_in import IMAGE, burn_in_manifests
from tests.support import FAST, PLAIN, SLICED, refusal, stack, stack_with_pool, write_stack
from tests.workloads.jobs import main_of, pod_of, printed, variables_of


def test_it_takes_all_gpus_of_every_node_and_no_fabric(tmp_path, capsys):
    path = str(write_stack(tmp_path, "gke", {"work": FAST["gke"] | {"nodes": 3}}))
    service, job = printed(capsys, path, "work", "--burn-in")
    assert main_of(job)["resources"] == {"limits": {"nvidia.com/gpu": 8}}
    assert "initContainers" not in pod_of(job)
    assert (job["spec"]["completions"], job["spec"]["parallelism"]) == (3, 3)
    # Every node may fail, and none is tried twice.
    assert (job["spec"]["backoffLimit"], job["spec"]["backoffLimitPerIndex"]) == (3, 0)
    assert service["spec"]["publishNotReadyAddresses"] is False
    assert variables_of(job)["LEVEL"] == "2"
    assert variables_of(printed(capsys, path, "work", "--burn-in", "4")[-1])["LEVEL"] == "4"


def test_it_counts_the_nodes_that_a_pool_names():
    pool = {"nodeNames": ["a", "b", "c"], "gpu": {"model": "H100", "count": 8}}
    _, job = burn_in_manifests(build_plan(stack_with_pool("none", **pool)), "work")
    assert job["spec"]["completions"] == 3


def test_its_image_is_the_operators(upstream):
    dcgm = upstream.values("gpu-operator-v26.7.0")["dcgm"]
    assert f"{dcgm['repository']}/{dcgm['image']}:{dcgm['version']}" == IMAGE


@pytest.mark.parametrize(
    ("config", "asked", "key", "followed"),
    [
        (stack_with_pool("eks", nodes={"min": 0, "max": 4}), {}, "--nodes", {"nodes": 3}),
        (stack_with_pool("none", nodes=2), {}, "--gpus", {"gpus": 8}),
        (stack_with_pool("eks", **FAST["eks"]), {"gpus": 4}, "--gpus", {}),
        (stack_with_pool("eks"), {"nodes": 2}, "--nodes", {"nodes": 1}),
        (stack_with_pool("eks"), {"level": 0}, "--burn-in", {"level": 1}),
        (stack_with_pool("eks", **SLICED), {}, "pools.work.sharing", None),
        (stack_with_pool("eks", machine="p5.48xlarge", mig="1g.10gb"), {}, "pools.work.mig", None),
        (stack("eks", {"a": PLAIN["eks"] | {"group": "work"}}), {}, "--burn-in", None),
    ],
)
def test_it_refuses_what_would_leave_gpus_untested(config, asked, key, followed):
    plan = build_plan(config)
    assert refusal(plan, lambda p: burn_in_manifests(p, "work", **asked)).startswith(f"{key}:")
    if followed is not None:
        assert burn_in_manifests(plan, "work", **followed)[-1]["kind"] == "Job"


def table(*results):
    rows = (f"| {test:<25} | {result:<20} |" for test, result in results)
    return "\n".join(("Successfully ran diagnostic for group.", *rows))


GOOD = table(("software", "Pass"), ("", "GPU0: Pass"), ("pcie", "Pass"))


def run_pod(folder, report=GOOD, status=0, engine=0, running="burn-in-work-[012].burn-in-work"):
    """Runs the container's own command, with stand-ins for DCGM, DNS and the clock."""
    _, job = burn_in_manifests(build_plan(stack_with_pool("eks", nodes=3)), "work", 3)
    (folder / "report").write_text(report)
    for name, body in {
        "nv-hostengine": f"echo engine >>calls; exit {engine}",
        "dcgmi": f'echo "dcgmi $*" >>calls; cat report; exit {status}',
        "getent": f'case "$2" in {running}) ;; *) exit 2;; esac',
        "sleep": 'echo "sleep $1" >>calls',
    }.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    here = {"PATH": f"{folder}{os.pathsep}{os.defpath}", "NODE": "n1", "WAIT_SECONDS": "20"}
    done = subprocess.run(
        main_of(job)["command"],
        env=variables_of(job) | here,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    last = done.stdout.splitlines()[-1]
    assert done.returncode == last.startswith("FAIL")
    return last, (folder / "calls").read_text().splitlines()


def test_a_good_node_passes_after_all_pods_have_met(tmp_path):
    assert run_pod(tmp_path) == ("PASS n1: level 3.", ["sleep 90", "engine", "dcgmi diag -r 3"])


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ({"status": 226}, "FAIL n1: dcgmi exited with 226"),
        ({"status": 205}, "FAIL n1: DCGM asks to isolate a GPU"),
        ({"engine": 1}, "FAIL n1: DCGM did not start"),
        ({"report": table(("software", "Pass"), ("", "GPU3: Fail"))}, "FAIL n1: A test failed"),
        ({"report": table(("software", "Skip"))}, "FAIL n1: DCGM ran no test"),
        ({"report": GOOD + "\n" + table(("memory", "Skip"))}, "PASS n1: level 3. DCGM skipped"),
        ({"running": "burn-in-work-[01].*"}, "FAIL n1: Its GPUs passed, but only 2 of 3 nodes"),
    ],
)
def test_verdict(tmp_path, given, verdict):
    assert run_pod(tmp_path, **given)[0].startswith(verdict)
