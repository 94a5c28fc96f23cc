"""A DaemonSet of the user's that reads NVML without reserving a GPU."""

from collections.abc import Mapping, Sequence
from typing import Any

import pulumi
import pulumi_kubernetes as k8s
from pydantic.alias_generators import to_camel

from gpufleet.addons.agents import AgentPod, agent_daemon_set
from gpufleet.components.common import Component, check
from gpufleet.merging import Json
from gpufleet.pulumi_private import input_as_dict

from .objects import declare
from .operator import GpuOperator


class GpuAgent(Component):
    """Runs `pod_spec` on the named pools, or on all."""

    def __init__(
        self,
        name: str,
        operator: GpuOperator,
        pod_spec: "k8s.core.v1.PodSpecArgs | Mapping[str, Any]",
        pools: Sequence[str] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        # The operator's provider, so that the agent cannot land in another cluster.
        provider = operator.get_provider("kubernetes:apps/v1:DaemonSet")
        in_cluster = pulumi.ResourceOptions(providers=[provider] if provider else None)
        super().__init__("GpuAgent", name, in_cluster.merge(opts or pulumi.ResourceOptions()))
        plan, pod = operator.plan, _plain_pod(pod_spec)
        check(plan, AgentPod(name, pod))
        chosen = [plan.pool(pool) for pool in sorted(set(pools))] or plan.pools
        daemon_set = agent_daemon_set(plan, name, pod, chosen)
        declare(self, daemon_set, {"runtimeClass": operator.runtime_class}, operator.ready)
        self.register_outputs({})


def _plain_pod(pod_spec: Any) -> Any:
    """Returns the pod with plain maps wherever gpufleet reads it or adds to it."""
    pod = _plain(pod_spec)
    pod["affinity"] = _plain(pod.get("affinity", {}))
    for kind in ("initContainers", "containers"):
        pod[kind] = list(map(_plain, pod.get(kind, ())))
        for container in pod[kind]:
            container["env"] = list(map(_plain, container.get("env", ())))
            if "resources" in container:
                container["resources"] = _plain(container["resources"])
    return pod


def _plain(value: Any) -> Json:
    """Returns one level of an Args object or a dict, with Kubernetes's own keys."""
    fields = value if isinstance(value, Mapping) else input_as_dict(value) or {}
    return {
        to_camel(key) if "_" in key else key: item
        for key, item in fields.items()
        if item is not None
    }
