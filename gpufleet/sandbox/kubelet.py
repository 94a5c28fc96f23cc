"""Stands in for the kubelets: moves pods through their life. No container runs."""

from datetime import UTC, datetime

from gpufleet.live.kube import Api, config_maps_of, name_of
from gpufleet.merging import Json, dig


def run_pods(api: Api, nodes: list[Json], pods: list[Json]) -> None:
    node_names = set(map(name_of, nodes))
    for pod in pods:
        metadata, node = pod["metadata"], pod["spec"].get("nodeName")
        namespace = f"/api/v1/namespaces/{metadata['namespace']}"
        path = f"{namespace}/pods/{metadata['name']}"
        if not node:
            continue
        if metadata.get("deletionTimestamp") or node not in node_names:
            api.delete(path)
        elif pod["status"].get("phase") == "Pending":
            mountable = all(
                api.get(f"{namespace}/configmaps/{name}") for name in config_maps_of(pod)
            )
            waiting = _obstacle(pod) if mountable else "ContainerCreating"
            before = pod["status"].get("containerStatuses") or [{}]
            if not waiting or waiting != dig(before[0], "state", "waiting", "reason"):
                api.patch(f"{path}/status", {"status": _status(pod, waiting)})


def _obstacle(pod: Json) -> str | None:
    """No registry exists under .invalid, so a test can ask for an image that does not pull."""
    hosts = (container["image"].partition("/")[0] for container in pod["spec"]["containers"])
    return "ImagePullBackOff" if any(host.endswith(".invalid") for host in hosts) else None


def _status(pod: Json, waiting: str | None) -> Json:
    owners = pod["metadata"].get("ownerReferences") or ()
    finished = not waiting and any(owner["kind"] == "Job" for owner in owners)
    running = not waiting and not finished
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    state: Json = {"running": {"startedAt": now}}
    if not running:
        state = {"terminated": {"exitCode": 0}} if finished else {"waiting": {"reason": waiting}}
    return {
        "phase": "Pending" if waiting else "Succeeded" if finished else "Running",
        "conditions": [
            {"type": "PodScheduled", "status": "True"},
            {"type": "Ready", "status": str(running), "lastTransitionTime": now},
        ],
        "containerStatuses": [
            {"name": container["name"], "image": container["image"], "imageID": ""}
            | {"ready": running, "restartCount": 0, "state": state}
            for container in pod["spec"]["containers"]
        ],
    }
