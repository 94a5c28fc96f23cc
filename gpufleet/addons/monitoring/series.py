"""The series that the alerts and the dashboard share, in PromQL.

Names that start with kube_ come from kube-state-metrics, and DCGM_ from the DCGM exporter.
"""

import json
import re
from collections.abc import Iterator

from gpufleet.catalog import names
from gpufleet.merging import Json, dig, without_empty
from gpufleet.plan.model import Plan, PoolPlan

UNKNOWN_POOL = "(unknown)"
# Recorded, with the labels that tell their series apart.
POOL_MEMBER = "gpufleet:pool_member"  # node, pool; a node may match several pools
NODE_POOL = "gpufleet:node_pool"  # node, pool; one for each node
PLANNED = "gpufleet:node_gpus_planned"  # node, pool, resource
LAST_XID = "gpufleet:gpu_last_xid"  # node, gpu, xid
ACTIVITY = "gpufleet:gpu_activity"  # node, gpu, GPU_I_ID, holder; from 0 to 1
# Below this activity a GPU counts as idle.
IDLE = 0.01

# A node counts as a GPU node by its taint or its validator.
GPU_NODES = (
    f'group by (node) (kube_node_spec_taint{{key="{names.GPU}"}}'
    ' or kube_pod_info{created_by_name="nvidia-operator-validator", node!=""})'
)
GPU_RESOURCES = 'resource=~"nvidia_com_(gpu|gpu_shared|mig_.+)|k8s_kuartis_com_vgpu"'
ALLOCATABLE = f"max by (node, resource) (kube_node_status_allocatable{{{GPU_RESOURCES}}})"
ADVERTISED = f"sum by (node) ({ALLOCATABLE})"


def _relabelled(query: str, label: str, source: str) -> str:
    return f'label_replace({query}, "{label}", "$1", "{source}", "(.+)")'


def by_node(query: str) -> str:
    """Gives the exporter's series a `node` label. Its versions spell their own in two ways."""
    return _relabelled(_relabelled(query, "node", "Hostname"), "node", "hostname")


def with_pool(query: str) -> str:
    """Adds a `pool` label to each series, and keeps those whose node is in no known pool."""
    others = f"({query}) unless on (node) {NODE_POOL}"
    return (
        f"({query}) * on (node) group_left (pool) {NODE_POOL}"
        f' or label_replace({others}, "pool", "{UNKNOWN_POOL}", "", "")'
    )


def _sanitized(name: str) -> str:
    """Spells the name of a resource as kube-state-metrics does."""
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def _exported(label: str) -> str:
    """Spells the key of a node's label as kube-state-metrics does."""
    return "label_" + re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", _sanitized(label)).lower()


def _members(pool: PoolPlan) -> str:
    if not pool.selector:
        return GPU_NODES
    matchers = (f"{_exported(key)}={json.dumps(value)}" for key, value in pool.selector.items())
    return f"group by (node) (kube_node_labels{{{', '.join(matchers)}}})"


def _activity(plan: Plan) -> str:
    # Prometheus renames the labels of the pod that holds a GPU, unless it honours them.
    is_honoured = dig(plan.operator.values, "dcgmExporter", "serviceMonitor", "honorLabels")
    pod, namespace = (f"{'' if is_honoured else 'exported_'}{key}" for key in ("pod", "namespace"))
    # MIG has only the first metric, and a GPU without profiling only the second.
    either = by_node("DCGM_FI_PROF_GR_ENGINE_ACTIVE or DCGM_FI_DEV_GPU_UTIL / 100")
    joined = f'label_join({either}, "holder", "/", "{namespace}", "{pod}")'
    unheld = f'label_replace({joined}, "holder", "", "holder", "/|.*/nvidia-dcgm-exporter-.*")'
    return f"max by (node, gpu, GPU_I_ID, holder) ({unheld})"


def _record(name: str, query: str, **labels: str) -> Json:
    return without_empty({"record": name, "expr": query, "labels": labels})


def recording_rules(plan: Plan) -> Iterator[Json]:
    for pool in plan.pools:
        yield _record(POOL_MEMBER, _members(pool), pool=pool.name)
    # A node in two pools would make every query that joins on it fail.
    yield _record(NODE_POOL, f"topk by (node) (1, {POOL_MEMBER})")
    for pool in plan.software_pools:
        for resource, count in pool.advertised.items():
            if not pool.fabric or resource != pool.fabric.resource:
                query = f"{NODE_POOL}{{pool={json.dumps(pool.name)}}} * {count}"
                yield _record(PLANNED, query, resource=_sanitized(resource))
    kept = "node, gpu, UUID, Hostname, hostname, namespace"
    errors = by_node("DCGM_FI_DEV_XID_ERRORS > 0")
    yield _record(LAST_XID, f'count_values by ({kept}) ("xid", {errors})')
    yield _record(ACTIVITY, _activity(plan))
