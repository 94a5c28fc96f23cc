"""The test of a fabric."""

from gpufleet.catalog import versions
from gpufleet.merging import Json
from gpufleet.plan.inputs import manifest
from gpufleet.plan.model import Plan
from gpufleet.plan.pods import env, mounts
from gpufleet.problems import Problem, RefusedError
from gpufleet.scripts import script
from gpufleet.workloads.pod import as_template, wired_pod


def nccl_test_manifests(
    plan: Plan, pool: str, image: str | None = None, min_bandwidth: float | None = None
) -> list[Json]:
    """Returns a two-node all-reduce. `min_bandwidth` is in GB/s; default: a quarter of nominal."""
    target = plan.pool(pool)
    on_arm = target.machine.arch == "arm64"
    share_of_nics = target.fabric.nics / (target.machine.nics or 1) if target.fabric else 0
    floor = min_bandwidth or target.machine.gbit / 8 / 4 * share_of_nics
    for key, lacks, message in (
        ("fabric", not target.fabric, "is not set, so there is nothing to test. Set it to auto."),
        ("nodes", target.size.max < 2, "must allow 2 for a test between two nodes."),
        ("sharing", target.sharing or target.spec.mig, "leaves the test no whole GPUs."),
        ("machine", target.fabric_type == "efa" and on_arm and not image, "is Arm. Give --image."),
        ("machine", not floor, "has no bandwidth that we know of. Give --min-bandwidth."),
    ):
        if lacks:
            raise RefusedError(Problem(f"{target.key}.{key}", message))
    assert target.fabric

    # Short, as a pod's host name is the Job's name and its index.
    name = target.object_name("nccl-test")
    name = name if len(name) <= 60 else f"nccl-test-{name[-10:]}"
    pytorch = versions.PYTORCH[target.fabric.cuda_major]
    image = image or plan.image(versions.PYTORCH_EFA if target.fabric.type == "efa" else pytorch)
    wired = wired_pod(plan, pool, image, ["python3", "/test/nccl_test.py"])
    template = as_template(wired)
    pod, main, peers = template["spec"], template["spec"]["containers"][0], {"app": name}
    template["metadata"]["labels"] = peers
    main["env"] += env(
        {
            "NCCL_DEBUG": "INFO",
            "GPUS": str(target.machine.count),
            "LEADER": f"{name}-0.{name}",
            "MIN_BANDWIDTH": f"{floor:g}",
        }
    )
    main["volumeMounts"] += mounts({"test": "/test"})
    pod["volumes"].append({"name": "test", "configMap": {"name": name}})
    # Each pod takes all GPUs of a node, so the two cannot share one.
    pod |= {"restartPolicy": "Never", "subdomain": name}

    service = {"clusterIP": "None", "publishNotReadyAddresses": True, "selector": peers}
    job = {"completionMode": "Indexed", "completions": 2, "parallelism": 2, "backoffLimit": 0}
    return [
        *wired.needs,
        manifest("v1", "ConfigMap", name, data={"nccl_test.py": script("nccl_test.py")}),
        manifest("v1", "Service", name, spec=service),
        manifest("batch/v1", "Job", name, spec=job | {"template": template}),
    ]
