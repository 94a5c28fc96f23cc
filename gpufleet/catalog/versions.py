"""The GPU Operator's chart and the images that several parts share. Add-ons pin their own."""

from typing import NamedTuple


class Chart(NamedTuple):
    name: str
    repository: str
    version: str


GPU_OPERATOR = Chart("gpu-operator", "https://helm.ngc.nvidia.com/nvidia", "v26.7.0")
OPERATOR_SERIES = (26, 7)
# What a new project pins.
KUBERNETES = "1.35"

DRIVER_VERSION = "595.91.07"
DRIVER = f"nvcr.io/nvidia/driver:{DRIVER_VERSION}"
# The branches that this series of the operator supports.
DRIVER_BRANCHES = (535, 580, 595, 610)
# The last branch that drives Maxwell, Pascal and Volta.
PRE_TURING_DRIVER_VERSION = "580.173.02"

BUSYBOX = (
    "docker.io/library/busybox:1.37.0"
    "@sha256:9db7b59979c38555a39def84a31fb98b5296952f9e3afd4f6f11f05b07adfab0"
)
PAUSE = (
    "gke.gcr.io/pause:3.8@sha256:880e63f94b145e46f1b1082bb71b85e21f16b99b180b9996407d61240ceb9830"
)
CUDA = "nvcr.io/nvidia/cuda:12.8.1-base-ubuntu24.04"

# For the NCCL test, by CUDA major. EFA needs an image that also has libfabric and its NCCL plugin.
PYTORCH = {12: "nvcr.io/nvidia/pytorch:25.06-py3", 13: "nvcr.io/nvidia/pytorch:25.09-py3"}
PYTORCH_EFA = (
    "public.ecr.aws/deep-learning-containers/pytorch-training:2.8.0-gpu-py312-cu129-ubuntu22.04-ec2"
)


def numbers(version: str) -> tuple[int, ...]:
    """Splits a version: v26.7.0 gives (26, 7, 0), and 1.34.1-gke.2037 gives (1, 34, 1, 2037)."""
    parts = version.removeprefix("v").replace("-gke", "").partition("-")[0].split(".")
    return tuple(int(part) for part in parts if part.isdecimal())
