"""GPU metrics and alerts. The operator itself creates the DCGM exporter's ServiceMonitor."""

from collections.abc import Iterator, Sequence

from gpufleet.catalog import names
from gpufleet.merging import Json, without_empty
from gpufleet.plan.addon import Addon
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Plan, PoolPlan
from gpufleet.plan.rule import Problems, fleet_rule
from gpufleet.problems import warning
from gpufleet.spec.fleet import FleetSpec

PROMETHEUS = "monitoring.coreos.com/v1"
UNWATCHED = "Prometheus does not watch the GPUs."
# kube-state-metrics provides these. A node counts as a GPU node by its taint or its validator.
_GPU_NODES = (
    f'count by (node) (kube_node_spec_taint{{key="{names.GPU}"}}'
    ' or kube_pod_info{created_by_name="nvidia-operator-validator"})'
)
_ADVERTISED = (
    "sum by (node) (kube_node_status_allocatable"
    '{resource=~"nvidia_com_(gpu|mig).*|k8s_kuartis_com_vgpu"})'
)
# Name, condition, how long it must hold, and summary.
_ALERTS = (
    (
        "GpuXidError",
        # The gauge keeps the last error for good, so only a new one counts.
        "DCGM_FI_DEV_XID_ERRORS > 0"
        " unless DCGM_FI_DEV_XID_ERRORS == DCGM_FI_DEV_XID_ERRORS offset 30m",
        "0m",
        "GPU {{ $labels.gpu }} of {{ or $labels.hostname $labels.Hostname }} "
        "reported XID {{ $value }}.",
    ),
    (
        "GpuNodeAdvertisesNoGpu",
        f"{_GPU_NODES} unless on (node) ({_ADVERTISED} > 0)",
        "30m",
        "{{ $labels.node }} has GPUs, but offers none to pods. Run gpufleet verify.",
    ),
    (
        "GpuMetricsMissing",
        'up{job="nvidia-dcgm-exporter"} == 0',
        "15m",
        "The DCGM exporter {{ $labels.pod }} does not answer, so XID errors go unseen.",
    ),
)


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
        rules = [
            {
                "alert": name,
                "expr": condition,
                "for": duration,
                "labels": {"severity": "warning"},
                "annotations": {"summary": summary},
            }
            for name, condition, duration, summary in _ALERTS
        ]
        body = manifest(
            PROMETHEUS,
            "PrometheusRule",
            "gpufleet-alerts",
            plan.operator.namespace,
            metadata={"labels": dict(plan.spec.monitoring.labels)},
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
