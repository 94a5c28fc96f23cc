"""A Grafana dashboard: by pool, the GPUs that are advertised, held and busy, and their faults."""

from gpufleet.addons.monitoring.series import ACTIVITY, ADVERTISED, GPU_RESOURCES, IDLE, with_pool
from gpufleet.merging import Json, digest
from gpufleet.plan.model import Plan

_DATA_SOURCE = {"type": "prometheus", "uid": "${datasource}"}
_REQUESTED = (
    "max by (node, namespace, pod, container, resource)"
    f' (kube_pod_container_resource_requests{{{GPU_RESOURCES}, node!=""}})'
)
# A pod that has ended keeps its requests, but holds nothing.
_HELD = (
    f"sum by (node) ({_REQUESTED}"
    ' unless on (namespace, pod) (kube_pod_status_phase{phase=~"Succeeded|Failed"} == 1))'
)
_BUSY = f"sum by (node) (max by (node, gpu, GPU_I_ID) ({ACTIVITY}) >= bool {IDLE})"
_FIRING = 'ALERTS{alertname=~"Gpu.+", alertstate="firing", pool!=""}'
_FAULTS = f'{_FIRING} unless ALERTS{{severity="info"}}'
# Title, description and query.
_GRAPHS = (
    (
        "GPUs advertised",
        "What the nodes offer to pods. Each share of a GPU and each MIG instance counts as one.",
        f"sum by (pool) ({with_pool(ADVERTISED)})",
    ),
    (
        "GPUs held",
        "What pods on the nodes have requested, in the same units.",
        f"sum by (pool) ({with_pool(_HELD)})",
    ),
    (
        "GPUs busy",
        f"GPUs and MIG instances that are at least {IDLE:.0%} active. A shared GPU counts once.",
        f"sum by (pool) ({with_pool(_BUSY)})",
    ),
    ("Faults", "Critical alerts and warnings.", f"count by (pool) ({_FAULTS})"),
)
_WIDTH, _HEIGHT = 12, 8


def _panel(number: int, kind: str, title: str, description: str, **target: object) -> Json:
    row, column = divmod(number, 2)
    width = 2 * _WIDTH if kind == "table" else _WIDTH
    return {
        "id": number + 1,
        "type": kind,
        "title": title,
        "description": description,
        "datasource": _DATA_SOURCE,
        "gridPos": {"x": column * _WIDTH, "y": row * _HEIGHT, "w": width, "h": _HEIGHT},
        "fieldConfig": {"defaults": {"min": 0, "decimals": 0}, "overrides": []},
        "targets": [{"refId": "A", **target}],
    }


def dashboard(plan: Plan) -> Json:
    panels = [
        _panel(number, "timeseries", title, description, expr=query, legendFormat="{{pool}}")
        for number, (title, description, query) in enumerate(_GRAPHS)
    ]
    firing = f"group by (pool, severity, alertname, node, gpu, xid, holder) ({_FIRING})"
    table = {"expr": firing, "instant": True, "format": "table"}
    panels.append(_panel(len(panels), "table", "Alerts", "Those that fire now.", **table))
    return {
        # Two clusters may share one Grafana.
        "uid": f"gpufleet-{digest(plan.cluster_name)}",
        "title": f"GPU pools of {plan.cluster_name}",
        "tags": ["gpufleet"],
        "schemaVersion": 39,
        "refresh": "1m",
        "time": {"from": "now-24h", "to": "now"},
        "templating": {
            "list": [{"name": "datasource", "type": "datasource", "query": "prometheus"}]
        },
        "panels": panels,
    }
