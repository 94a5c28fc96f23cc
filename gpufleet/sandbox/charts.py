"""Finds each chart and CRD: the real one where possible, else a minimal one of our own."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import yaml

from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json
from gpufleet.problems import FailedError
from gpufleet.sandbox.processes import run, say
from gpufleet.sandbox.tools import cache_dir, offline, program

# Group, version, kind, scope, and the file that holds its schema under GPUFLEET_UPSTREAM/crds.
Crd = tuple[str, str, str, str, str]
CHART_CRDS: dict[str, tuple[Crd, ...]] = {
    "gpu-operator": (
        ("nvidia.com", "v1", "ClusterPolicy", "Cluster", "clusterpolicies"),
        ("nvidia.com", "v1alpha1", "NVIDIADriver", "Cluster", "nvidiadrivers"),
        ("nfd.k8s-sigs.io", "v1alpha1", "NodeFeatureRule", "Cluster", "node-feature-discovery"),
    ),
    "network-operator": (
        ("mellanox.com", "v1alpha1", "NicClusterPolicy", "Cluster", "nicclusterpolicies"),
    ),
}
GKE_CRDS: tuple[Crd, ...] = (
    ("networking.gke.io", "v1", "Network", "Cluster", "gke-networks"),
    ("networking.gke.io", "v1", "GKENetworkParamSet", "Cluster", "gke-networkparamsets"),
)
PROMETHEUS_CRDS: tuple[Crd, ...] = (
    ("monitoring.coreos.com", "v1", "ServiceMonitor", "Namespaced", "servicemonitors"),
    ("monitoring.coreos.com", "v1", "PrometheusRule", "Namespaced", "prometheusrules"),
)
ARGO_CRDS: tuple[Crd, ...] = (
    ("argoproj.io", "v1alpha1", "Application", "Namespaced", "argocd-applications"),
)


def upstream_dir() -> Path | None:
    folder = os.environ.get("GPUFLEET_UPSTREAM")
    return Path(folder).resolve() if folder else None


def definition(crd: Crd) -> Json:
    group, version, kind, scope, file = crd
    if (upstream := upstream_dir()) and (path := upstream / "crds" / f"{file}.yaml").is_file():
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        documents = filter(None, yaml.load_all(path.read_text(), Loader=loader))
        real: Json = next(found for found in documents if found["spec"]["names"]["kind"] == kind)
        return real
    plural = kind.lower().replace("policy", "policie") + "s"
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    served = {"name": version, "served": True, "storage": True, "subresources": {"status": {}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": [served | {"schema": {"openAPIV3Schema": anything}}],
        },
    }


def find_chart(chart: Chart, folder: Path) -> Path:
    """`folder` is the sandbox's. Once it has taken the minimal chart, it keeps to it."""
    name, _, version = chart
    given = os.environ.get("GPUFLEET_CHARTS")
    if given and (path := Path(given, name).resolve()).is_dir():
        say(f"{name}: the chart in GPUFLEET_CHARTS")
        return path
    if not (folder / "charts" / name).exists() and (path_ := _download(*chart)):
        say(f"{name}: the real chart, {version}")
        return path_
    schemas = "real" if upstream_dir() else "schemaless"
    say(f"{name}: a minimal stand-in chart with {schemas} CRDs, as the real one is out of reach")
    return minimal_chart(name, folder)


def _download(name: str, repository: str, version: str) -> Path | None:
    path = cache_dir() / "charts" / f"{name}-{version}"
    if not path.exists() and not offline():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            command = [name, "--repo", repository, "--version", version]
            try:
                run(
                    [program("helm"), "pull", *command, "--untar", "--untardir", scratch],
                    env=os.environ | {"HOME": scratch},
                    progress=f"Downloading the chart {name}",
                    timeout=60,
                )
            except FailedError:
                return None
            Path(scratch, name).rename(path)
    return path if path.exists() else None


def minimal_chart(name: str, folder: Path) -> Path:
    path = folder / "charts" / name
    if not path.exists():
        source = Path(__file__).with_name("minimal_charts")
        (path / "templates").mkdir(parents=True)
        (path / "crds").mkdir()
        for template in (f"{name}.yaml", "_pods.tpl"):
            shutil.copy(source / template, path / "templates")
        (path / "Chart.yaml").write_text(f"apiVersion: v2\nname: {name}\nversion: 0.0.0\n")
        for crd in CHART_CRDS.get(name, ()):
            (path / "crds" / f"{crd[4]}.yaml").write_text(json.dumps(definition(crd)))
    return path
