"""`make bench`: each speed target, with both sides of its ratio measured in this one run.

`python -m tools.bench PART...` measures only some parts. The cold ones run only when named.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gpufleet.live.kube import Api, is_ready
from gpufleet.merging import Json
from gpufleet.progress import say
from gpufleet.sandbox.processes import run, wait_until
from gpufleet.sandbox.session import Sandbox
from gpufleet.sandbox.supervisor import PAUSED
from gpufleet.sandbox.tools import KUBERNETES_PROVIDER, program
from gpufleet.spec.stack_file import read_stack

ROOT = Path(__file__).parents[1]
GPUFLEET = (sys.executable, "-m", "gpufleet")
RELEASED = "50207af"
ROUNDS = 11
# `plan` is short, so a busy moment weighs more on it.
PLAN_ROUNDS = 61
NODES = 1000
CLOUDS: dict[str, tuple[Json, Json]] = {
    "aks": ({"azure-native:location": "westeurope"}, {"machine": "Standard_NC4as_T4_v3"}),
    "gke": (
        {"gcp:project": "bench", "gcp:region": "us-central1"},
        {"machine": "g2-standard-4", "zones": ["us-central1-a"]},
    ),
    "eks": ({"aws:region": "us-east-2"}, {"machine": "g6.xlarge"}),
}
# Prints the SDK packages that a render really loaded: those with a module that is no longer lazy.
LIST_IMPORTS = """\
import sys, types
from gpufleet.testing.render import render
from gpufleet.spec.stack_file import read_stack
render(read_stack(sys.argv[1]))
print(*{name.rpartition(".")[0] for name, module in list(sys.modules.items())
        if name.startswith("pulumi_") and type(module) is types.ModuleType})
