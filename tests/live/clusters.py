"""Clusters as plain data: a healthy one for any plan, and the parts to break it with."""

import re
from copy import deepcopy
from datetime import UTC, datetime, timedelta

from gpufleet.api import build_plan
from gpufleet.live.access import Stack
from gpufleet.live.verify.cluster import compare
from gpufleet.live.verify.snapshot import Snapshot, checked_objects, controllers_of
from tests.support import stack

NOW = datetime(2026, 1, 1, 12, tzinfo=UTC)
# A DaemonSet's name, where a layer's pattern is not one.
_NAMES = {"node-discovery": "nfd-worker", "driver": "nvidia-gpu-driver-a", "ofed-driver": "mofed-a"}


def ago(**span):
    return f"{NOW - timedelta(**span):%Y-%m-%dT%H:%M:%SZ}"


def thing(name, namespace=None, labels=None, **body):
    metadata = {"name": name, "labels": dict(labels or {})}
    return {"metadata": metadata | ({"namespace": namespace} if namespace else {}), **body}


def conditions(**statuses):
    return [{"type": kind, "status": status} for kind, status in statuses.items()]


def node(name, labels=None, taints=(), resources=None, **info):
    amounts = {resource: str(count) for resource, count in (resources or {}).items()}
    status = {"conditions": conditions(Ready="True"), "nodeInfo": info}
    status |= {"allocatable": amounts, "capacity": dict(amounts)}
    made = thing(name, None, labels, spec={"taints": list(map(taint, taints))}, status=status)
    made["metadata"]["creationTimestamp"] = ago(days=1)
    return made


def taint(text):
    key, value, effect = re.fullmatch(r"([^=:]+)=?(.*):(\w+)", str(text)).groups()
    return {"key": key, "effect": effect} | ({"value": value} if value else {})


def node_of(pool, name):
    resources = pool.advertised or {pool.resource_name: pool.replicas}
    labels = pool.labels | pool.node_selector | {"nvidia.com/mig.config.state": "success"}
    return node(name, labels, pool.taints, resources)


def daemon_set(name, namespace, **pod_spec):
    return thing(name, namespace, spec={"template": {"spec": pod_spec}})


def pod_of(owner, node_name):
    name, namespace = owner["metadata"]["name"], owner["metadata"]["namespace"]
    main = {"name": "main", "image": "example.com/a:1", "ready": True}
    status = {"conditions": conditions(Ready="True"), "containerStatuses": [main]}
    pod = thing(f"{name}-{node_name}", namespace, spec={"nodeName": node_name}, status=status)
    pod["metadata"]["ownerReferences"] = [{"kind": "DaemonSet", "name": name}]
    return pod


class Cluster:
    """What a stack's cluster holds once all has come up. A test edits it, then calls `verify`."""

    def __init__(self, cloud, pools=None, sizes=None, **keys):
        self.plan = plan = build_plan(stack(cloud, pools, **keys))
        self.nodes, self.daemon_sets, self.pods, self.slices, self.claims = [], [], [], [], []
        self.stack = Stack("prod")
        operator = plan.operator
        ready = {"type": "Ready", "status": "True", "reason": "Reconciled"}
        status = {"state": "ready", "conditions": [ready]}
        self.policy = thing(
            operator.cluster_policy, spec=deepcopy(operator.required), status=status
        )
        config = thing(operator.config_name, operator.namespace, data=dict(operator.config_data))
        self.config_maps = [config] if operator.config_data else []
        self.deployments = [
            thing(name, namespace, status={"availableReplicas": 1})
            for namespace, name in controllers_of(plan)
        ]
        self.objects = {
            kind: [
                {"metadata": dict(item.manifest["metadata"])}
                | {"status": {"conditions": conditions(**{item.ready_condition: "True"})}}
                for item in items
            ]
            for kind, items in checked_objects(plan).items()
        }
        for pool in plan.pools:
            size = (sizes or {}).get(pool.name, max(1, pool.size.initial))
            for name in pool.spec.node_names or (f"{pool.name}-{n}" for n in range(size)):
                self.add_node(pool, name)

    def add_node(self, pool, name):
        self.nodes.append(node_of(pool, name))
        for layer in pool.layers:
            owner = _NAMES.get(layer.name) or layer.daemon_set.strip("^$")
            assert re.search(layer.daemon_set, owner), f"Add a name for {layer.name} to _NAMES."
            namespace = layer.controller[0] if layer.controller else self.plan.operator.namespace
            tolerations = self.plan.operator.values.get("daemonsets", {}).get("tolerations", [])
            self.run(daemon_set(owner, namespace, tolerations=deepcopy(tolerations)), name)
        if pool.fabric and pool.fabric.device_class:
            rdma = {"attributes": {"dra.net/rdma": {"bool": True}}}
            devices = [{"name": f"nic{n}"} | deepcopy(rdma) for n in range(pool.fabric.nics)]
            self.slices.append(thing(name, spec={"pool": {"name": name}, "devices": devices}))

    def run(self, owner, *node_names):
        if owner not in self.daemon_sets:
            self.daemon_sets.append(owner)
        self.pods += [pod_of(owner, name) for name in node_names]

    def node(self, name="work-0"):
        return _named(self.nodes, name)

    def labels(self, name="work-0"):
        return self.node(name)["metadata"]["labels"]

    def pod(self, owner, node_name="work-0"):
        return _named(self.pods, f"{owner}-{node_name}")

    def daemon_set(self, name):
        return _named(self.daemon_sets, name)

    def snapshot(self):
        return Snapshot(
            NOW,
            self.stack,
            self.nodes,
            self.policy,
            self.config_maps,
            self.deployments,
            self.daemon_sets,
            self.pods,
            self.slices,
            self.claims,
            self.objects,
        )

    def verify(self):
        return compare(self.plan, self.snapshot())

    def only(self, status, check):
        """The one finding that is not ok, as text. The report fails exactly if it is a failure."""
        report = self.verify()
        found = [each for each in report.findings if each.status != "ok"]
        assert [(each.status, each.check) for each in found] == [(status, check)], report.as_text()
        assert report.passed == (status != "failed")
        return f"{found[0].detail} Next: {found[0].next_step}"

    def failure(self, check):
        return self.only("failed", check)

    def fine(self):
        """The details by check, of a report in which all is ok."""
        report = self.verify()
        assert {each.status for each in report.findings} <= {"ok"}, report.as_text()
        assert report.passed and report.settled
        return {each.check: each.detail for each in report.findings}


def _named(things, name):
    (found,) = [each for each in things if each["metadata"]["name"] == name]
    return found
