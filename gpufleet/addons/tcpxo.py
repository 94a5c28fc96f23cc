"""GPUDirect-TCPXO on GKE's A3 Mega: eight networks, Google's NCCL plugin and its sidecar."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gpufleet.addons.gpudirect import LIBRARIES, nccl_installer
from gpufleet.catalog.names import GKE_DRIVER_DIR
from gpufleet.catalog.versions import BUSYBOX, numbers
from gpufleet.plan.fabric import FabricAddon
from gpufleet.plan.inputs import KubernetesObject, manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.objects import own_layer
from gpufleet.plan.pods import (
    PodParts,
    PodSpec,
    env,
    host_path,
    install_then_idle,
    mounts,
    privileged,
    run_on_host,
)
from gpufleet.plan.rule import Problems, pool_rule
from gpufleet.problems import Problem


class Images(NamedTuple):
    installer: str
    sidecar: str


_REGISTRY = "us-docker.pkg.dev/gce-ai-infra/gpudirect-tcpxo"
# By CUDA major: the plugin loads libcudart from the workload's image.
IMAGES = {
    cuda: Images(
        f"{_REGISTRY}/nccl-plugin-gpudirecttcpx-dev:{plugin}",
        f"{_REGISTRY}/tcpgpudmarxd-dev:{sidecar}",
    )
    for cuda, plugin, sidecar in ((12, "v1.0.15", "v1.0.21"), (13, "v1.0.17", "v1.0.23"))
}
DEVICE_INJECTOR = (
    "gcr.io/gke-release/nri-device-injector"
    "@sha256:6e79483d52abdc28454bf186320b10a56b0f117a10e8d65d5c74dbb821a76970"
)
NETWORKS = tuple(f"vpc{number}" for number in range(1, 9))
RANGE = "192.168.0.0/17"
APERTURES = "/dev/aperture_devices"
# The sidecar writes this once it serves. It takes no name with an underscore.
STARTED_FILE = "/run/health-check"
# Google's plugin ships the NCCL settings for its own version, as shell.
PROFILE = f"{LIBRARIES}/nccl-env-profile.sh"


def vpc_name(cluster_name: str, network: str) -> str:
    """Returns the Google Cloud name of the VPC, and of its subnet, behind one of NETWORKS."""
    return f"{cluster_name}-gpu-{network}"


class Tcpxo(FabricAddon):
    name, cloud = "tcpxo", "gke"
    placeable = ("on-demand", "spot")
    cuda_majors = tuple(IMAGES)
    fits_unknown_machines = fits_shared_gpus = False
    daemon_set_names = ("nccl-tcpxo-installer", "nri-device-injector")

    def connect(self, pool: PoolPlan) -> PoolPlan:
        cuda = (pool.spec.fabric and pool.spec.fabric.cuda) or 12
        if cuda > 12 and not pool.driver.version:
            # GKE's default driver is too old for the CUDA 13 plugin.
            pool = replace(pool, driver=replace(pool.driver, version="latest"))
        return pool.with_fabric(cuda_major=cuda)

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        if pool.fabric and pool.fabric.type == self.name:
            installer, injector = self.daemon_set_names
            reason = f"fabric: tcpxo, CUDA {pool.fabric.cuda_major}"
            yield own_layer(pool, installer, reason, _installer)
            yield own_layer(pool, injector, "gives the TCPXO sidecar the GPUs", _injector)

    def objects(self, plan: Plan) -> Iterator[KubernetesObject]:
        """Yields the Network and the GKENetworkParamSet of each VPC."""
        group, lost = "networking.gke.io", "Pods get no GPU NICs."
        for network in NETWORKS if plan.with_fabric(self.name) else ():
            vpc = vpc_name(plan.cluster_name, network)
            spec = {"vpc": vpc, "vpcSubnet": vpc, "deviceMode": "NetDevice"}
            body = manifest(f"{group}/v1", "GKENetworkParamSet", network, spec=spec)
            yield (parameters := KubernetesObject(network, body, if_missing=lost))
            reference = {"group": group, "kind": "GKENetworkParamSet", "name": network}
            body = manifest(
                f"{group}/v1",
                "Network",
                network,
                spec={"type": "Device", "parametersRef": reference},
            )
            yield KubernetesObject(network, body, (parameters,), if_missing=lost)

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        if not pool.fabric or pool.fabric.type != self.name or not pod.uses_fabric:
            return
        gpus = [f"nvidia{index}" for index in range(pool.machine.count)]
        devices = [*gpus, "nvidiactl", "nvidia-uvm", "dmabuf_import_helper"]
        interfaces = [
            {"interfaceName": f"eth{index}", "network": network}
            for index, network in enumerate(("default", *NETWORKS))
        ]
        pod.profile = PROFILE
        pod.annotations |= {
            "networking.gke.io/default-interface": "eth0",
            "networking.gke.io/interfaces": json.dumps(interfaces),
            "devices.gke.io/container.tcpxo-daemon": "".join(
                f"- path: /dev/{d}\n" for d in devices
            ),
        }
        pod.main["env"] += env(
            {
                "LD_LIBRARY_PATH": LIBRARIES,
                "NCCL_LIB_DIR": LIBRARIES,
                "NCCL_FASTRAK_LLCM_DEVICE_DIRECTORY": APERTURES,
            }
        )
        pod.mount_host(pod.main, "nvidia", f"{GKE_DRIVER_DIR}/lib64", LIBRARIES)
        pod.mount_host(pod.main, "apertures", APERTURES, APERTURES)

        entry = "/fts/entrypoint_rxdm_container.sh"
        sidecar = {
            "name": "tcpxo-daemon",
            "image": plan.image(IMAGES[pool.fabric.cuda_major].sidecar),
            # A native sidecar, so that a Job can end.
            "restartPolicy": "Always",
            "command": ["sh", "-c", f"chmod 755 {entry} && exec {entry} --num_hops=2"],
            "env": env({"LD_LIBRARY_PATH": LIBRARIES, "HEALTH_CHECK_LOG_FILE": STARTED_FILE}),
            # It needs about 30 s, which is also how long NCCL waits. So the job starts after it.
            "startupProbe": {
                "exec": {"command": ["cat", STARTED_FILE]},
                "periodSeconds": 5,
                "failureThreshold": 24,
            },
            "securityContext": {"capabilities": {"add": ["NET_ADMIN", "NET_BIND_SERVICE"]}},
            "volumeMounts": mounts({"nvidia": LIBRARIES}),
        }
        pod.mount_host(sidecar, "sys", "/sys", "/hostsysfs")
        pod.mount_host(sidecar, "proc-sys", "/proc/sys", "/hostprocsysfs")
        pod.spec["initContainers"] = [sidecar]


def _installer(plan: Plan, pool: PoolPlan) -> PodSpec:
    assert pool.fabric
    prepare = privileged(
        "prepare-host",
        plan.image(BUSYBOX),
        command=run_on_host("tcpxo-host.sh"),
        env=env({"FABRIC_RANGE": RANGE}),
    )
    image = plan.image(IMAGES[pool.fabric.cuda_major].installer)
    install = nccl_installer(
        image, ["--install-nccl"], {"UNPACKED": "/var/lib/tcpxo"}, state="/var/lib"
    )
    volumes = [
        host_path("driver", GKE_DRIVER_DIR, "DirectoryOrCreate"),
        host_path("state", "/var/lib"),
    ]
    return install_then_idle(plan, [prepare, install], volumes)


def _injector(plan: Plan, pool: PoolPlan) -> PodSpec:
    paths = {"dev": "/dev", "nri": "/var/run/nri"}
    injector = privileged("injector", plan.image(DEVICE_INJECTOR), volumeMounts=mounts(paths))
    return {
        "hostNetwork": True,
        "hostPID": True,
        "containers": [injector],
        "volumes": [host_path(volume, path) for volume, path in paths.items()],
    }


@pool_rule()
def tcpxo_driver_is_new_enough(pool: PoolPlan, plan: Plan) -> Problems:
    version = pool.driver.version
    needs_newer = pool.fabric and pool.fabric.cuda_major == 13 and version != "latest"
    if needs_newer and numbers(version or "") < (580,):
        yield Problem(
            "driver.version", "CUDA 13 needs 580 or later.", "Remove it to get the latest."
        )
