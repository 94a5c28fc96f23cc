"""The alerts and the dashboard, evaluated by Prometheus's own promtool on written series."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from gpufleet.addons.monitoring import Monitoring
from gpufleet.api import build_plan
from tests.support import EXISTING, FAST, PLAIN, ROOT, SLICED, refusal, stack

MINUTES = 120
POOLS = {"train": FAST["aks"], "infer": PLAIN["aks"] | SLICED | {"nodes": {"min": 0, "max": 4}}}


def monitored(cloud="aks", pools=POOLS, monitoring="true", **keys):
    return stack(cloud, pools, monitoring=monitoring, **keys)


def objects(config):
    return {item.name: item.manifest for item in Monitoring().objects(build_plan(config))}


def alerts_of(config):
    (group,) = objects(config)["alerts"]["spec"]["groups"]
    return [rule for rule in group["rules"] if "alert" in rule]


def named(metric, **labels):
    return f"{metric}{{{', '.join(f'{key}={json.dumps(text)}' for key, text in labels.items())}}}"


def series(metric, *values, **labels):
    """Each value but the last lasts ten minutes. None is a time without the series."""
    spans = [10] * (len(values) - 1) + [MINUTES]
    points = (
        f"stale _x{span - 1}" if value is None else f"{value}x{span - 1}"
        for value, span in zip(values, spans, strict=True)
    )
    return {named(metric, **labels): " ".join(points)}


def node(name, pool, gpus, resource="nvidia_com_gpu", **labels):
    """What kube-state-metrics says of a node. Without a pool, it exports no label."""
    labels |= {"label_gpufleet_pool": pool} if pool else {}
    return (
        series("kube_node_info", 1, node=name)
        | series("kube_node_spec_taint", 1, node=name, key="nvidia.com/gpu")
        | series("kube_node_status_allocatable", gpus, node=name, resource=resource)
        | (series("kube_node_labels", 1, node=name, **labels) if labels else {})
    )


def dcgm(metric, *values, node="a", gpu="0", **labels):
    return series(f"DCGM_FI_{metric}", *values, Hostname=node, gpu=gpu, **labels)


def xid(*values, **labels):
    return dcgm("DEV_XID_ERRORS", *values, **labels)


def firing(alertname, severity, pool, node="", **labels):
    given = {"alertname": alertname, "severity": severity, "pool": pool, "node": node, **labels}
    return {"labels": named("", **{key: text for key, text in given.items() if text}), "value": 1}


HOLDER = {"exported_namespace": "ml", "exported_pod": "notebook"}
HEALTHY = (
    node("a", "train", 8)
    | node("b", "train", 8)
    | node("c", "infer", 4)
    | xid(0)
    | dcgm("DEV_ROW_REMAP_FAILURE", 0)
    | dcgm("PROF_GR_ENGINE_ACTIVE", 0.9, gpu="1", **HOLDER)
    | dcgm("PROF_GR_ENGINE_ACTIVE", 0, gpu="2")
    | series("kube_node_status_condition", 0, node="a", condition="XIDErrors", status="true")
    | series("kube_node_status_condition", 1, node="a", condition="XIDErrors", status="false")
    | series("up", 1, job="nvidia-dcgm-exporter", namespace="gpus", pod="exporter")
    | series("kube_pod_info", 1, namespace="gpus", pod="exporter", node="a")
)
XID_CRITICAL, XID_WARNING, XID_INFO = (
    firing("GpuXidError", severity, "train", "a") for severity in ("critical", "warning", "info")
)
ONE_SHORT = HEALTHY | node("b", "train", 7)
DOWN = series("up", 0, job="nvidia-dcgm-exporter", namespace="gpus", pod="exporter")


def condition(name, status="true"):
    return series("kube_node_status_condition", 1, node="a", condition=name, status=status)


# The series, and by minute every alert that fires then.
CASES = {
    "a healthy fleet": (HEALTHY, {5: [], 100: []}),
    **{
        f"XID {code} is critical until the node is mended": (
            HEALTHY | xid(0, code),
            {5: [], 11: [XID_CRITICAL], 100: [XID_CRITICAL]},
        )
        for code in (48, 63, 64, 74, 79, 119, 120, 123, 140)
    },
    **{
        f"XID {code} pages nobody": (HEALTHY | xid(0, code), {11: [XID_INFO], 45: []})
        for code in (13, 31, 43, 45, 68)
    },
    "another XID warns for a while": (HEALTHY | xid(None, 94), {11: [XID_WARNING], 45: []}),
    "a harmless XID does not hide a fatal one": (
        HEALTHY | xid(0, 48, 45),
        {25: [XID_CRITICAL, XID_INFO], 55: []},
    ),
    "an old XID does not return with the next pod": (
        HEALTHY | xid(*[94] * 5, None) | xid(*[None] * 5, 94, **HOLDER),
        {55: []},
    ),
    "the exporter may spell hostname in lower case": (
        HEALTHY | series("DCGM_FI_DEV_XID_ERRORS", 79, hostname="c", gpu="0"),
        {5: [firing("GpuXidError", "critical", "infer", "c")]},
    ),
    "a failed row remap": (
        HEALTHY | dcgm("DEV_ROW_REMAP_FAILURE", 0, 1),
        {5: [], 11: [firing("GpuRowRemapFailed", "critical", "train", "a")]},
    ),
    "the cloud's fault condition": (
        HEALTHY | condition("GPUMissing"),
        {2: [], 6: [firing("GpuNodeFault", "critical", "train", "a")]},
    ),
    "a slow GPU only warns": (
        HEALTHY | condition("GPUClockThrottling"),
        {6: [firing("GpuNodeFault", "warning", "train", "a")]},
    ),
    "a GPU is withdrawn": (
        ONE_SHORT,
        {10: [], 16: [firing("GpuNodeAdvertisesTooFew", "warning", "train", "b")]},
    ),
    "a node does not share its GPU": (
        HEALTHY | node("c", "infer", 1),
        {16: [firing("GpuNodeAdvertisesTooFew", "warning", "infer", "c")]},
    ),
    "a node offers nothing": (
        HEALTHY | node("b", "train", 0),
        {20: [], 31: [firing("GpuNodeAdvertisesNoGpu", "warning", "train", "b")]},
    ),
    "a pool lacks a node": (
        node("a", "train", 8),
        {20: [], 31: [firing("GpuPoolTooSmall", "warning", "train")]},
    ),
    "a pool has no node at all": (
        series("kube_node_info", 1, node="system"),
        {31: [firing("GpuPoolTooSmall", "warning", "train")]},
    ),
    **{
        f"a held GPU is idle by {metric}": (
            HEALTHY | dcgm(metric, 0, gpu="3", **HOLDER),
            {50: [], 61: [firing("GpuHeldButIdle", "info", "train", "a", holder="ml/notebook")]},
        )
        for metric in ("PROF_GR_ENGINE_ACTIVE", "DEV_GPU_UTIL")
    },
    "a GPU that works now and then is not idle": (
        HEALTHY | dcgm("DEV_GPU_UTIL", 0, 0, 0, 0, 30, 0, gpu="3", **HOLDER),
        {100: []},
    ),
    "the exporter is down": (
        HEALTHY | DOWN,
        {10: [], 16: [firing("GpuMetricsMissing", "warning", "train", "a")]},
    ),
    "two copies of kube-state-metrics": (
        ONE_SHORT
        | {key.replace("{", '{instance="2", '): v for key, v in ONE_SHORT.items() if "kube" in key},
        {16: [firing("GpuNodeAdvertisesTooFew", "warning", "train", "b")]},
    ),
    "the pools' labels are not exported": (
        node("a", "", 8) | node("b", "", 8) | xid(79),
        {
            31: [
                firing("GpuXidError", "critical", "(unknown)", "a"),
                firing("GpuPoolLabelsMissing", "info", "(unknown)"),
            ]
        },
    ),
    "there is no kube-state-metrics": (
        xid(79) | DOWN,
        {
            31: [
                firing("GpuXidError", "critical", "(unknown)", "a"),
                firing("GpuMetricsMissing", "warning", "(unknown)"),
            ]
        },
    ),
}


@pytest.fixture
def promtool(tmp_path):
    """Loads a stack's rules, writes the series, and runs the given checks of a unit test."""
    if not (program := shutil.which("promtool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("promtool is not on PATH")

    def run(config, written, **checks):
        inputs = [{"series": name, "values": values} for name, values in written.items()]
        test = {"interval": "1m", "input_series": inputs, **checks}
        files = {
            "rules.yaml": objects(config)["alerts"]["spec"],
            "test.yaml": {"rule_files": ["rules.yaml"], "tests": [test]},
        }
        for name, document in files.items():
            (tmp_path / name).write_text(yaml.safe_dump(document))
        command = [program, "test", "rules", tmp_path / "test.yaml"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def fire(by_minute):
    query = 'count by (alertname, severity, pool, node, holder) (ALERTS{alertstate="firing"})'
    return [
        {"expr": query, "eval_time": f"{minute}m", "exp_samples": expected}
        for minute, expected in by_minute.items()
    ]


@pytest.mark.parametrize("name", CASES)
def test_alerts(name, promtool):
    written, expected = CASES[name]
    promtool(monitored(), written, promql_expr_test=fire(expected))


def test_each_alert_has_a_case():
    tried = str([expected for _, expected in CASES.values()])
    for rule in alerts_of(monitored()):
        assert f'alertname="{rule["alert"]}", severity="{rule["labels"]["severity"]}"' in tried


def test_an_alert_says_what_is_wrong_and_links_to_the_users_runbook(promtool):
    runbook = "https://git.example.com/gpus/docs/troubleshooting.md"
    labels = {"severity": "critical", "pool": "train", "gpu": "0", "xid": "79"}
    alert = {
        "exp_labels": labels | {"node": "a", "Hostname": "a"},
        "exp_annotations": {
            "summary": "GPU 0 of a in pool train reported XID 79, which means a bad node.",
            "runbook_url": f"{runbook}#a-bad-gpu",
        },
    }
    check = {"eval_time": "5m", "alertname": "GpuXidError", "exp_alerts": [alert]}
    promtool(monitored(monitoring={"runbook": runbook}), HEALTHY | xid(79), alert_rule_test=[check])


def test_a_runbook_cannot_hold_a_template():
    assert "monitoring.runbook" in refusal(monitored(monitoring={"runbook": "https://a/{{ .X }}"}))


def test_eks_reports_a_fault_as_false_and_nics_are_no_gpus(promtool):
    written = node("a", "train", 8) | node("b", "train", 8)
    promtool(
        monitored("eks", {"train": FAST["eks"]}),
        written | condition("AcceleratedHardwareReady", "false"),
        promql_expr_test=fire({31: [firing("GpuNodeFault", "critical", "train", "a")]}),
    )


def test_a_pool_of_every_gpu_node_needs_no_label(promtool):
    expected = {31: [firing("GpuXidError", "critical", "all", "a")]}
    config = monitored("none", {"all": {}})
    promtool(config, node("a", "", 8) | xid(79), promql_expr_test=fire(expected))


def test_the_users_own_labels_name_the_pool_once_they_are_exported(promtool):
    pools = {"lab": {"selector": {"example.com/gpuRack": "r1"}}}
    config = monitored("none", pools)
    (advice,) = [rule for rule in alerts_of(config) if rule["alert"] == "GpuPoolLabelsMissing"]
    assert advice["annotations"]["summary"].endswith("allowlist=nodes=[example.com/gpuRack]")
    written = node("a", "", 8, label_example_com_gpu_rack="r1") | xid(79)
    expected = {31: [firing("GpuXidError", "critical", "lab", "a")]}
    promtool(config, written, promql_expr_test=fire(expected))


def test_a_node_in_two_pools_still_alerts_once(promtool):
    theirs = PLAIN["eks"] | {"create": False, "selector": {"y": "1"}}
    config = monitored("eks", {"x": PLAIN["eks"], "y": theirs}, cluster=EXISTING["eks"])
    one = {"labels": "{}", "value": 1}
    check = {"expr": "count(ALERTS)", "eval_time": "5m", "exp_samples": [one]}
    promtool(config, node("a", "x", 1, label_y="1") | xid(79), promql_expr_test=[check])


def test_the_holder_is_found_where_prometheus_honours_the_exporters_labels(promtool):
    values = {"dcgmExporter": {"serviceMonitor": {"honorLabels": True}}}
    held = dcgm("DEV_GPU_UTIL", 0, gpu="3", namespace="ml", pod="notebook")
    free = dcgm("DEV_GPU_UTIL", 0, gpu="4", namespace="gpus", pod="nvidia-dcgm-exporter-x7k2p")
    expected = {61: [firing("GpuHeldButIdle", "info", "train", "a", holder="ml/notebook")]}
    config = monitored(operator={"values": values})
    promtool(config, HEALTHY | held | free, promql_expr_test=fire(expected))


def test_each_panel_of_the_dashboard_gives_its_numbers(promtool):
    config_map = objects(monitored())["dashboard"]
    assert config_map["metadata"]["labels"] == {"grafana_dashboard": "1"}
    (text,) = config_map["data"].values()

    def pod(name, gpus, phase, on):
        where = {"namespace": "ml", "pod": name}
        request = {"container": "main", "resource": "nvidia_com_gpu", "node": on, **where}
        state = series("kube_pod_status_phase", 1, phase=phase, **where)
        return state | series("kube_pod_container_resource_requests", gpus, **request)

    def by_pool(**values):
        return [{"labels": named("", pool=pool), "value": value} for pool, value in values.items()]

    written = HEALTHY | xid(79) | xid(13, node="c") | dcgm("DEV_GPU_UTIL", 0, node="c")
    written |= pod("job", 3, "Running", "a") | pod("done", 8, "Succeeded", "b")
    written |= pod("waiting", 8, "Pending", "") | pod("api", 1, "Running", "c")
    expected = {
        "GPUs advertised": by_pool(train=16, infer=4),
        "GPUs held": by_pool(train=3, infer=1),
        "GPUs busy": by_pool(train=1, infer=0),
        "Faults": by_pool(train=1),
        "Alerts": [
            firing("GpuXidError", "critical", "train", "a", gpu="0", xid="79"),
            firing("GpuXidError", "info", "infer", "c", gpu="0", xid="13"),
        ],
    }
    checks = [
        {"expr": target["expr"], "eval_time": "5m", "exp_samples": expected.pop(panel["title"])}
        for panel in json.loads(text)["panels"]
        for target in panel["targets"]
    ]
    assert not expected
    promtool(monitored(), written, promql_expr_test=checks)


def test_each_alert_links_to_an_entry_that_exists_and_is_in_the_docs():
    table = (ROOT / "docs" / "monitoring.md").read_text()
    for rule in alerts_of(monitored()):
        page, anchor = rule["annotations"]["runbook_url"].split("#")
        headings = re.findall(r"^#+ (.+)", (ROOT / page).read_text(), re.MULTILINE)
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
        assert f"| `{rule['alert']}` | {rule['labels']['severity']} |" in table
