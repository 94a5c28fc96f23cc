"""The Kubernetes API as plain JSON. The client's typed models cost too much on a large cluster."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import urllib3
import yaml
from kubernetes import client, config
from kubernetes.config.kube_config import KubeConfigMerger
from kubernetes.utils import parse_quantity

from gpufleet.merging import Json, dig
from gpufleet.problems import FailedError

TIMEOUT = (10, 120)
NODES, PODS, DAEMON_SETS = "/api/v1/nodes", "/api/v1/pods", "/apis/apps/v1/daemonsets"
POLICIES = "/apis/nvidia.com/v1/clusterpolicies"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


class ApiError(FailedError):
    def __init__(self, status: int, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.status = status
        # The server's most specific words, such as the budget that forbids an eviction.
        self.cause = cause or message


class Api:
    def __init__(self, kubeconfig: str | None, context: str | None = None) -> None:
        """`kubeconfig` is a path or the contents. Without it, the user's default file is read."""
        settings = client.Configuration()
        loading: Json = {"context": context, "client_configuration": settings}
        try:
            if kubeconfig and ("\n" in kubeconfig or kubeconfig.lstrip().startswith("{")):
                config.load_kube_config_from_dict(yaml.safe_load(kubeconfig), **loading)
            else:
                path = kubeconfig and os.path.expanduser(kubeconfig)
                config.load_kube_config(path, persist_config=False, **loading)
        except Exception as error:  # any of a dozen types, and most would quote the file
            raise FailedError(
                f"The kubeconfig is missing or malformed, or lacks the context "
                f"({type(error).__name__})."
            ) from None
        settings.retries = 0
        self.host = settings.host
        if self.host.startswith("https://127.0.0.1:"):
            settings.proxy = None
        self._client = client.ApiClient(settings)

    def request(self, method: str, path: str, body: Any = None, content_type: str = "") -> Any:
        headers = {"Accept": "application/json", "Content-Type": content_type or "application/json"}
        prepared = self._client.param_serialize(
            method, path, header_params=headers, auth_settings=["BearerToken"]
        )
        try:
            response = self._client.call_api(*prepared[:3], body=body, _request_timeout=TIMEOUT)
            content = response.response.data
        except (urllib3.exceptions.HTTPError, client.ApiException) as error:
            cause = getattr(error, "reason", error)
            raise FailedError(f"The API server at {self.host} is unreachable: {cause}") from None
        try:
            answer = json.loads(content)
        except ValueError:
            answer = None
        if response.status >= 400 or answer is None:
            detail = answer.get("message") if isinstance(answer, dict) else response.reason
            causes = dig(answer, "details", "causes", default=())
            cause = " ".join(each.get("message") or "" for each in causes)
            message = f"{method} {path} gave {response.status}: {detail}"
            raise ApiError(response.status, message, cause)
        return answer

    def get(self, path: str) -> Json | None:
        """None where the object, or its whole kind, does not exist."""
        try:
            found: Json = self.request("GET", path)
        except ApiError as error:
            if error.status != 404:
                raise
            return None
        return found

    def items(self, path: str) -> list[Json]:
        return (self.get(path) or {}).get("items") or []

    def nodes(self) -> list[Json]:
        """Every cluster has this kind, so a 404 means that the server is something else."""
        return self.request("GET", NODES).get("items") or []

    def apply(self, collection: str, manifest: Mapping[str, Any], manager: str) -> None:
        path = f"{collection}/{manifest['metadata']['name']}?fieldManager={manager}&force=true"
        self.request("PATCH", path, manifest, "application/apply-patch+yaml")

    def patch(self, path: str, changes: Json) -> None:
        self.request("PATCH", path, changes, "application/merge-patch+json")

    def delete(self, path: str) -> None:
        if self.get(path):
            self.request("DELETE", f"{path}?gracePeriodSeconds=0")


def current_context(path: str | None, context: str | None) -> tuple[str, str]:
    """Returns the names of the context and of its cluster, in a kubeconfig that has loaded."""
    # list_kube_config_contexts needs a current context, even where the user has named one.
    merged = KubeConfigMerger(path or config.KUBE_CONFIG_DEFAULT_LOCATION).config
    name = context or merged["current-context"]
    return name, merged["contexts"].get_with_name(name)["context"]["cluster"]


def name_of(manifest: Json) -> str:
    return str(manifest["metadata"]["name"])


def namespace_of(manifest: Json) -> str:
    return str(manifest["metadata"].get("namespace") or "")


def full_name(manifest: Json) -> str:
    """Returns NAMESPACE/NAME, or the name alone of an object that has no namespace."""
    return f"{namespace_of(manifest)}/{name_of(manifest)}".removeprefix("/")


def some_of(names: Sequence[str]) -> str:
    """Lists the first three names, and counts the others."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def labels_of(manifest: Json) -> dict[str, str]:
    return manifest["metadata"].get("labels") or {}


def annotations_of(manifest: Json) -> dict[str, str]:
    return manifest["metadata"].get("annotations") or {}


def is_deleted(manifest: Json) -> bool:
    """Whether its deletion has begun."""
    return bool(manifest["metadata"].get("deletionTimestamp"))


def daemon_set_of(pod: Json) -> str | None:
    owners = pod["metadata"].get("ownerReferences") or ()
    return next((owner["name"] for owner in owners if owner["kind"] == "DaemonSet"), None)


def condition(manifest: Json, kind: str) -> Json:
    conditions = dig(manifest, "status", "conditions", default=())
    return next((found for found in conditions if found["type"] == kind), {})


def is_ready(manifest: Json) -> bool:
    return condition(manifest, "Ready").get("status") == "True"


def explanation(found: Json) -> str:
    """Returns what a condition says of its status."""
    return str(found.get("message") or found.get("reason") or "no reason given")


def config_maps_of(pod: Json) -> list[str]:
    """Returns the names of the ConfigMaps without which the pod cannot start."""
    sources = (volume.get("configMap") or {} for volume in dig(pod, "spec", "volumes", default=()))
    return [found["name"] for found in sources if found.get("name") and not found.get("optional")]


def quantity(amounts: Json | None, resource: str) -> int:
    """Returns how much of a resource a map of quantities has. Kubernetes writes 1000 as 1k."""
    return int(parse_quantity(dig(amounts, resource, default=0)))


def satisfies(labels: Mapping[str, str], expressions: Iterable[Json]) -> bool:
    """Whether the labels meet every one of a selector's matchExpressions."""

    def meets(key: str, operator: str, values: list[str]) -> bool:
        value = labels.get(key)
        if operator in ("Gt", "Lt"):
            if not (value and value.isdecimal()):
                return False
            return int(value) > int(values[0]) if operator == "Gt" else int(value) < int(values[0])
        found = value in values if operator in ("In", "NotIn") else value is not None
        return found == (operator in ("In", "Exists"))

    return all(meets(e["key"], e["operator"], e.get("values") or []) for e in expressions)


def required_terms(pod_spec: Json | None) -> list[Json]:
    """Returns the terms of a pod's required node affinity. A node must match one of them."""
    path = ("affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")
    return list(dig(pod_spec, *path, default=()))