"""
# A small parent, since a child's peak memory starts from that of the process that forked it.
PEAK_MEMORY = """\
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - began} {usage.ru_maxrss}")
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(commands: dict[str, Sequence[str | Path]], rounds: int = ROUNDS) -> dict[str, Cost]:
    """Medians. The commands take turns, so that a busy moment weighs on all alike."""
    samples: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            with tempfile.NamedTemporaryFile("r") as peak:
                subprocess.run(
                    [sys.executable, "-S", "-c", PEAK_MEMORY, peak.name, *command],
                    cwd=ROOT,
                    check=True,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                seconds, kilobytes = map(float, peak.read().split())
                samples[name].append(Cost(seconds, kilobytes / 1024))
    return {
        name: Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for name, costs in samples.items()
    }


def write_stack(folder: Path, cloud: str, pools: int, nodes: int = 1) -> Path:
    provider, pool = CLOUDS[cloud]
    sharing = {"sharing": {"mode": "time-slicing", "replicas": 4}}
    declared = {
        f"p{index}": pool
        | {"nodes": nodes, "taints": [f"team=t{index}:NoSchedule"]}
        | (sharing if index % 2 else {})
        for index in range(pools)
    }
    path = folder / f"Pulumi.{cloud}-{pools}-{nodes}.yaml"
    path.write_text(
        json.dumps({"config": provider | {"gpufleet:cloud": cloud, "gpufleet:pools": declared}})
    )
    return path


def check_out(commit: str, folder: Path) -> Path:
    """Returns a new clone of this repository, at that commit."""
    clone = Path(tempfile.mkdtemp(dir=folder), "gpufleet")
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", "--detach", commit], check=True)
    return clone


def report(what: str, value: float, most: float) -> None:
    print(
        f"  {what:<44} {value:7.2f}   at most {most:<5.3g} {'holds' if value <= most else 'MISSED'}"
    )


def plan_and_render(cloud: str, folder: Path) -> None:
    say(f"Measuring plan and render on {cloud}")
    files = {size: write_stack(folder, cloud, size) for size in (10, 100)}
    listing = [sys.executable, "-c", LIST_IMPORTS, str(files[10])]
    modules = subprocess.check_output(listing, cwd=ROOT, text=True, stderr=subprocess.DEVNULL)
    # Asking for any attribute makes a lazy module load.
    imports = "import importlib\n" + "".join(
        f"hasattr(importlib.import_module({name!r}), 'any')\n" for name in sorted(modules.split())
    )
    released = check_out(RELEASED, folder)
    costs: dict[str, Cost] = {}
    for verb, rounds in (("plan", PLAN_ROUNDS), ("render", ROUNDS)):
        commands: dict[str, Sequence[str | Path]] = {
            f"{verb} {size}": [*GPUFLEET, verb, path] for size, path in files.items()
        }
        # Python looks in the current folder first, so this runs the released code.
        commands[f"{verb} 10, released"] = ["env", "-C", released, *GPUFLEET, verb, files[10]]
        if verb == "render":
            commands["imports"] = [sys.executable, "-c", imports]
        measure(commands, rounds=1)  # writes the bytecode
        costs |= measure(commands, rounds)

    print(cloud)
    for name, cost in costs.items():
        print(f"  {name:<20} {cost.seconds:6.2f} s {cost.megabytes:6.0f} MB")
    report(
        "render / SDK imports, 10 pools",
        costs["render 10"].seconds / costs["imports"].seconds,
        1.25,
    )
    report("plan in MB, 10 pools", costs["plan 10"].megabytes, 80)
    for verb, most in (("plan", 2), ("render", 4)):
        many, few, was = (costs[f"{verb} {which}"] for which in ("100", "10", "10, released"))
        report(f"{verb} / released, time", few.seconds / was.seconds, 1.15)
        report(f"{verb} / released, memory", few.megabytes / was.megabytes, 1.15)
        report(f"{verb}, 100 / 10 pools, time", many.seconds / few.seconds, most)
        report(f"{verb}, 100 / 10 pools, memory", many.megabytes / few.megabytes, most)


def previews(folder: Path) -> None:
    print("pulumi preview in the sandbox, eks, first run")
    program(KUBERNETES_PROVIDER)
    sandbox = Sandbox(read_stack(write_stack(folder, "eks", 1)), folder / "previews")
    try:
        sandbox.start()
        for size in (1, 10, 100):
            sandbox.load(read_stack(write_stack(folder, "eks", size)))
            began = time.perf_counter()
            sandbox.preview()
            print(f"  {size:>3} pools {time.perf_counter() - began:6.1f} s", flush=True)
    finally:
        sandbox.stop()


def _all_advertise(api: Api) -> bool:
    nodes = api.items("/api/v1/nodes?labelSelector=gpufleet/pool")
    done = sum("nvidia.com/gpu" in node["status"]["allocatable"] for node in nodes)
    say(f"  {done} of {NODES} nodes advertise their GPU")
    time.sleep(15)
    return done == NODES and all(map(is_ready, api.items("/api/v1/pods")))


def verify_large_cluster(folder: Path) -> None:
    say(f"Filling a sandbox with {NODES} nodes, which takes some minutes")
    path = write_stack(folder, "eks", 10, NODES // 10)
    sandbox = Sandbox(read_stack(path), folder / "large")
    try:
        sandbox.start()
        sandbox.load(read_stack(path))
        sandbox.engine.stream("up", "--yes", "--skip-preview", show=False)
        wait_until(lambda: _all_advertise(sandbox.api), "the nodes", timeout=1800)
        (sandbox.folder / PAUSED).touch()  # or the stand-ins would keep both cores busy
        kubeconfig = f"--kubeconfig={sandbox.control_plane.kubeconfig}"
        kinds = "nodes,pods,daemonsets,configmaps,clusterpolicies"
        kubectl = [str(program("kubectl")), kubeconfig, f"--cache-dir={folder}", "get", kinds, "-A"]
        costs = measure(
            {
                "verify": [*GPUFLEET, "verify", path, kubeconfig],
                "kubectl get": kubectl,
                "kubectl get -o json": [*kubectl, "-o", "json"],
            }
        )
    finally:
        sandbox.stop()
    print(f"verify on {NODES} nodes")
    for name, cost in costs.items():
        print(f"  {name:<20} {cost.seconds:6.2f} s {cost.megabytes:6.0f} MB")
    for name in list(costs)[1:]:
        report(f"verify / {name}", costs["verify"].seconds / costs[name].seconds, 3)


def demo(_: Path) -> None:
    say("Measuring make demo")
    cost = measure({"demo": ["make", "demo"]}, rounds=1)["demo"]
    print(f"make demo, with its tools cached: {cost.seconds:.0f} s")


def _seconds_to_make(target: str, clone: Path) -> float:
    caches = clone.with_name("cache")
    places = {"XDG_CACHE_HOME": "", "GPUFLEET_CACHE": "gpufleet", "PIP_CACHE_DIR": "pip"}
    places |= {"UV_CACHE_DIR": "uv"}
    environment = os.environ | {name: str(caches / place) for name, place in places.items()}
    began = time.perf_counter()
    run(["make", target], environment | {"GPUFLEET_OFFLINE": "1"}, clone, timeout=7200)
    return time.perf_counter() - began


def cold(target: str, most: float, folder: Path) -> None:
    """Times a target in a fresh clone with empty caches, for the last commit and the release."""
    head = run(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT).strip()
    setup, total = {}, {}
    for commit in (head, RELEASED):
        say(f"Running make {target} on {commit}, from empty caches")
        clone = check_out(commit, folder)
        setup[commit] = total[commit] = _seconds_to_make("setup", clone)
        total[commit] += _seconds_to_make(target, clone)
        print(
            f"{commit}: make {target} {total[commit]:.0f} s, of which setup {setup[commit]:.0f} s"
        )
        shutil.rmtree(clone.parent)
    report("make setup / released", setup[head] / setup[RELEASED], 1 / 5)
    report(f"make {target} / released", total[head] / total[RELEASED], most)


PARTS: dict[str, Callable[[Path], None]] = {
    **{cloud: partial(plan_and_render, cloud) for cloud in CLOUDS},
    "preview": previews,
    "demo": demo,
    "verify": verify_large_cluster,
    "cold-demo": partial(cold, "demo", 1 / 4),
    "cold-test": partial(cold, "test", 1 / 3),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or [part for part in PARTS if not part.startswith("cold")]
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(PARTS)}")
    # As installed: without cached bytecode, each run would compile gpufleet again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts:
            PARTS[part](Path(scratch))


if __name__ == "__main__":
    main()
