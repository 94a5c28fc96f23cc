"""The checks that belong to no one pool, and the run of all checks."""

from collections.abc import Iterator

from gpufleet.live.kube import Api, condition, name_of
from gpufleet.live.verify.findings import FAILED, OK, REPAIR, UNCHECKED, Finding, Report
from gpufleet.live.verify.pools import check_pool
from gpufleet.live.verify.snapshot import Snapshot
from gpufleet.merging import dig
from gpufleet.plan.inputs import KubernetesObject
from gpufleet.plan.model import Plan
from gpufleet.plan.preinstalled import disagreement
from gpufleet.plan.software import addon_objects
from gpufleet.problems import FailedError


def verify(plan: Plan, kubeconfig: str | None, context: str | None = None) -> Report:
    try:
        api = Api(kubeconfig, context)
        cluster = Snapshot(api, plan)
        findings = [
            *_policy(plan, cluster),
            *_plugin_config(plan, cluster),
            *_declared_objects(plan, api),
        ]
    except FailedError as error:
        step = "Check your login, the kubeconfig, and that cluster.apiAllowList has your address."
        return Report([Finding("API server", FAILED, str(error), step)])
    return Report(
        findings, {pool.name: list(check_pool(pool, plan, cluster)) for pool in plan.pools}
    )


def _policy(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    operator, policy = plan.operator, cluster.policy
    if not policy:
        step = {
            "helm": REPAIR,
            "argocd": "Sync the Application gpu-operator in Argo CD.",
            "preinstalled": "Find its name for operator.clusterPolicy: kubectl get clusterpolicy",
        }[operator.delivery]
        yield Finding("ClusterPolicy", FAILED, f"{operator.cluster_policy} does not exist.", step)
        return
    if operator.delivery == "preinstalled" and (problem := disagreement(plan, policy["spec"])):
        yield Finding("ClusterPolicy", FAILED, problem.cause, problem.lines[0])

    state, reason = dig(policy, "status", "state"), condition(policy, "Ready").get("reason")
    if (state, reason) == ("ready", "Reconciled"):
        yield Finding("ClusterPolicy", OK, "ready")
    elif state == "ready" and not any(map(cluster.nodes_of, plan.pools)):
        yield Finding("ClusterPolicy", UNCHECKED, "It is ready, but has no GPU node to work on.")
    else:
        why = condition(policy, "Error").get("message") or reason or "no reason given"
        log = f"kubectl logs -n {operator.namespace} deployment/gpu-operator"
        yield Finding("ClusterPolicy", FAILED, f"It is {state or 'not reconciled'}: {why}", log)


def _plugin_config(plan: Plan, cluster: Snapshot) -> Iterator[Finding]:
    operator = plan.operator
    if not operator.config_data:
        return
    name = f"{operator.namespace}/{operator.config_name}"
    found = cluster.config_maps.get((operator.namespace, operator.config_name))
    if not found:
        detail = f"The ConfigMap {name} is missing, so no device plugin can start."
        yield Finding("sharing settings", FAILED, detail, REPAIR)
    elif found.get("data") != operator.config_data:
        yield Finding("sharing settings", FAILED, f"The ConfigMap {name} was edited.", REPAIR)
    else:
        yield Finding("sharing settings", OK, f"ConfigMap {name}")


def _declared_objects(plan: Plan, api: Api) -> Iterator[Finding]:
    """Looks for each declared object whose absence would break something in silence."""
    declared = (item for items in addon_objects(plan).values() for item in items)
    expected = (item for addon in plan.addons for item in addon.expected_objects(plan))
    by_kind: dict[str, list[KubernetesObject]] = {}
    for item in (*declared, *expected):
        if item.if_missing:
            by_kind.setdefault(item.kind, []).append(item)
    for kind, items in by_kind.items():
        version, namespace = (
            items[0].manifest["apiVersion"],
            dig(items[0].manifest, "metadata", "namespace"),
        )
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        served = dig(api.get(base), "resources", default=())
        plural = next(
            (each["name"] for each in served if each["kind"] == kind and "/" not in each["name"]),
            None,
        )
        if not plural:
            step = f"Install the CRDs of {version}, then run pulumi up."
            yield Finding(
                kind, FAILED, f"The cluster has no such kind. {items[0].if_missing}", step
            )
            continue
        live = api.items(
            f"{base}/namespaces/{namespace}/{plural}" if namespace else f"{base}/{plural}"
        )
        if missing := {name_of(item.manifest) for item in items} - set(map(name_of, live)):
            yield Finding(
                kind,
                FAILED,
                f"Missing: {', '.join(sorted(missing))}. {items[0].if_missing}",
                REPAIR,
            )
        else:
            yield Finding(kind, OK, "present")
