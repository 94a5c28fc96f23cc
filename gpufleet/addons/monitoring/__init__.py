"""GPU metrics, alerts and a dashboard. The operator creates the DCGM exporter's ServiceMonitor."""

import json
from collections.abc import Iterator, Sequence

from gpufleet.addons.monitoring.alerts import alerting_rules
from gpufleet.addons.monitoring.dashboard import dashboard
from gpufleet.addons.monitoring.series import recording_rules
from gpufleet.merging import Json, without_empty
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import warning
from gpufleet.spec.fleet import FleetSpec

PROMETHEUS = "monitoring.coreos.com/v1"
UNWATCHED = "Prometheus does not watch the GPUs."


class Monitoring(Addon):
    name = "monitoring"

    def operator_values(self, pools: Sequence[PoolPlan], fleet: FleetSpec) -> Json:
        if not fleet.monitoring.enabled:
            return {}
        monitor = {"enabled": True, "additionalLabels": dict(fleet.monitoring.labels)}
        return {"dcgmExporter": {"enabled": True, "serviceMonitor": without_empty(monitor)}}

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if not plan.spec.monitoring.enabled:
            return
        namespace, labels = plan.operator.namespace, dict(plan.spec.monitoring.labels)
        body = manifest(
            "v1",
            "ConfigMap",
            "gpufleet-dashboard",
            namespace,
            # Grafana's sidecar looks for this label.
            metadata={"labels": labels | {"grafana_dashboard": "1"}},
            data={"gpufleet.json": json.dumps(dashboard(plan))},
        )
        yield KubernetesObject("dashboard", body, if_missing="Grafana lacks the pools' dashboard.")
        # One group, in this order, so that the alerts see what has just been recorded.
        rules = [*recording_rules(plan), *alerting_rules(plan)]
        body = manifest(
            PROMETHEUS,
            "PrometheusRule",
            "gpufleet-alerts",
            namespace,
            metadata={"labels": labels},
            spec={"groups": [{"name": "gpufleet", "rules": rules}]},
        )
        # They come last, as only they can fail for want of the Prometheus CRDs.
        yield KubernetesObject("alerts", body, ("operator", "everything"), if_missing=UNWATCHED)

    def expected_objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        if plan.spec.monitoring.enabled:
            name = "nvidia-dcgm-exporter"
            body = manifest(PROMETHEUS, "ServiceMonitor", name, plan.operator.namespace)
            yield KubernetesObject(name, body, if_missing=UNWATCHED)


@fleet_rule()
def monitoring_needs_prometheus(plan: Plan) -> Problems:
    if plan.spec.monitoring.enabled and plan.creates_cluster:
        yield warning(
            "monitoring",
            "needs the Prometheus Operator's CRDs, which a new cluster lacks. Until they are "
            "installed, the last step of `pulumi up` fails; everything else is in place by then.",
        )
