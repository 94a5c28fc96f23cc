"""The checks that belong to no one pool, and the run of all checks."""

from collections.abc import Iterator

from gpufleet.live.access import Stack
from gpufleet.live.kube import Api, condition, explanation, full_name
from gpufleet.live.nodes import distribution_of, is_leaving, managed_cloud, members
from gpufleet.live.verify.findings import (
    FAILED,
    OK,
    REPAIR,
    UNCHECKED,
    WARNING,
    Finding,
    Report,
)
from gpufleet.live.verify.pools import check_pool
from gpufleet.live.verify.snapshot import Snapshot, checked_objects, controllers_of, read_snapshot
from gpufleet.merging import dig
from gpufleet.plan.inputs import KubernetesObject
from gpufleet.plan.model import Plan
from gpufleet.plan.preinstalled import disagreement
from gpufleet.problems import FailedError

# An object's check is named after its kind, but for these.
_CHECK_NAMES = {"PrometheusRule": "monitoring", "ServiceMonitor": "monitoring"}


def verify(
    plan: Plan, kubeconfig: str | None, context: str | None = None, stack: Stack | None = None
) -> Report:
    try:
        cluster = read_snapshot(Api(kubeconfig, context), plan, stack or Stack())
    except FailedError as error:
        step = "Check your login, the kubeconfig, and that cluster.apiAllowList has your address."
        return Report([Finding("API server", FAILED, str(error), step)])
    return compare(plan, cluster)


def compare(plan: Plan, cluster: Snapshot) -> Report:
    pools = {pool.name: list(check_pool(pool, plan, cluster)) for pool in plan.pools}
    is_starting = any(found.is_awaited for findings in pools.values() for found in findings)
    findings = [
        *_platform(plan, cluster),
        *_controllers(plan, cluster),
        *_policy(plan, cluster, is_starting or any(map(is_leaving, cluster.nodes))),
        *_plugin_config(plan, cluster),
        *_objects(plan, cluster),
    ]
    # Several objects may share a check, which is fine only if all of them are.
    not_fine = {found.check for found in findings if found.status != OK}
    kept = (found for found in findings if found.status != OK or found.check not in not_fine)
    return Report(list(dict.fromkeys(kept)), pools)


