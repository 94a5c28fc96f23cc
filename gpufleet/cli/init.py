"""`gpufleet init`: a Pulumi project that uses the installed package."""

import argparse
import json
import re
import shlex
from importlib import metadata
from pathlib import Path
from typing import cast

from gpufleet.catalog.versions import GPU_OPERATOR, KUBERNETES
from gpufleet.clouds import find_cloud
from gpufleet.problems import Problem, RefusedError, printable
from gpufleet.spec.fleet import CloudName
from gpufleet.spec.schema import schema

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
SCHEMA_FILE = "stack.schema.json"
STACK = """\
# yaml-language-server: $schema={schema_file}
# The line above lets editors complete and explain every key. After an upgrade of gpufleet, run
# `gpufleet schema > {schema_file}`. `gpufleet plan` checks this file, and needs no account.
config:
{provider}  gpufleet:cloud: {cloud}
  gpufleet:cluster:
    name: gpu-dev
{cluster}
  # Pinned, so that an upgrade of gpufleet leaves the NVIDIA GPU Operator as it is.
  gpufleet:operator: {{version: {operator}}}
  gpufleet:pools:
    # A pool is a set of like GPU nodes. `work` is its name.
    work:
{pool}
      # More that a pool can have:
      # sharing: {{mode: time-slicing, replicas: 4}}  # Four pods on each GPU.
      # labels: {{example.com/team: research}}
"""
_NEW_CLUSTER = f"""\
    version: "{KUBERNETES}"
    protect: false  # Lets `pulumi destroy` delete it. Remove this for a cluster that matters.\
"""
_OWN_CLUSTER = "    context: my-context  # One of `kubectl config get-contexts`."
_SIZE = "nodes: 1  # Billed while it runs. To start nodes only on demand: {min: 0, max: 2}"
# The provider's keys, and a first pool that is cheap.
_STARTS = {
    "aks": (
        ["azure-native:location: westeurope"],
        ["machine: Standard_NC4as_T4_v3  # See `gpufleet machines aks`.", _SIZE],
    ),
    "gke": (
        ["gcp:project: my-project  # Your project's ID.", "gcp:region: us-central1"],
        ["machine: g2-standard-4  # See `gpufleet machines gke`.", _SIZE, "zones: [us-central1-a]"],
    ),
    "eks": (
        ["aws:region: us-east-2"],
        ["machine: g6.xlarge  # See `gpufleet machines eks`.", _SIZE],
    ),
    "none": ([], ["driver: operator  # Or `cloud`, where the nodes have a driver already."]),
}
_BY_COMPANY = {"azure": "aks", "gcp": "gke", "aws": "eks"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cloud",
        metavar="CLOUD",
        type=str.lower,
        choices=[*_STARTS, *_BY_COMPANY],
        help="aks or azure, gke or gcp, eks or aws, or none for nodes that you have",
    )
    parser.add_argument(
        "dir", metavar="DIR", type=Path, nargs="?", default=Path(), help="default: ."
    )


def run(args: argparse.Namespace) -> int:
    cloud = cast(CloudName, _BY_COMPANY.get(args.cloud, args.cloud))
    print(write_project(cloud, args.dir))
    return 0


def write_project(cloud: CloudName, folder: Path) -> str:
    """Writes the project, and returns what to tell the user. Overwrites nothing."""
    provider, pool = _STARTS[cloud]
    name = re.sub(r"[^-\w.]", "-", folder.resolve().name, flags=re.ASCII)[:100] or "gpu"
    files = {
        # Quoted, as a folder may be called 2026.
        "Pulumi.yaml": PROJECT.format(name=json.dumps("gpu" if name == "pulumi" else name)),
        "Pulumi.dev.yaml": STACK.format(
            provider="".join(f"  {line}\n" for line in provider),
            cloud=cloud,
            cluster=_OWN_CLUSTER if cloud == "none" else _NEW_CLUSTER,
            schema_file=SCHEMA_FILE,
            operator=GPU_OPERATOR.version,
            pool="\n".join(f"      {line}" for line in pool),
        ),
        SCHEMA_FILE: schema(),
        "__main__.py": "from gpufleet.stacks import run\n\nrun()\n",
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(cloud)),
    }
    if taken := [
        file for file in (*files, "Pulumi.json", "Pulumi.yml") if (folder / file).exists()
    ]:
        cause, fix = "exists already, so nothing was written.", "Use an empty folder."
        raise RefusedError(*(Problem(str(folder / file), cause, fix) for file in taken))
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
    if folder.resolve() != Path.cwd():
        lines.append(f"  cd {printable(shlex.quote(str(folder)))}")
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
