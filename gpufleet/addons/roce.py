"""RoCE on GKE's A3 Ultra and A4: Google's NCCL plugin, and NICs that pods claim through DRA."""

from collections.abc import Iterator

from gpufleet.addons.gpudirect import LIBRARIES, nccl_installer
from gpufleet.catalog.names import GKE_DRIVER_DIR, GKE_NETWORK_PROFILE_LABEL
from gpufleet.plan.fabric import FabricAddon
from gpufleet.plan.inputs import manifest
from gpufleet.plan.model import Layer, Plan, PoolPlan
from gpufleet.plan.objects import own_layer
from gpufleet.plan.pods import PodParts, PodSpec, env, host_path, install_then_idle

INSTALLERS = {
    "amd64": "us-docker.pkg.dev/gce-ai-infra/gpudirect-gib/nccl-plugin-gib:v1.1.1",
    "arm64": "us-docker.pkg.dev/gce-ai-infra/gpudirect-gib/nccl-plugin-gib-arm64:v1.1.0",
}
DEVICE_CLASS = "mrdma.google.com"
DRANET_LABEL = "cloud.google.com/gke-networking-dra-driver"
PLUGIN_DIR = "/home/kubernetes/bin/gib"
# Google's plugin ships the NCCL settings for its own version, as shell.
PROFILE = "/usr/local/gib/scripts/set_nccl_env.sh"


class Roce(FabricAddon):
    name, cloud = "roce", "gke"
    placeable = ("on-demand", "spot", "flex-start")
    daemon_set_names = ("nccl-rdma-installer",)

    def connect(self, pool: PoolPlan) -> PoolPlan:
        return pool.with_labels({DRANET_LABEL: "true"}).with_fabric(device_class=DEVICE_CLASS)

    def layers(self, pool: PoolPlan, plan: Plan) -> Iterator[Layer]:
        if pool.fabric_type == self.name:
            yield own_layer(pool, self.daemon_set_names[0], "fabric: roce", _installer)

    def wire_pod(self, pod: PodParts, pool: PoolPlan, plan: Plan) -> None:
        if not pool.fabric or pool.fabric.type != self.name:
            return
        pod.spec["nodeSelector"][GKE_NETWORK_PROFILE_LABEL] = "auto"
        if not pod.uses_fabric:
            return
        template = pool.object_name("rdma")
        nics = {
            "deviceClassName": DEVICE_CLASS,
            "allocationMode": "ExactCount",
            "count": pool.fabric.nics,
        }
        claim = {"spec": {"devices": {"requests": [{"name": "nics", "exactly": nics}]}}}
        pod.needs.append(
            manifest("resource.k8s.io/v1", "ResourceClaimTemplate", template, spec=claim)
        )
        pod.profile = PROFILE
        pod.spec["resourceClaims"] = [{"name": "rdma", "resourceClaimTemplateName": template}]
        pod.main["resources"]["claims"] = [{"name": "rdma"}]
        pod.main["env"] += env({"LD_LIBRARY_PATH": LIBRARIES})
        pod.mount_host(pod.main, "nvidia", GKE_DRIVER_DIR, "/usr/local/nvidia")
        pod.mount_host(pod.main, "gib", PLUGIN_DIR, "/usr/local/gib")


def _installer(plan: Plan, pool: PoolPlan) -> PodSpec:
    image = plan.image(INSTALLERS[pool.machine.arch])
    variables = {"UNPACKED": "/var/lib/gib", "PLUGIN_DIR": "/host/gib"}
    volumes = [
        host_path("driver", GKE_DRIVER_DIR, "DirectoryOrCreate"),
        host_path("gib", PLUGIN_DIR, "DirectoryOrCreate"),
    ]
    return install_then_idle(plan, [nccl_installer(image, [], variables, gib="/host/gib")], volumes)
