"""How the operator and the other charts reach the cluster."""

import re

from gpufleet.catalog.versions import GPU_OPERATOR, OPERATOR_SERIES, numbers
from gpufleet.plan.model import Plan
from gpufleet.plan.preinstalled import LivePolicy, disagreement
from gpufleet.plan.rule import Problems, facts_rule, fleet_rule
from gpufleet.problems import Problem, suggestion, warning


@fleet_rule()
def operator_version_is_supported(plan: Plan) -> Problems:
    version, series = plan.operator.version, ".".join(map(str, OPERATOR_SERIES))
    if numbers(version)[:2] < OPERATOR_SERIES:
        fix = "Remove it." if plan.operator.delivery == "preinstalled" else f"Use v{series}.0."
        yield Problem("operator.version", f"{version} is too old: we support {series}.x.", fix)
    elif numbers(version)[:2] > OPERATOR_SERIES:
        yield warning("operator.version", f"{version} is newer than the {series}.x that we check.")


@fleet_rule(reads=("operator.delivery", "operator.createNamespace", "cluster.create"))
def operator_namespace_is_its_own(plan: Plan) -> Problems:
    namespace = plan.operator.namespace
    built_in = namespace == "default" or namespace.startswith("kube-")
    if (
        built_in
        and plan.operator.delivery != "preinstalled"
        and plan.spec.operator.create_namespace
    ):
        fix = "Choose a new one, or set operator.createNamespace: false."
        yield Problem("operator.namespace", "exists already, and destroy would delete it.", fix)
    if not (built_in or plan.spec.operator.create_namespace) and plan.creates_cluster:
        cause = f"is false, but a new cluster has no namespace {namespace}."
        yield Problem("operator.createNamespace", cause, "Remove it.")


@fleet_rule(reads=("cluster.create",))
def delivery_has_its_prerequisite(plan: Plan) -> Problems:
    delivery = plan.operator.delivery
    if delivery != "helm" and plan.creates_cluster:
        missing = "Argo CD" if delivery == "argocd" else "operator"
        fix = "Use helm. For a cluster that has one, set cluster.create: false."
        yield Problem("operator.delivery", f"A new cluster has no {missing}.", fix)


@fleet_rule()
def argocd_can_read_the_chart(plan: Plan) -> Problems:
    chart = plan.spec.charts.get(GPU_OPERATOR.name)
    if plan.operator.delivery == "argocd" and chart and "://" not in (chart.location or "://"):
        yield Problem(
            f"charts.{GPU_OPERATOR.name}.location",
            "Argo CD cannot read a path on this machine.",
            "Give a repository or OCI reference.",
        )


@fleet_rule(reads=("operator.delivery",))
def operator_keys_fit_delivery(plan: Plan) -> Problems:
    delivery = plan.operator.delivery
    needs = {
        "argocd": ("argocd",),
        "clusterPolicy": ("preinstalled",),
        "values": ("helm", "argocd"),
        "createNamespace": ("helm", "argocd"),
    }
    # This one says what is there, whoever has installed the operator.
    if plan.spec.operator.values == {"devicePlugin": {"enabled": False}}:
        del needs["values"]
    for key in plan.spec.operator.given():
        if delivery not in needs.get(key, (delivery,)):
            yield Problem(
                f"operator.{key}", f"has no effect with delivery: {delivery}.", "Remove it."
            )


def _installed_charts(plan: Plan) -> list[str]:
    has_operator = plan.software_pools and plan.operator.delivery != "preinstalled"
    return [*([GPU_OPERATOR.name] if has_operator else ()), *plan.charts]


@fleet_rule(reads=("charts",))
def closed_network_has_the_charts(plan: Plan) -> Problems:
    mirrored = [name for name, chart in plan.spec.charts.items() if chart.location]
    public = [name for name in _installed_charts(plan) if name not in mirrored]
    if plan.spec.registry.all and public and (mirrored or plan.spec.cluster.private):
        yield warning(
            "charts",
            f"registry redirects only images, so Helm takes {' and '.join(public)} from the "
            "internet.",
            "If Pulumi runs where that is closed, set charts.NAME to your mirror for each.",
        )


@fleet_rule()
def charts_are_ours(plan: Plan) -> Problems:
    known = [GPU_OPERATOR.name, *(addon.chart.name for addon in plan.addons if addon.chart)]
    for name, chart in plan.spec.charts.items():
        if name not in known:
            hint = suggestion(name, known) or f"Use {', '.join(known)}."
            yield Problem(f"charts.{name}", "is not a chart that gpufleet installs.", hint)
        elif name == GPU_OPERATOR.name and chart.values:
            yield Problem(f"charts.{name}.values", "belong in operator.values.", "Move them.")
        elif re.match(r"(?!https?://|oci://)\w+://", chart.location or ""):
            yield Problem(f"charts.{name}.location", "must be https://..., oci://... or a path.")
        elif name not in _installed_charts(plan):
            yield warning(f"charts.{name}", "is not installed by this stack as it stands.")


@fleet_rule(reads=("registry.host",))
def mirror_has_a_host(plan: Plan) -> Problems:
    if plan.spec.registry.all and not plan.spec.registry.host:
        yield Problem("registry.all", "has no mirror to send the images to.", "Set registry.host.")


@facts_rule(LivePolicy)
def preinstalled_policy_agrees(policy: LivePolicy, plan: Plan) -> Problems:
    yield from filter(None, [disagreement(plan, policy.spec)])
