"""Looks at a sandbox's cluster."""

import json
import re
import subprocess
import sys

from gpufleet.live.kube import labels_of, name_of
from gpufleet.live.verify.cluster import verify
from gpufleet.sandbox.commands import daemon_sets_by_pool
from gpufleet.sandbox.nodes import NODES
from gpufleet.sandbox.tools import program
from tests.support import ROOT


def gpufleet(*words, expect=0):
    """Runs the command, and returns all that it printed."""
    command = [sys.executable, "-m", "gpufleet", *words]
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == expect, done.stdout
    return done.stdout


def kubectl(sandbox, *words, manifests=()):
    done = subprocess.run(
        [program("kubectl"), *words],
        env=sandbox.engine.environment,
        input="".join(map(json.dumps, manifests)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def create(sandbox, manifests):
    kubectl(sandbox, "create", "--validate=strict", "-f", "-", manifests=manifests)


def placed(sandbox):
    """The node of each pod in the default namespace, or None."""
    sandbox.settle()
    pods = sandbox.api.items("/api/v1/namespaces/default/pods")
    return {name_of(pod): pod["spec"].get("nodeName") for pod in pods}


def pool_of(sandbox, node):
    return labels_of(sandbox.api.get(f"{NODES}/{node}"))["sandbox.gpufleet/group"]


def pools_by_daemon_set(sandbox):
    found = {}
    for pool, names in daemon_sets_by_pool(sandbox.api).items():
        for name in names:
            found.setdefault(re.sub(r"(?<=^nvidia-gpu-driver)-.*", "", name), set()).add(pool)
    return found


def steps(sandbox):
    """A preview, as sorted 'operation Type name' lines."""
    found = set()
    for step in sandbox.preview():
        *_, kind, name = step["urn"].split("::")
        operation = "replace" if "replace" in step["op"] else step["op"]
        own_type = kind.rpartition("$")[2]
        # A component's inputs are only recorded.
        if not (operation == "update" and own_type.startswith("gpufleet:")):
            found.add(f"{operation} {kind.rpartition(':')[2]} {name.removeprefix('gpufleet-')}")
    return sorted(found)


def assert_healthy(sandbox, plan):
    report = verify(plan, str(sandbox.control_plane.kubeconfig))
    assert report.settled, report.as_text()
