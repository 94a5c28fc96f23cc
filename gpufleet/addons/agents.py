"""Agents: DaemonSets that read NVML without reserving a GPU."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from gpufleet.merging import Json, dig, without_empty
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import Group, KubernetesObject
from gpufleet.plan.mirror import redirected
from gpufleet.plan.model import Layer, Plan, PoolPlan, affinity_to, tolerations_of
from gpufleet.plan.objects import daemon_set
from gpufleet.plan.pods import PodSpec, with_nvml
from gpufleet.plan.rule import Problems, facts_rule, fleet_rule
from gpufleet.problems import Problem, suggestion
from gpufleet.spec.fleet import FleetSpec


class AgentPod(NamedTuple):
    """A pod spec that a program has given to GpuAgent."""

    name: str
    pod: PodSpec


class Agents(Addon):
    name = "agents"

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        # The NRI plugin deletes the RuntimeClass that these pods name.
        return {"cdi": {"nriPluginEnabled": False}} if fleet.agents else {}

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        for name, agent in sorted(plan.spec.agents.items()):
            if not agent.pools or pool.name in agent.pools:
                yield Layer(f"agent {name}", "reads NVML", f"^{name}$", partial(_declared, name))

    def objects(self, plan: Plan) -> list[KubernetesObject]:
        return [_declared(name, plan) for name in sorted(plan.spec.agents)]


def _declared(name: str, plan: Plan) -> KubernetesObject:
    spec = plan.spec.agents[name]
    settings = without_empty(
        {"image": redirected(plan.spec, spec.image), "command": list(spec.command)}
    )
    container = {"name": "agent", **plan.secret("agents", settings)}
    pod: PodSpec = {"containers": [container], "automountServiceAccountToken": False}
    pools = [pool for pool in plan.software_pools if not spec.pools or pool.name in spec.pools]
    return agent_daemon_set(plan, name, pod, pools, Group("GpuAgent", name, was_unprefixed=True))


def agent_daemon_set(
    plan: Plan, name: str, pod: PodSpec, pools: Sequence[PoolPlan], group: Group | None = None
) -> KubernetesObject:
    placed = pod | {
        "affinity": pod.get("affinity", {}) | {"nodeAffinity": affinity_to(pools)},
        "tolerations": [*tolerations_of(pools), *pod.get("tolerations", ())],
    }
    return daemon_set(plan, name, "agent", with_nvml(placed, plan), group=group)


@fleet_rule(reads=("pools",))
def agents_name_their_pools(plan: Plan) -> Problems:
    # Also layers that no pool has yet: one that took over an agent's DaemonSet would lose it.
    taken = (prefix for addon in plan.addons for prefix in addon.daemon_set_names)
    reserved = ("nvidia-", "gpu-feature-", "gpu-operator-", *taken)
    for name, agent in plan.spec.agents.items():
        for pool in agent.pools:
            if pool not in plan.spec.pools:
                hint = suggestion(pool, plan.spec.pools) or "Declare it under pools."
                yield Problem(f"agents.{name}.pools", f"{pool} is not a pool.", hint)
            elif not plan.pool(pool).has_software:
                cause = f"{pool} has software: false, so nothing of ours runs on it."
                yield Problem(
                    f"agents.{name}.pools", cause, "Name other pools, or remove the agent."
                )
        if name.startswith(reserved):
            yield Problem(
                f"agents.{name}", "is named like the operator's DaemonSets.", "Rename it."
            )


@facts_rule(AgentPod)
def agent_pod_leaves_room(agent: AgentPod, plan: Plan) -> Problems:
    key, pod = f"agents.{agent.name}", agent.pod
    asked = {
        resource
        for container in (*pod.get("initContainers", ()), *pod.get("containers", ()))
        for kind in ("limits", "requests")
        for resource in dig(container, "resources", kind, default={})
    }
    gpus = ("nvidia.com/", *(pool.resource_name for pool in plan.pools))
    if not pod.get("containers"):
        yield Problem(key, "has no containers.", "Add one.")
    if any(resource.startswith(gpus) for resource in asked):
        yield Problem(
            key, "requests a GPU, which no workload could then use.", "Remove the request."
        )
    if "nodeAffinity" in pod.get("affinity", {}):
        yield Problem(key, "has a node affinity.", "Use pools or a nodeSelector.")
    if "runtimeClassName" in pod:
        yield Problem(key, "names a RuntimeClass, which gpufleet chooses.", "Remove it.")
