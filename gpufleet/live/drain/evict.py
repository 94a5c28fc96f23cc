"""Cordons nodes and evicts their pods. Each round starts from what the cluster holds, so a drain
that was interrupted can simply be run again."""

import time
from collections.abc import Sequence
from urllib.parse import urlencode

from gpufleet.live.drain.survey import Survey, Target, pods_to_evict, survey
from gpufleet.live.kube import (
    NODES,
    PODS,
    Api,
    ApiError,
    annotations_of,
    full_name,
    is_deleted,
    name_of,
    namespace_of,
    some_of,
)
from gpufleet.live.nodes import DRAINED_ANNOTATION, is_cordoned
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, Taint
from gpufleet.problems import FailedError
from gpufleet.progress import say, step

SECONDS_BETWEEN_ROUNDS = 2
BUDGETS = "/apis/policy/v1/poddisruptionbudgets"
JOBS = "/apis/batch/v1/jobs"
_UNFINISHED = urlencode({"fieldSelector": "status.phase!=Succeeded,status.phase!=Failed"})
_CORDON = Taint("node.kubernetes.io/unschedulable", "", "NoSchedule")


def read_survey(api: Api, target: Target, plan: Plan) -> Survey:
    target.check(nodes := api.nodes())
    pods = api.items(f"{PODS}?{_UNFINISHED}")
    return survey(target, plan, nodes, pods, api.items(BUDGETS), api.items(JOBS))


def drained_nodes(api: Api, target: Target) -> list[Json]:
    """Returns the nodes that a drain has cordoned, and none that someone else has."""
    target.check(nodes := api.nodes())
    return [node for node in target.nodes(nodes) if DRAINED_ANNOTATION in annotations_of(node)]


def set_cordon(api: Api, node: Json, cordoned: bool) -> None:
    metadata = {"annotations": {DRAINED_ANNOTATION: "true" if cordoned else None}}
    changes = {"metadata": metadata, "spec": {"unschedulable": cordoned}}
    try:
        api.patch(f"{NODES}/{name_of(node)}", changes)
    except ApiError as error:
        if error.status != 404:  # an autoscaler removes the nodes that we empty
            raise


def drain(api: Api, target: Target, first_pods: Sequence[Json], seconds: float) -> None:
    """Returns once the nodes are empty. Raises FailedError when the time is up."""
    deadline, first = time.monotonic() + seconds, set(map(_identity, first_pods))
    seen = set(first)
    with step(f"Draining {target.node or target.pool.name}") as update:
        while True:
            nodes = target.nodes(api.nodes())
            for node in nodes:
                if not is_cordoned(node):
                    set_cordon(api, node, True)
                    say(f"  cordoned {name_of(node)}")
            present = pods_to_evict(nodes, api.items(f"{PODS}?{_UNFINISHED}"))
            # Evicting the successor of a pod that tolerates a cordon would never end.
            pods = [p for p in present if _identity(p) in first or not _ignores_cordon(p)]
            if not pods:
                break
            seen.update(map(_identity, pods))
            waits = {full_name(pod): _evict(api, pod) for pod in pods}
            if time.monotonic() >= deadline:
                raise FailedError(_unfinished(waits, seconds))
            name, reason = next(iter(waits.items()))
            update(f"{name}: {reason}", len(seen) - len(pods), len(seen))
            time.sleep(SECONDS_BETWEEN_ROUNDS)
    if back := some_of(list(map(full_name, present))):
        raise FailedError(
            f"These tolerate a cordon, and have come back: {back}.\n"
            f"Remove their toleration of {_CORDON.key}, and run the drain again."
        )


def _identity(pod: Json) -> str:
    """A StatefulSet gives a pod's successor the same name."""
    return str(pod["metadata"]["uid"])


def _ignores_cordon(pod: Json) -> bool:
    return _CORDON.is_tolerated_by(dig(pod, "spec", "tolerations", default=()))


def _evict(api: Api, pod: Json) -> str:
    """Asks for the pod's eviction, and returns why it may still be there."""
    if is_deleted(pod):
        finalizers = ", ".join(pod["metadata"].get("finalizers") or ())
        return f"it is shutting down{f', with the finalizers {finalizers}' if finalizers else ''}."
    eviction = {
        "apiVersion": "policy/v1",
        "kind": "Eviction",
        "metadata": {"name": name_of(pod), "namespace": namespace_of(pod)},
        "deleteOptions": {"preconditions": {"uid": _identity(pod)}},
    }
    path = f"/api/v1/namespaces/{namespace_of(pod)}/pods/{name_of(pod)}/eviction"
    try:
        api.request("POST", path, eviction)
    except ApiError as error:
        if error.status == 429:
            return error.cause
        if error.status not in (404, 409):  # it has gone, or a successor has its name
            raise
    else:
        say(f"  evicted {full_name(pod)}")
    return "it is shutting down."


def _unfinished(waits: dict[str, str], seconds: float) -> str:
    by_reason: dict[str, list[str]] = {}
    for name, reason in waits.items():
        by_reason.setdefault(reason, []).append(name)
    lines = [f"  {some_of(names)}: {reason}" for reason, names in by_reason.items()]
    after = "The nodes stay cordoned. Run the drain again, or with --undo."
    return "\n".join([f"After {seconds:g} s these pods are still there:", *lines, after])
