"""Finds each chart and CRD: the real one where possible, else a minimal one of our own."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from gpufleet.catalog.versions import Chart
from gpufleet.merging import Json
from gpufleet.problems import FailedError
from gpufleet.progress import say, step
from gpufleet.sandbox.processes import run
from gpufleet.sandbox.tools import cache_dir, is_reachable, offline, program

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
    "kueue": (
        ("kueue.x-k8s.io", "v1beta2", "ResourceFlavor", "Cluster", "kueue"),
        ("kueue.x-k8s.io", "v1beta2", "ClusterQueue", "Cluster", "kueue"),
        ("kueue.x-k8s.io", "v1beta2", "LocalQueue", "Namespaced", "kueue"),
    ),
}
# Their webhooks would refuse every job, since no container runs to answer them.
ALWAYS_MINIMAL = ("kueue",)
GKE_CRDS: tuple[Crd, ...] = (
    ("networking.gke.io", "v1", "Network", "Cluster", "gke-networks"),
    ("networking.gke.io", "v1", "GKENetworkParamSet", "Cluster", "gke-networkparamsets"),
    ("cloud.google.com", "v1", "ComputeClass", "Cluster", "gke-computeclasses"),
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
    plural = kind.lower().replace("policy", "policie").replace("class", "classe") + "s"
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
    if name in ALWAYS_MINIMAL:
        say(f"{name}: a minimal stand-in chart, as the real one needs its webhooks to run")
        return minimal_chart(name, folder)
    given = os.environ.get("GPUFLEET_CHARTS")
    if given and (path := Path(given, name).resolve()).is_dir():
        say(f"{name}: the chart in GPUFLEET_CHARTS")
        return path
    if not (folder / "charts" / name).exists() and (real := _download(*chart)):
        say(f"{name}: the real chart, {version}")
        return real
    schemas = "real" if upstream_dir() else "schemaless"
    say(f"{name}: a minimal stand-in chart with {schemas} CRDs, as the real one is out of reach")
    return minimal_chart(name, folder)


def _download(name: str, repository: str, version: str) -> Path | None:
    path = cache_dir() / "charts" / f"{name}-{version}"
    if path.exists():
        return path
    is_oci = repository.startswith("oci://")
    probe = f"https://{urlsplit(repository).netloc}/v2/" if is_oci else repository
    if offline() or not is_reachable(probe):
        return None
    source = [f"{repository.removesuffix(f'/{name}')}/{name}"]
    pull = [str(program("helm")), "pull", *(source if is_oci else [name, "--repo", repository])]
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=path.parent) as scratch,
        step(f"Downloading the chart {name}") as update,
    ):
        try:
            command = [*pull, "--version", version, "--untar", "--untardir", scratch]
            run(command, os.environ | {"HOME": scratch}, tick=update, timeout=60)
        except FailedError:
            return None
        if not path.exists():  # another sandbox may have been quicker
            Path(scratch, name).rename(path)
    return path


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
            (path / "crds" / f"{crd[2]}.yaml").write_text(json.dumps(definition(crd)))
    return path
