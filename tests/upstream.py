"""Published CRD schemas and chart defaults: from GPUFLEET_UPSTREAM, else downloaded."""

import os
import urllib.request
from functools import cached_property

import pytest
import yaml

from gpufleet.merging import as_list
from gpufleet.sandbox.charts import upstream_dir
from gpufleet.sandbox.tools import cache_dir, offline

OPERATOR = "NVIDIA/gpu-operator/v26.7.0/deployments/gpu-operator"
DISCOVERY = f"{OPERATOR}/charts/node-feature-discovery"
NETWORK = "Mellanox/network-operator/v26.4.1/deployment/network-operator"
PROMETHEUS = "prometheus-operator/prometheus-operator/v0.93.0/example/prometheus-operator-crd"
GKE = "GoogleCloudPlatform/gke-networking-api/34c617f/config/crds"
KUEUE = "kubernetes-sigs/kueue/v0.19.2"
# A file of ours may join several.
ON_GITHUB = {
    "crds/clusterpolicies": f"{OPERATOR}/crds/nvidia.com_clusterpolicies",
    "crds/nvidiadrivers": f"{OPERATOR}/crds/nvidia.com_nvidiadrivers",
    "crds/node-feature-discovery": f"{DISCOVERY}/crds/nfd-api-crds",
    "crds/nicclusterpolicies": f"{NETWORK}/crds/mellanox.com_nicclusterpolicies",
    "crds/argocd-applications": "argoproj/argo-cd/v3.5.1/manifests/crds/application-crd",
    "crds/servicemonitors": f"{PROMETHEUS}/monitoring.coreos.com_servicemonitors",
    "crds/prometheusrules": f"{PROMETHEUS}/monitoring.coreos.com_prometheusrules",
    "crds/gke-networks": f"{GKE}/networking.gke.io_networks",
    "crds/gke-networkparamsets": f"{GKE}/networking.gke.io_gkenetworkparamsets",
    "crds/gke-computeclasses": "GoogleCloudPlatform/compute-class-api/8067eae"
    "/cloud.google.com_computeclasses",
    "crds/kueue": [
        f"{KUEUE}/config/components/crd/bases/kueue.x-k8s.io_{kind}"
        for kind in ("resourceflavors", "clusterqueues", "localqueues")
    ],
    "values/kueue-0.19.2": f"{KUEUE}/charts/kueue/values",
    "values/gpu-operator-v26.7.0": f"{OPERATOR}/values",
    "values/gpu-operator-v24.9.0": "NVIDIA/gpu-operator/v24.9.0/deployments/gpu-operator/values",
    "values/node-feature-discovery": f"{DISCOVERY}/values",
    "values/network-operator-v26.4.1": f"{NETWORK}/values",
    "values/aws-efa-k8s-device-plugin": "aws/eks-charts/5239609/stable/aws-efa-k8s-device-plugin"
    "/values",
    "values/cluster-autoscaler": "kubernetes/autoscaler/cluster-autoscaler-chart-9.59.0"
    "/cluster-autoscaler/charts/cluster-autoscaler/values",
}


class Upstream:
    def __init__(self, may_download):
        self._may_download = may_download and not offline()

    def _path(self, name):
        places = [cache_dir() / "upstream" / f"{name}.yaml"]
        if upstream_dir():
            places.append(upstream_dir() / f"{name}.yaml")
        if charts := os.environ.get("GPUFLEET_CHARTS"):
            places.append(cache_dir().joinpath(charts, name.removeprefix("values/"), "values.yaml"))
        if found := next((path for path in reversed(places) if path.exists()), None):
            return found
        if not self._may_download:
            pytest.skip(f"{name}.yaml is not under GPUFLEET_UPSTREAM, and downloads are off")
        parts = []
        for source in as_list(ON_GITHUB[name]):
            url = f"https://raw.githubusercontent.com/{source}.yaml"
            try:
                with urllib.request.urlopen(url, timeout=30) as response:
                    parts.append(response.read())
            except OSError as error:
                pytest.skip(f"{name}.yaml is not under GPUFLEET_UPSTREAM, and {url} gave: {error}")
        places[0].parent.mkdir(parents=True, exist_ok=True)
        places[0].write_bytes(b"\n---\n".join(parts))
        return places[0]

    def _documents(self, name):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        return list(filter(None, yaml.load_all(self._path(name).read_text(), Loader=loader)))

    def values(self, chart):
        return self._documents(f"values/{chart}")[0]

    @cached_property
    def schemas(self):
        """By (apiVersion, kind)."""
        return {
            (f"{spec['group']}/{version['name']}", spec["names"]["kind"]): version["schema"][
                "openAPIV3Schema"
            ]
            for name in ON_GITHUB
            if name.startswith("crds/")
            for spec in (crd["spec"] for crd in self._documents(name))
            for version in spec["versions"]
        }
