"""A DaemonSet of the user's that reads NVML without reserving a GPU."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

import pulumi
import pulumi_kubernetes as k8s
from pydantic.alias_generators import to_camel

from gpufleet.addons.agents import AgentPod, agent_daemon_set
from gpufleet.api import check_facts
from gpufleet.components.common import Component, Pool, report, with_providers
from gpufleet.merging import Json
from gpufleet.pulumi_private import input_as_dict

from .args import GpuAgentArgs
from .objects import declare
from .operator import GpuOperator


class GpuAgent(Component):
    """Runs `pod_spec` on the named pools, or on all."""

    daemon_set: pulumi.Resource
    """The agent's resource."""

    @overload
    def __init__(
        self, name: str, args: GpuAgentArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None: ...

    @overload
    def __init__(
        self,
        name: str,
        operator: GpuOperator,
        pod_spec: "k8s.core.v1.PodSpecArgs | Mapping[str, Any]",
        pools: Sequence[str] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None: ...

    def __init__(self, name: str, *given: Any, **named: Any) -> None:
        self._start(GpuAgentArgs, name, given, named)

    def _from_args(
        self, name: str, args: GpuAgentArgs, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        given = args.operator
        operator = given if isinstance(given, GpuOperator) else given.operator
        pools = [pool.plan.name if isinstance(pool, Pool) else pool for pool in _listed(args.pools)]
        self._from_plan(name, operator, args.pod_spec, pools, opts)

    def _from_plan(
        self,
        name: str,
        operator: GpuOperator,
        pod_spec: "k8s.core.v1.PodSpecArgs | Mapping[str, Any]",
        pools: Sequence[str] = (),
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        plan, pod, names = operator.plan, _plain_pod(pod_spec), sorted(set(_listed(pools)))
        report(check_facts(plan, AgentPod(name, pod)))
        chosen = [plan.pool(pool) for pool in names] or plan.software_pools
        # The operator's provider, so that the agent cannot land in another cluster.
        opts = with_providers(opts, operator.provider)
        Component.__init__(self, "GpuAgent", name, opts, {"pools": names, "podSpec": pod})
        self.daemon_set = declare(
            self,
            agent_daemon_set(plan, name, pod, chosen),
            {"runtimeClass": operator.runtime_class},
            operator.ready,
        )
        self.register_outputs({"pools": [pool.name for pool in chosen]})


def _listed(pools: Sequence[Any]) -> Sequence[Any]:
    return [pools] if isinstance(pools, str) else pools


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
