import pytest

from gpufleet.api import build_plan
from tests.support import Rendered, stack


def on(distribution, **keys):
    return stack("none", cluster={"context": "lab", "distribution": distribution}, **keys)


def toolkit_settings(config):
    toolkit = build_plan(config).operator.values["toolkit"]
    assert toolkit["enabled"]
    return {variable["name"]: variable["value"] for variable in toolkit["env"]}


@pytest.mark.parametrize("distribution", ["k3s", "rke2"])
def test_ranchers_containerd_gets_only_its_socket(distribution):
    # A CONTAINERD_CONFIG that names their template would lose the network's settings.
    socket = {"CONTAINERD_SOCKET": "/run/k3s/containerd/containerd.sock"}
    assert toolkit_settings(on(distribution)) == socket


def test_microk8s_is_read_from_its_file_and_written_to_its_template():
    settings = toolkit_settings(on("microk8s"))
    assert settings["CONTAINERD_CONFIG"].endswith("/args/containerd-template.toml")
    assert settings["RUNTIME_CONFIG_SOURCE"].endswith("/args/containerd.toml")


def test_the_user_may_know_better():
    moved = {"toolkit": {"env": [{"name": "CONTAINERD_SOCKET", "value": "/moved.sock"}]}}
    config = on("k3s", operator={"values": moved})
    assert toolkit_settings(config) == {"CONTAINERD_SOCKET": "/moved.sock"}


def test_talos_brings_its_own_driver_and_toolkit():
    rendered = Rendered(on("talos"))
    assert (rendered.values["driver"], rendered.values["toolkit"]) == ({"enabled": False},) * 2
    assert rendered.values["hostPaths"] == {"driverInstallDir": "/usr/local"}
    assert "extraObjects" not in rendered.values
    labels = rendered.inputs("Namespace")["metadata"]["labels"]
    assert labels == {"pod-security.kubernetes.io/enforce": "privileged"}
