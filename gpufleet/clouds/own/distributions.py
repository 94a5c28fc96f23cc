"""The Kubernetes distributions that keep containerd in places of their own."""

from gpufleet.merging import Json
from gpufleet.plan.pods import env
from gpufleet.spec.fleet import Distribution

_RANCHER = {"CONTAINERD_SOCKET": "/run/k3s/containerd/containerd.sock"}
_MICROK8S = "/var/snap/microk8s"
_TOOLKIT_SETTINGS: dict[Distribution | None, dict[str, str]] = {
    # Both write containerd's configuration at each start, and add the runtimes that they find.
    "k3s": _RANCHER,
    "rke2": _RANCHER,
    "microk8s": {
        "CONTAINERD_CONFIG": f"{_MICROK8S}/current/args/containerd-template.toml",
        "CONTAINERD_SOCKET": f"{_MICROK8S}/common/run/containerd.sock",
        "RUNTIME_CONFIG_SOURCE": f"file={_MICROK8S}/current/args/containerd.toml",
    },
}
# Talos's hosts are read-only. The driver and the toolkit come as system extensions.
TALOS_VALUES: Json = {
    "toolkit": {"enabled": False},
    "hostPaths": {"driverInstallDir": "/usr/local"},
}


def toolkit_values(distribution: Distribution | None) -> Json:
    settings = _TOOLKIT_SETTINGS.get(distribution)
    return {"toolkit": {"enabled": True} | ({"env": env(settings)} if settings else {})}