def _platform(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    """Compares a stack for the user's own nodes with what those nodes say they are."""
    if plan.platform.creates_nodes or not plan.software_pools:
        return
    nodes = [node for pool in plan.software_pools for node in members(pool, cluster.nodes)]
    # A node that waits for the toolkit may not be marked as a GPU node yet.
    nodes = nodes or list(cluster.nodes)
    if cloud := managed_cloud(nodes):
        detail = (
            f"These are {cloud.title} nodes, whose drivers and quotas differ from those that "
            f"{plan.platform.title} assumes."
        )
        step = (
            f"Use cloud: {cloud.name}, with create: false on the cluster and on each pool. "
            "gpufleet discover prints such a stack."
        )
        yield Finding("cloud", WARNING, detail, step)
    found = distribution_of(nodes)
    if found and found == plan.spec.cluster.distribution:
        yield Finding("distribution", OK, found)
    elif found and plan.operator.delivery != "preinstalled":
        detail = f"The nodes run {found}, where the toolkit's usual settings do not work."
        yield Finding("distribution", WARNING, detail, f"Set cluster.distribution: {found}.")


def _apply_release(namespace: str, name: str) -> str:
    """Returns a command that restores a release's objects. Pulumi compares only its values."""
    return f"helm get manifest -n {namespace} {name} | kubectl apply -n {namespace} -f -"


def _reinstall(plan: Plan) -> str:
    """Returns the step that brings back a part of the operator."""
    return {
        "helm": _apply_release(plan.operator.namespace, "gpu-operator"),
        "argocd": "Sync the Application gpu-operator in Argo CD.",
        "preinstalled": "Check operator.namespace, or install the operator again.",
    }[plan.operator.delivery]


def _controllers(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    """A ClusterPolicy keeps its last status when its controller is gone."""
    live = {full_name(found): found for found in cluster.deployments}
    for namespace, name in controllers_of(plan):
        found = live.get(f"{namespace}/{name}")
        if not found:
            detail = f"The Deployment {namespace}/{name} is missing, so new nodes get no software."
            is_operator = namespace == plan.operator.namespace
            step = _reinstall(plan) if is_operator else _apply_release(namespace, name)
            yield Finding(name, FAILED, detail, step)
        elif not dig(found, "status", "availableReplicas"):
            detail = f"The Deployment {namespace}/{name} has no running pod."
            step = f"kubectl describe deployment -n {namespace} {name}"
            yield Finding(name, FAILED, detail, step)
        else:
            yield Finding(name, OK, "running")


def _policy(plan: Plan, cluster: Snapshot, nodes_change: bool) -> Iterator[Finding]:
    operator, policy = plan.operator, cluster.policy
    if not plan.software_pools:
        return
    is_theirs = operator.delivery == "preinstalled"
    if not policy:
        find = "Find its name for operator.clusterPolicy: kubectl get clusterpolicy"
        step = find if is_theirs else _reinstall(plan)
        yield Finding("ClusterPolicy", FAILED, f"{operator.cluster_policy} does not exist.", step)
        return
    if is_theirs and (problem := disagreement(plan, policy.get("spec") or {})):
        yield Finding("ClusterPolicy", FAILED, problem.cause, problem.lines[0])

    state, reason = dig(policy, "status", "state"), condition(policy, "Ready").get("reason")
    why = condition(policy, "Error").get("message") or reason or "no reason given"
    log = f"kubectl logs -n {operator.namespace} deployment/gpu-operator"
    if (state, reason) == ("ready", "Reconciled"):
        yield Finding("ClusterPolicy", OK, "ready")
    elif state == "ready" and not any(members(p, cluster.nodes) for p in plan.software_pools):
        yield Finding("ClusterPolicy", UNCHECKED, "It is ready, but has no GPU node to work on.")
    elif nodes_change and condition(policy, "Error").get("reason") == "OperandNotReady":
        # The operator says so of any one pod, and the pools' checks judge those of other nodes.
        detail = f"It is {state} while a node starts or is removed: {why}"
        yield Finding("ClusterPolicy", WARNING, detail, log, is_awaited=True)
    else:
        yield Finding("ClusterPolicy", FAILED, f"It is {state or 'not reconciled'}: {why}", log)


def _plugin_config(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    operator = plan.operator
    if not operator.config_data:
        return
    name = f"{operator.namespace}/{operator.config_name}"
    found = cluster.config_map(operator.config_name)
    if not found:
        detail = f"The ConfigMap {name} is missing, so no device plugin can start."
        yield Finding("sharing settings", FAILED, detail, REPAIR)
    elif found.get("data") != operator.config_data:
        yield Finding("sharing settings", FAILED, f"The ConfigMap {name} was edited.", REPAIR)
    else:
        yield Finding("sharing settings", OK, f"ConfigMap {name}")


def _objects(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    for kind, items in checked_objects(plan).items():
        check = _CHECK_NAMES.get(kind, kind)
        if kind not in cluster.objects:
            step = f"Install the CRDs of {items[0].manifest['apiVersion']}, then run pulumi up."
            detail = f"The cluster does not know the kind {kind}. {items[0].if_missing}"
            yield Finding(check, FAILED, detail, step)
        else:
            yield from _objects_of_kind(check, items, cluster)


def _objects_of_kind(
    check: str, items: list[KubernetesObject], cluster: Snapshot
) -> Iterator[Finding]:
    kind = items[0].kind
    live = {full_name(found): found for found in cluster.objects[kind]}
    wanted = {full_name(item.manifest): item for item in items}
    if missing := sorted(wanted.keys() - live.keys()):
        detail = f"Missing: {kind} {', '.join(missing)}. {wanted[missing[0]].if_missing}"
        yield Finding(check, FAILED, detail, REPAIR)
    for name, item in wanted.items():
        if name in live and item.ready_condition:
            status = condition(live[name], item.ready_condition)
            namespace, _, own_name = name.rpartition("/")
            step = f"kubectl describe {kind.lower()} {own_name}"
            step += f" -n {namespace}" if namespace else ""
            if not status:
                detail = f"No controller has said yet whether {name} is {item.ready_condition}."
                yield Finding(check, UNCHECKED, detail, step)
            elif status.get("status") != "True":
                detail = f"{name} is not {item.ready_condition}: {explanation(status)}"
                yield Finding(check, FAILED, detail, step)
    yield Finding(check, OK, items[0].ready_condition.lower() or "present")
