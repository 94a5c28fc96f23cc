"""What Google's two fabrics, TCPXO and RoCE, share."""

from gpufleet.merging import Json
from gpufleet.plan.pods import env, mounts, privileged, run_script

LIBRARIES = "/usr/local/nvidia/lib64"


def nccl_installer(image: str, flags: list[str], variables: dict[str, str], **volumes: str) -> Json:
    """Returns the container that copies one of Google's NCCL plugins to the host."""
    return privileged(
        "install",
        image,
        command=run_script("nccl-plugin.sh", *flags),
        env=env({"LIBRARY_DIR": "/host/driver/lib64", **variables}),
        volumeMounts=mounts({"driver": "/host/driver", **volumes}),
    )
