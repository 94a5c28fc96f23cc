"""Chart values and custom resources, against what their projects publish."""

import os
import re
from pathlib import Path

import jsonschema
import pytest

from gpufleet.catalog.driver_fields import KEYS_OF_FIELD, NVIDIA_DRIVER_FIELDS
from gpufleet.catalog.operator_chart import chart_keys, chart_reads
from gpufleet.merging import dig, leaves, merge
from tests.fleets import FEATURE_STACKS, feature_stack

VALUES_FILES = {
    "gpu-operator": "gpu-operator-v26.7.0",
    "network-operator": "network-operator-v26.4.1",
    "aws-efa-k8s-device-plugin": "aws-efa-k8s-device-plugin",
    "cluster-autoscaler": "cluster-autoscaler",
}


def operator_defaults(upstream):
    values = upstream.values(VALUES_FILES["gpu-operator"])
    discovery = upstream.values("node-feature-discovery")
    return values | {"node-feature-discovery": merge(discovery, values["node-feature-discovery"])}


def unknown_keys(sent, defaults, path=""):
    """The keys that the chart's values file does not have. An empty map there takes anything."""
    for key, value in sent.items():
        if key not in defaults:
            yield f"{path}{key}"
        elif isinstance(value, dict) and defaults[key]:
            yield from unknown_keys(value, defaults[key], f"{path}{key}.")


def releases(chart):
    found = [r["inputs"] for name in FEATURE_STACKS for r in feature_stack(name).of("Release")]
    return [inputs["values"] for inputs in found if inputs["name"] == chart]


@pytest.mark.parametrize("chart", VALUES_FILES)
def test_the_chart_has_every_value_that_we_send(upstream, chart):
    is_operator = chart == "gpu-operator"
    defaults = operator_defaults(upstream) if is_operator else upstream.values(VALUES_FILES[chart])
    assert releases(chart)
    for values in releases(chart):
        assert list(unknown_keys(values, defaults)) == []
        assert not is_operator or all(chart_reads(path) for path, _ in leaves(values))


def test_we_restate_the_default_tolerations(upstream):
    defaults, ours = operator_defaults(upstream), feature_stack("dev").values
    for path in (("daemonsets",), ("node-feature-discovery", "worker")):
        for toleration in dig(defaults, *path, "tolerations"):
            assert toleration in dig(ours, *path, "tolerations")


def test_users_may_set_every_value_that_the_chart_reads(upstream):
    refused = {
        ".".join(path) for path, _ in leaves(operator_defaults(upstream)) if not chart_reads(path)
    }
    # The values file has it, and no template reads it.
    assert refused == {"devicePlugin.mps.root"}


def test_our_list_of_values_matches_the_templates():
    chart = Path(os.environ.get("GPUFLEET_CHARTS", "-"), "gpu-operator")
    if not chart.is_dir():
        pytest.skip("needs the real gpu-operator chart under GPUFLEET_CHARTS")
    read = {"nfd.enabled"}  # by Chart.yaml
    for prefix in ("", "node-feature-discovery."):
        folder = chart / "charts" / prefix[:-1] if prefix else chart
        for template in (folder / "templates").iterdir():
            read |= {
                prefix + key for key in re.findall(r"\.Values\.([\w.]+)", template.read_text())
            }
    assert chart_keys() <= read
    parents = {key.rsplit(".", n)[0] for key in chart_keys() for n in (1, 2, 3)}
    assert {key for key in read - parents if not chart_reads(tuple(key.split(".")))} == set()


def closed(schema):
    """As the API server reads it: a field that is not listed is an error."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    strict = {key: closed(value) for key, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        strict["additionalProperties"] = bool(schema.get("x-kubernetes-preserve-unknown-fields"))
    return strict


def custom_resources():
    for name in FEATURE_STACKS:
        for resource in feature_stack(name).all:
            inputs = resource["inputs"]
            if re.match(r"kubernetes:\w+[.-]", resource["type"]) and "spec" in inputs:
                yield inputs
            yield from inputs.get("values", {}).get("extraObjects", ())


@pytest.mark.parametrize(
    "kind",
    [
        "Application",
        "GKENetworkParamSet",
        "Network",
        "NicClusterPolicy",
        "NodeFeatureRule",
        "NVIDIADriver",
        "PrometheusRule",
        "ServiceMonitor",
    ],
)
def test_custom_resource_passes_its_schema(upstream, kind):
    manifests = [manifest for manifest in custom_resources() if manifest["kind"] == kind]
    assert manifests
    for manifest in manifests:
        validator = jsonschema.Draft4Validator(
            closed(upstream.schemas[manifest["apiVersion"], kind])
        )
        validator.validate(manifest)
        assert not validator.is_valid(manifest | {"spec": manifest["spec"] | {"misspelt": 1}})


def test_the_service_monitor_settings_fit_the_cluster_policy(upstream):
    policy = closed(upstream.schemas["nvidia.com/v1", "ClusterPolicy"])
    section = policy["properties"]["spec"]["properties"]["dcgmExporter"]
    jsonschema.Draft4Validator(section).validate(
        feature_stack("aks-operator").values["dcgmExporter"]
    )


def test_the_driver_fields_that_users_may_set_exist(upstream):
    fields = upstream.schemas["nvidia.com/v1alpha1", "NVIDIADriver"]["properties"]["spec"]
    types = {"object": dict, "array": list, "boolean": bool, "string": str}
    real = fields["properties"]
    assert {
        name: types[real[name]["type"]] for name in NVIDIA_DRIVER_FIELDS
    } == NVIDIA_DRIVER_FIELDS
    for name, keys in KEYS_OF_FIELD.items():
        assert set(keys) == real[name]["properties"].keys()
