"""Each cloud is one object in its own folder. Only the stack's own is imported."""

from importlib import import_module

from gpufleet.plan.cloud import Cloud
from gpufleet.spec.fleet import CloudName

FOLDERS: dict[CloudName, str] = {"aks": "aks", "gke": "gke", "eks": "eks", "none": "own"}


def find_cloud(name: CloudName) -> Cloud:
    cloud: Cloud = import_module(f"{__name__}.{FOLDERS[name]}").CLOUD
    return cloud


def every_cloud() -> list[Cloud]:
    return list(map(find_cloud, FOLDERS))


def provider_keys() -> list[str]:
    """Returns the providers' keys that a plan reads."""
    keys = (key for cloud in every_cloud() for key in (cloud.project_key, *cloud.location_keys))
    return list(filter(None, keys))
