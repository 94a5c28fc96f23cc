"""`gpufleet init`: a Pulumi project that uses the installed package."""

import argparse
import json
import re
from importlib import metadata
from pathlib import Path

from gpufleet.catalog.versions import GPU_OPERATOR, KUBERNETES
from gpufleet.clouds import find_cloud
from gpufleet.problems import Problem, RefusedError
from gpufleet.spec.fleet import CloudName

PROJECT = """\
name: {name}
description: GPU node pools, with the GPU software on them
runtime:
  name: python
  options:
    virtualenv: .venv
config:
  # A resource that was given no provider must fail, not land in kubectl's current cluster.
  pulumi:disable-default-providers:
    value: [kubernetes]
"""
STACK = """\
config:
{provider}  gpufleet:cloud: {cloud}
  gpufleet:cluster: {{name: gpu-dev, {cluster}}}
  gpufleet:operator: {{version: {operator}}}
  gpufleet:pools:
    work:
{pool}
"""
# The provider's keys, and a first pool that is cheap.
_STARTS = {
    "aks": (["azure-native:location: westeurope"], ["machine: Standard_NC4as_T4_v3", "nodes: 1"]),
    "gke": (
        ["gcp:project: my-project", "gcp:region: us-central1"],
        ["machine: g2-standard-4", "nodes: 1", "zones: [us-central1-a]"],
    ),
    "eks": (["aws:region: us-east-2"], ["machine: g6.xlarge", "nodes: 1"]),
    "none": ([], ["driver: operator"]),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cloud", metavar="CLOUD", type=str.lower, choices=_STARTS)
    parser.add_argument(
        "dir", metavar="DIR", type=Path, nargs="?", default=Path(), help="default: ."
    )


def run(args: argparse.Namespace) -> int:
    print(write_project(args.cloud, args.dir))
    return 0


def write_project(cloud: CloudName, folder: Path) -> str:
    """Returns what to tell the user. Overwrites nothing."""
    provider, pool = _STARTS[cloud]
    name = re.sub(r"[^-\w.]", "-", folder.resolve().name, flags=re.ASCII)[:100] or "gpu"
    on_cloud = f'version: "{KUBERNETES}", protect: false'
    files = {
        # Quoted, as a folder may be called 2026.
        "Pulumi.yaml": PROJECT.format(name=json.dumps("gpu" if name == "pulumi" else name)),
        "Pulumi.dev.yaml": STACK.format(
            provider="".join(f"  {line}\n" for line in provider),
            cloud=cloud,
            cluster="context: my-context" if cloud == "none" else on_cloud,
            operator=GPU_OPERATOR.version,
            pool="\n".join(f"      {line}" for line in pool),
        ),
        "__main__.py": "from gpufleet.stacks import run\n\nrun()\n",
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(cloud)),
    }
    if taken := [file for file in files if (folder / file).exists()]:
        message = "exists already, so nothing was written. Use an empty folder."
        raise RefusedError(*(Problem(str(folder / file), message) for file in taken))
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = ".venv/\n__pycache__/\n"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            (folder / file).write_text(text)
    except OSError as error:
        raise RefusedError(Problem(str(folder), f"cannot be written: {error.strerror}.")) from None

    lines = [f"Wrote {', '.join(files)}. Edit Pulumi.dev.yaml, then:"]
    if "file://" in files["requirements.txt"]:
        warning = "requirements.txt takes gpufleet from a path on this machine. For CI and"
        lines.insert(0, f"{warning} for others, give a git URL with a commit there.")
    if (sdk := find_cloud(cloud).sdk) and not _installed(sdk):
        lines.append(f"  pip install -r requirements.txt   # for the missing {sdk}")
    lines += ["  gpufleet plan dev", "  gpufleet sandbox up dev", "  pulumi stack init dev"]
    return "\n".join([*lines, "  pulumi up"])


def _installed(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)


def _requirements(cloud: CloudName) -> list[str]:
    """gpufleet from where this copy came from, and the SDKs at their installed versions."""
    own, sdk = metadata.distribution("gpufleet"), find_cloud(cloud).sdk
    wanted = f"gpufleet[{cloud}]" if sdk else "gpufleet"
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        # The pip that comes with Python 3.11 takes no repository URL without a host.
        url = origin["url"].replace("file:///", "file://localhost/", 1)
        wanted += f" @ {vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif origin:
        wanted += f" @ {origin['url']}"
    else:
        wanted += f"=={own.version}"

    pins = [wanted]
    for package in ("pulumi", "pulumi-kubernetes", *filter(None, [sdk])):
        # One that is not installed is pinned to the oldest that this release supports.
        floors = (re.match(rf"{package}\b[^;]*>=([\d.]+)", need) for need in own.requires or ())
        pins.append(f"{package}=={_installed(package) or next(filter(None, floors))[1]}")
    return pins
