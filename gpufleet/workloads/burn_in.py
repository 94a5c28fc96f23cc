"""The test of a pool's GPUs."""

from gpufleet.merging import Json
from gpufleet.plan.model import Plan
from gpufleet.plan.pods import START_SECONDS, PodParts, PodSpec, env, pull_secrets, run_script
from gpufleet.plan.room import most_nodes
from gpufleet.workloads import options
from gpufleet.workloads.job import as_job, field_variable, job_name

# As the GPU Operator's chart names it.
IMAGE = "nvcr.io/nvidia/cloud-native/dcgm:4.6.0-1-ubuntu24.04"
LEVELS = (1, 2, 3, 4)
DEFAULT_LEVEL = 2
KEPT_SECONDS = 24 * 3600


def burn_in_manifests(
    plan: Plan,
    pool: str,
    level: int = DEFAULT_LEVEL,
    image: str | None = None,
    *,
    nodes: int | None = None,
    gpus: int | None = None,
    name: str | None = None,
    namespace: str | None = None,
) -> list[Json]:
    """Returns a Job that runs DCGM's diagnostics once on each node, with all of its GPUs."""
    if pool in plan.groups:
        names = ", ".join(member.name for member in plan.groups[pool])
        raise options.refusal("--burn-in", "tests one pool at a time.", f"Name one of {names}.")
    target = plan.pool(pool)
    options.check_count("--nodes", nodes)
    options.check_count("--gpus", gpus)
    if level not in LEVELS:
        raise options.refusal("--burn-in", "must be 1, 2, 3 or 4.")
    if target.spec.mig or target.sharing:
        key = f"{target.key}.{'mig' if target.spec.mig else 'sharing'}"
        raise options.refusal(
            key, "leaves the burn-in no whole GPUs.", "Run it before you set this."
        )
    gpus = gpus or target.per_node
    if not gpus:
        cause = f"The stack does not say how many GPUs a node of {pool} has."
        raise options.refusal("--gpus", cause, "Give the number for each node.")
    if target.per_node not in (None, gpus):
        raise options.refusal("--gpus", "The burn-in takes all GPUs of a node.", "Remove it.")
    if nodes is None and (target.size.autoscaled or most_nodes(target) is None):
        cause = f"The stack does not say how many nodes {pool} has now."
        raise options.refusal("--nodes", cause, "Give their number.")
    nodes = nodes or most_nodes(target) or 1

    name = job_name(target, "burn-in", nodes, name)
    settings = {"LEVEL": level, "NODES": nodes, "JOB": name, "WAIT_SECONDS": START_SECONDS}
    main = {
        "name": "main",
        "image": image or plan.image(IMAGE),
        "command": run_script("burn-in.sh"),
        "env": [
            *env({key: str(value) for key, value in settings.items()}),
            field_variable("NODE", "spec.nodeName"),
        ],
        "resources": {"limits": {target.resource_name: gpus}},
        # As the GPU Operator runs this image.
        "securityContext": {"privileged": True},
    }
    spec: PodSpec = {"nodeSelector": target.node_selector, "tolerations": target.tolerations}
    pod = PodParts(spec | pull_secrets(plan), main, target.resource_name, gpus, whole_node=True)
    # One bad node must not end the test of the others.
    failures = {"backoffLimit": nodes, "backoffLimitPerIndex": 0}
    *manifests, service, job = as_job(
        plan,
        pool,
        pod,
        name,
        nodes,
        None,
        namespace,
        **failures,
        ttlSecondsAfterFinished=KEPT_SECONDS,
    )
    # The script counts the pods that have a name, and must not count one that still pulls.
    service["spec"]["publishNotReadyAddresses"] = False
    return [*manifests, service, job]
