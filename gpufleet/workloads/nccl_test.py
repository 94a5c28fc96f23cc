"""The test of a fabric."""

from gpufleet.catalog import versions
from gpufleet.merging import Json
from gpufleet.plan.fabric import fabrics_of
from gpufleet.plan.model import Plan
from gpufleet.plan.pods import env
from gpufleet.plan.room import most_nodes
from gpufleet.scripts import script
from gpufleet.workloads import options
from gpufleet.workloads.job import as_job, job_name, meet_by_torchrun
from gpufleet.workloads.pod import has_whole_gpus, wired_pod

PROGRAM = "/test/nccl_test.py"
# Even a pod that has ended keeps TCPXO's Networks from being deleted.
KEPT_SECONDS = 3600


def nccl_test_manifests(
    plan: Plan,
    pool: str,
    image: str | None = None,
    min_bandwidth: float | None = None,
    *,
    nodes: int | None = None,
    queue: str | None = None,
    name: str | None = None,
    namespace: str | None = None,
    nccl_topology: str | None = None,
) -> list[Json]:
    """Returns an all-reduce on two nodes or more. `min_bandwidth` is in GB/s."""
    target = plan.target(pool)
    if not fabrics_of(plan):
        cause = f"needs a fabric, and gpufleet sets up none with cloud: {plan.cloud}."
        raise options.refusal("--nccl-test", cause)
    if not target.fabric and target.machine.known and target.machine.fabric not in fabrics_of(plan):
        cause = f"needs a fabric, and gpufleet sets up none on {target.machine.name}."
        raise options.refusal("--nccl-test", cause)
    options.check_count("--nodes", nodes)
    if nodes == 1:
        raise options.refusal("--nodes", "One node uses no fabric.", "Give 2 or more.")
    # The pools of a group have one fabric, so the first stands for them all.
    key, on_arm = plan.groups.get(pool, [target])[0].key, target.machine.arch == "arm64"
    share_of_nics = target.fabric.nics / (target.machine.nics or 1) if target.fabric else 0
    floor = min_bandwidth or target.machine.gbit / 8 / 4 * share_of_nics
    for below, lacks, message in (
        ("fabric", not target.fabric, "is not set, so there is nothing to test. Set it to auto."),
        ("nodes", most_nodes(target) in (0, 1), "must allow 2 for a test between nodes."),
        ("sharing", not has_whole_gpus(target), "leaves the test no whole GPUs."),
        ("machine", target.fabric_type == "efa" and on_arm and not image, "is Arm. Give --image."),
        ("machine", not floor, "has no bandwidth that we know of. Give --min-bandwidth."),
    ):
        if lacks:
            raise options.refusal(f"{key}.{below}", message)
    assert target.fabric

    nodes = nodes or 2
    name = job_name(target, "nccl-test", nodes, name)
    pytorch = versions.PYTORCH[target.fabric.cuda_major]
    image = image or plan.image(versions.PYTORCH_EFA if target.fabric.type == "efa" else pytorch)
    pod = wired_pod(plan, pool, image, ["python3", PROGRAM], nccl_topology=nccl_topology)
    pod.mount_text(name, PROGRAM, script("nccl_test.py"))
    pod.main["env"] += env({"MIN_BANDWIDTH": f"{floor:g}"})
    if pod.if_slow and not nccl_topology:
        pod.main["env"] += env({"IF_SLOW": pod.if_slow})
    meet_by_torchrun(pod, name, nodes, pod.gpus)
    return as_job(
        plan, pool, pod, name, nodes, queue, namespace, ttlSecondsAfterFinished=KEPT_SECONDS
    )
