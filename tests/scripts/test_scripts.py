"""The node scripts, run for real against fake tools in a temporary root."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from gpufleet.sandbox.processes import wait_until
from gpufleet.scripts import script
from tests.support import ROOT

ADDRESSES = ("0000:06:00.1", "0000:07:00.1")
FAKES = {
    "modprobe": """
        [ ! -e "$HOST_ROOT/broken" ] || { echo "Invalid argument" >&2; exit 1; }
        mkdir -p "$HOST_ROOT/sys/module/$(echo "$1" | tr - _)"
    """,
    "lspci": 'cat "$HOST_ROOT/devices"',
    "iptables": """
        action=$2; shift 2
        [ "$action" = -I ] || exec grep -qxF -e "$*" "$HOST_ROOT/rules"
        echo "$*" >>"$HOST_ROOT/rules"
    """,
    "mount": 'cp -R "$2." "$3" && echo "sysfs $3 sysfs rw 0 0" >>"$HOST_ROOT/proc/mounts"',
}


class Host:
    def __init__(self, root, shell):
        self.root, self._shell = root, shell
        for tool, body in FAKES.items():
            self.fake(f"bin/{tool}", body)
        for file in ("proc/mounts", "rules", "calls", "output"):
            self.write(file, "")
        self.write("devices", "".join(f"{a} 0280: 1ae0:0084 (rev 01)\n" for a in ADDRESSES))
        for address in ADDRESSES:
            self.write(f"sys/bus/pci/devices/{address}/resource0", "").chmod(0o600)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def fake(self, name, body=""):
        record = f'echo "{name.rpartition("/")[2]} $*" >>"$HOST_ROOT/calls"'
        self.write(name, f"#!/bin/sh\n{record}\n{body}\n").chmod(0o755)

    def lines(self, name, start=""):
        return [
            line for line in (self.root / name).read_text().splitlines() if line.startswith(start)
        ]

    @contextmanager
    def running(self, name, *arguments, **variables):
        environment = {
            "PATH": f"{self.root}/bin{os.pathsep}{os.defpath}",
            "HOST_ROOT": str(self.root),
            "INTERVAL": "0.02",
            "FABRIC_RANGE": "192.168.0.0/17",
        }
        with (self.root / "output").open("a") as output:
            command = [self._shell, "-c", script(name), name, *arguments]
            process = subprocess.Popen(
                command, env=environment | variables, stdout=output, stderr=output
            )
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def run(self, name, *arguments, **variables):
        with self.running(name, *arguments, **variables) as process:
            return process.wait(20)


@pytest.fixture(params=["dash", "bash"])
def host(request, tmp_path):
    shell = shutil.which(request.param)
    if not shell and not os.environ.get("CI"):
        pytest.skip(f"{request.param} is not installed")
    return Host(tmp_path, shell)


def eventually(condition):
    wait_until(condition, "the script", timeout=20)


def test_peermem_is_loaded_once_and_again_when_unloaded(host):
    module = host.root / "sys/module/nvidia_peermem"
    with host.running("peermem.sh"):
        eventually(module.exists)
        time.sleep(0.2)
        assert host.lines("calls") == ["modprobe nvidia-peermem"]
        module.rmdir()
        eventually(lambda: host.lines("output") == ["Loaded nvidia-peermem."] * 2)
    with host.running("peermem.sh"):
        eventually(lambda: host.lines("output", "nvidia-peermem is loaded"))
    assert len(host.lines("calls")) == 2


def test_peermem_that_cannot_load_is_logged_once_and_retried(host):
    broken = host.write("broken", "")
    with host.running("peermem.sh") as process:
        eventually(lambda: len(host.lines("calls")) > 3)
        (complaint,) = host.lines("output")
        assert "Invalid argument" in complaint
        broken.unlink()
        eventually(lambda: host.lines("output", "Loaded"))
        assert process.poll() is None


def test_peermem_stays_out_while_ofed_installs(host):
    (host.root / "run/mellanox/drivers").mkdir(parents=True)
    with host.running("peermem.sh"):
        eventually(lambda: host.lines("output", "Waiting"))
        assert not host.lines("calls")
        host.write("run/mellanox/drivers/.driver-ready", "")
        eventually(lambda: host.lines("output", "Loaded"))


@pytest.mark.parametrize(
    ("name", "interval", "status"), [("peermem.sh", "600", 0), ("wait-for-toolkit.sh", "0.1", 143)]
)
def test_sigterm_ends_it_at_once(host, name, interval, status):
    with host.running(name, INTERVAL=interval) as process:
        eventually(lambda: host.lines("output"))
        time.sleep(0.2)
        process.send_signal(signal.SIGTERM)
        assert process.wait(5) == status


def test_tcpxo_host_is_prepared_once(host):
    for _ in range(2):
        assert host.run("tcpxo-host.sh") == 0
        assert host.lines("rules") == ["INPUT -p tcp -s 192.168.0.0/17 -j ACCEPT"]
        assert len(host.lines("calls", "mount --bind")) == len(ADDRESSES)
    assert (host.root / "sys/module/import_helper").exists()
    for address in ADDRESSES:
        assert (
            host.root / f"dev/aperture_devices/{address}/resource0"
        ).stat().st_mode & 0o777 == 0o666


def test_tcpxo_without_devices_says_so_and_changes_nothing(host):
    host.write("devices", "")
    assert host.run("tcpxo-host.sh") == 1
    assert host.lines("output", "No TCPXO device")
    assert not host.lines("rules")


def test_tcpxo_fails_with_its_module_and_recovers(host):
    broken = host.write("broken", "")
    assert host.run("tcpxo-host.sh") == 1
    broken.unlink()
    assert host.run("tcpxo-host.sh") == 0
    assert len(host.lines("rules")) == 1


def test_tcpxo_fails_with_a_mount(host):
    host.fake("bin/mount", "exit 32")
    assert host.run("tcpxo-host.sh") == 32


def test_nccl_plugin_is_copied_to_the_host(host):
    host.fake(
        "scripts/container_entry.sh", 'mkdir -p "$UNPACKED/lib64"; touch "$UNPACKED/lib64/a.so"'
    )
    folders = {name: str(host.root / name) for name in ("UNPACKED", "LIBRARY_DIR", "PLUGIN_DIR")}
    for _ in range(2):
        assert host.run("nccl-plugin.sh", "--install-nccl", **folders) == 0
    assert host.lines("calls")[0] == "container_entry.sh install --install-nccl"
    copied = sorted(str(path.relative_to(host.root)) for path in host.root.glob("*_DIR/**/*.so"))
    assert copied == ["LIBRARY_DIR/a.so", "PLUGIN_DIR/lib64/a.so"]


@pytest.mark.parametrize(("version", "flags"), [("", ""), ("latest", " --version=latest")])
def test_cos_driver_is_installed_once(host, version, flags):
    host.fake("cos-gpu-installer", 'mkdir -p "$HOST_ROOT/sys/module/nvidia"')
    variables = {"DRIVER_VERSION": version, "NVIDIA_INSTALL_DIR_CONTAINER": str(host.root / "bin")}
    for _ in range(2):
        assert host.run("cos-driver.sh", **variables) == 0
    assert host.lines("calls") == [f"cos-gpu-installer install{flags}"]


def test_an_agent_waits_for_the_toolkit(host):
    with host.running("wait-for-toolkit.sh") as process:
        eventually(lambda: host.lines("output", "Waiting"))
        host.write("run/nvidia/validations/driver-ready", "")
        time.sleep(0.2)
        assert process.poll() is None
        host.write("run/nvidia/validations/toolkit-ready", "")
        assert process.wait(20) == 0


@pytest.mark.parametrize("path", sorted(ROOT.glob("gpufleet/scripts/*.sh")), ids=lambda p: p.name)
def test_kubernetes_passes_the_script_on_unchanged(path):
    """In a pod's command, $$ becomes $, and $(NAME) a variable's value."""
    assert not re.search(r"\$\$|\$\(\w+\)", path.read_text())
