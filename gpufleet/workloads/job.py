"""Jobs with one pod on each of several nodes."""

from collections.abc import Sequence

from gpufleet.addons.queues.model import QUEUE_LABEL
from gpufleet.merging import Json, digest
from gpufleet.plan.inputs import manifest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.pods import START_SECONDS, PodParts, env
from gpufleet.workloads import options
from gpufleet.workloads.placement import JOB_LABEL, affinity_of, find_queue, namespace_in
from gpufleet.workloads.pod import as_template, has_whole_gpus, in_namespace, wired_pod

RENDEZVOUS_PORT = 29500
# One eviction ends the whole job, so no autoscaler may move a pod to save a node.
_STAYS = {
    "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
    "karpenter.sh/do-not-disrupt": "true",
}
_INDEX = "metadata.annotations['batch.kubernetes.io/job-completion-index']"


def job_manifests(
    plan: Plan,
    pool: str,
    image: str | None = None,
    command: Sequence[str] = (),
    *,
    nodes: int | None = None,
    gpus: int | None = None,
    resource: str | None = None,
    queue: str | None = None,
    name: str | None = None,
    namespace: str | None = None,
    nccl_topology: str | None = None,
) -> list[Json]:
    """Returns what a job needs, its headless Service, and last the Job. `torchrun` needs no flags.

    The keywords are the flags of `gpufleet workload`, but `nccl_topology` is the file's text.
    Raises RefusedError for a job that could never start.
    """
    target = plan.target(pool)
    options.check_count("--nodes", nodes)
    if nodes and gpus is None and has_whole_gpus(target):
        if not target.per_node:
            cause = f"The stack does not say how many GPUs a node of {pool} has."
            raise options.refusal("--gpus", cause, "Give the number for each node.")
        gpus = target.per_node
    pod = wired_pod(
        plan, pool, image, command, gpus=gpus, resource=resource, nccl_topology=nccl_topology
    )
    nodes = nodes or 1
    if nodes > 1 and not pod.uses_fabric:
        cause = "A job across nodes takes their whole fabric, and so all of their GPUs."
        raise options.refusal("--gpus", cause, "Remove it.")
    name = job_name(target, "job", nodes, name)
    # Several shares or slices may be one device, which NCCL cannot give to two processes.
    meet_by_torchrun(pod, name, nodes, pod.gpus if has_whole_gpus(target) else 1)
    return as_job(plan, pool, pod, name, nodes, queue, namespace)


def job_name(target: PoolPlan, prefix: str, nodes: int, given: str | None) -> str:
    """Returns a name that also suits the Service, and leaves room for a host name's index."""
    room = 63 - len(f"-{nodes - 1}")
    if given is None:
        name = target.object_name(prefix)
        return name if len(name) <= room else f"{prefix}-{digest(name)}"
    options.check_name("--name", given)
    if len(given) > room or not given[0].isalpha():
        raise options.refusal("--name", f"must start with a letter, and have {room} at most.")
    return given


def meet_by_torchrun(pod: PodParts, name: str, nodes: int, processes: int) -> None:
    """Sets the variables from which torchrun takes its options."""
    pod.main["env"] += env(
        {
            "PET_NNODES": str(nodes),
            "PET_NPROC_PER_NODE": str(processes),
            "PET_MASTER_ADDR": f"{name}-0.{name}",
            "PET_MASTER_PORT": str(RENDEZVOUS_PORT),
            "PET_RDZV_CONF": f"timeout={START_SECONDS}",
        }
    )
    pod.main["env"].append(field_variable("PET_NODE_RANK", _INDEX))


def field_variable(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def as_job(
    plan: Plan,
    pool: str,
    pod: PodParts,
    name: str,
    nodes: int,
    queue: str | None,
    namespace: str | None,
    **settings: object,
) -> list[Json]:
    """Returns what the pod needs, a Service that names each pod, and a Job with `settings`."""
    waits_in = None if queue is None else find_queue(plan, queue)
    affinity = affinity_of(plan, pool, pod, name, nodes, waits_in)
    pod.annotations |= _STAYS
    pod.spec |= {"restartPolicy": "Never", "subdomain": name, "affinity": affinity}
    service = {"clusterIP": "None", "publishNotReadyAddresses": True, "selector": {JOB_LABEL: name}}
    # A rank that starts again cannot rejoin the others, so its failure is the job's.
    job: Json = {"completionMode": "Indexed", "completions": nodes, "parallelism": nodes}
    job |= {"backoffLimit": 0, **settings}
    metadata = {}
    if waits_in:
        namespace = namespace_in(waits_in, namespace)
        # Kueue resumes it once all of its GPUs are free.
        metadata["labels"], job["suspend"] = {QUEUE_LABEL: queue}, True
    job["template"] = as_template(pod)
    manifests = [
        *pod.needs,
        manifest("v1", "Service", name, spec=service),
        manifest("batch/v1", "Job", name, metadata=metadata, spec=job),
    ]
    return in_namespace(manifests, namespace)
