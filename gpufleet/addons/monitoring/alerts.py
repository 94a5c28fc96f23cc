"""The alerts. Each has a `pool` label, and links to its entry in docs/troubleshooting.md."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gpufleet.addons.monitoring.series import (
    ACTIVITY,
    ADVERTISED,
    ALLOCATABLE,
    GPU_NODES,
    IDLE,
    LAST_XID,
    NODE_POOL,
    PLANNED,
    POOL_MEMBER,
    UNKNOWN_POOL,
    by_node,
    with_pool,
)
from gpufleet.merging import Json
from gpufleet.plan.model import Plan

RUNBOOK = "docs/troubleshooting.md"
# Those for which AWS or Google takes a node out of service. AWS also lists 109, but NVIDIA's
# device plugin counts that as an application's.
NODE_XIDS = "46|48|54|62|63|64|74|79|95|110|119|120|123|136|140|142|143|151|155|156|158"
APPLICATION_XIDS = "13|31|43|45|68"

_NODE = "{{ $labels.node }} in pool {{ $labels.pool }}"
_GPU = "GPU {{ $labels.gpu }} of " + _NODE
_BAD_GPU, _TOO_FEW, _NO_METRICS = (
    "a-bad-gpu",
    "a-node-offers-too-few-gpus",
    "gpu-metrics-are-missing",
)
# There are GPU nodes, and none of them is known to be in a pool.
_POOLS_UNSEEN = f"count({GPU_NODES}) unless on () {NODE_POOL}"


class Alert(NamedTuple):
    name: str
    severity: Literal["critical", "warning", "info"]
    condition: str
    # How long the condition must hold.
    duration: str
    summary: str
    anchor: str


def _xids() -> Iterator[Alert]:
    def new(matcher: str) -> str:
        # The exporter keeps a GPU's last XID until it restarts.
        return with_pool(f"{LAST_XID}{{{matcher}}} unless {LAST_XID} offset 30m")

    name, reported = "GpuXidError", _GPU + " reported XID {{ $labels.xid }}"
    # A later, harmless XID takes its place, which must not end the alert at once.
    fatal = with_pool(f'max_over_time({LAST_XID}{{xid=~"{NODE_XIDS}"}}[30m])')
    yield Alert(name, "critical", fatal, "0m", f"{reported}, which means a bad node.", _BAD_GPU)
    other = new(f'xid!~"{NODE_XIDS}|{APPLICATION_XIDS}"')
    yield Alert(name, "warning", other, "0m", f"{reported}.", _BAD_GPU)
    yield Alert(
        name,
        "info",
        new(f'xid=~"{APPLICATION_XIDS}"'),
        "0m",
        f"{reported}, which applications cause.",
        "an-application-caused-an-xid",
    )


def _hardware(plan: Plan) -> Iterator[Alert]:
    yield Alert(
        "GpuRowRemapFailed",
        "critical",
        with_pool(f"max by (node, gpu) ({by_node('DCGM_FI_DEV_ROW_REMAP_FAILURE')}) > 0"),
        "0m",
        f"{_GPU} could not remap a bad row of its memory.",
        _BAD_GPU,
    )
    for fault in plan.platform.nodes.fault_conditions:
        matchers = f'condition="{fault.type}", status="{fault.status.lower()}"'
        yield Alert(
            "GpuNodeFault",
            "critical" if fault.is_fatal else "warning",
            with_pool(f"max by (node, condition) (kube_node_status_condition{{{matchers}}}) > 0"),
            "5m",
            f"{plan.platform.title} reports {fault.type}={fault.status} on {_NODE}.",
            _BAD_GPU,
        )


def _capacity(plan: Plan) -> Iterator[Alert]:
    yield Alert(
        "GpuNodeAdvertisesNoGpu",
        "warning",
        with_pool(f"{GPU_NODES} unless on (node) ({ADVERTISED} > 0)"),
        "30m",
        f"{_NODE} has GPUs, but offers none to pods. Run gpufleet verify.",
        _TOO_FEW,
    )
    enough = f"{ALLOCATABLE} >= on (node, resource) {PLANNED}"
    yield Alert(
        "GpuNodeAdvertisesTooFew",
        "warning",
        f"({PLANNED} unless on (node, resource) ({enough})) and on (node) ({ADVERTISED} > 0)",
        "15m",
        _NODE + " offers less than the planned {{ $value }} of {{ $labels.resource }}.",
        _TOO_FEW,
    )
    for pool in (pool for pool in plan.created_pools if pool.size.min):
        name = json.dumps(pool.name)
        # It is 0 for a pool without nodes, and absent without kube-state-metrics.
        count = f"(count({POOL_MEMBER}{{pool={name}}}) or 0 * count(kube_node_info))"
        too_few = f"{count} < {pool.size.min} unless on () ({_POOLS_UNSEEN})"
        yield Alert(
            "GpuPoolTooSmall",
            "warning",
            f'label_replace({too_few}, "pool", {name}, "", "")',
            "30m",
            f"Pool {pool.name} has {{{{ $value }}}} of its {pool.size.min} nodes.",
            "a-pool-has-too-few-nodes",
        )
    yield Alert(
        "GpuHeldButIdle",
        "info",
        with_pool(f'{ACTIVITY}{{holder!=""}} < {IDLE}'),
        "1h",
        "{{ $labels.holder }} has held " + _GPU + " for an hour without using it.",
        "a-gpu-is-held-but-idle",
    )


def _metrics(plan: Plan) -> Iterator[Alert]:
    down, pods = '(up{job="nvidia-dcgm-exporter"} == 0)', "on (namespace, pod)"
    placed = f"{down} * {pods} group_left (node) group by (namespace, pod, node) (kube_pod_info)"
    yield Alert(
        "GpuMetricsMissing",
        "warning",
        with_pool(f"{placed} or {pods} {down}"),
        "15m",
        "The DCGM exporter {{ $labels.pod }} in pool {{ $labels.pool }} does not answer, so XID "
        "errors go unseen.",
        _NO_METRICS,
    )
    if keys := sorted({key for pool in plan.pools for key in pool.selector}):
        yield Alert(
            "GpuPoolLabelsMissing",
            "info",
            f'label_replace({_POOLS_UNSEEN}, "pool", "{UNKNOWN_POOL}", "", "")',
            "30m",
            "No GPU node is known to be in a pool. Start kube-state-metrics with "
            f"--metric-labels-allowlist=nodes=[{','.join(keys)}]",
            _NO_METRICS,
        )


def alerting_rules(plan: Plan) -> Iterator[Json]:
    runbook = plan.spec.monitoring.runbook or RUNBOOK
    for alert in (*_xids(), *_hardware(plan), *_capacity(plan), *_metrics(plan)):
        yield {
            "alert": alert.name,
            "expr": alert.condition,
            "for": alert.duration,
            "labels": {"severity": alert.severity},
            "annotations": {"summary": alert.summary, "runbook_url": f"{runbook}#{alert.anchor}"},
        }
