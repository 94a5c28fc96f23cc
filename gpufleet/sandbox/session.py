"""One stack's sandbox, from start to stop."""

import json
import re
import shlex
import shutil
import time
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from gpufleet.api import build_plan
from gpufleet.catalog.versions import GPU_OPERATOR
from gpufleet.live.kube import Api, condition
from gpufleet.merging import Json, dig, digest
from gpufleet.plan.model import Plan
from gpufleet.progress import say, step
from gpufleet.sandbox import charts, nodes
from gpufleet.sandbox.control_plane import ControlPlane
from gpufleet.sandbox.engine import Engine, PulumiError
from gpufleet.sandbox.processes import run, wait_until
from gpufleet.sandbox.tools import cache_dir, program, ready_made_provider
from gpufleet.spec.config import NAMESPACE, StackConfig
from gpufleet.testing.cloud import StandInCloud

STAND_IN_PROVIDER = "stand-in-provider"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
KUBE_SYSTEM_DAEMON_SETS = "/apis/apps/v1/namespaces/kube-system/daemonsets"


def _others_discovery() -> Json:
    """Returns the Node Feature Discovery that a cluster has where the operator's own is off."""
    name = "node-feature-discovery-worker"
    pod = {"tolerations": [{"operator": "Exists"}], "containers": [{"name": "main", "image": name}]}
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": name}, "spec": spec}


class Sandbox:
    def __init__(self, config: StackConfig, folder: Path | None = None, show: bool = False) -> None:
        stack = re.sub(r"[^-\w.]", "-", config.stack, flags=re.ASCII)
        self.folder = folder or cache_dir() / "sandboxes" / f"{stack}-{digest(str(config.path))}"
        self.control_plane = ControlPlane(self.folder)
        self.engine = Engine(self.folder, stack)
        self._show = show

    @cached_property
    def api(self) -> Api:
        return self.control_plane.connect()

    def start(self) -> None:
        program("etcd")
        provider = ready_made_provider()
        self.stop()  # whatever a crash or a reboot has left
        self.folder.mkdir(mode=0o700, parents=True)
        with step("Starting the control plane"):
            self.control_plane.start()
        self.engine.install(self.control_plane.access()["token"], provider)
        if not provider:
            (self.folder / STAND_IN_PROVIDER).touch()

    def stop(self) -> None:
        self.engine.kill()
        self.control_plane.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def load(self, config: StackConfig) -> Plan:
        """Makes the next `up` or `preview` run this configuration."""
        plan, access = build_plan(config), self.control_plane.access()
        cloud = replace(
            StandInCloud.for_stack(config, plan.spec),
            server=self.api.host,
            certificate=access["certificate-authority-data"],
        )
        claims = {
            machine.lower(): (pool.gpu.model, pool.gpu.count)
            for pool in plan.spec.pools.values()
            for machine in pool.machines
            if pool.gpu
        }
        account = {"cloud": asdict(cloud), "claims": claims}
        (self.folder / "account.json").write_text(json.dumps(account))
        self._install_prerequisites(plan)
        self.engine.write_project(config, self._replacements(config, plan))
        return plan

    def _replacements(self, config: StackConfig, plan: Plan) -> dict[str, Json]:
        wanted = [planned.chart for planned in plan.charts.values()]
        if plan.operator.delivery == "helm":
            wanted.append(GPU_OPERATOR._replace(version=plan.operator.version))
        locations = {name: chart.model_dump() for name, chart in plan.spec.charts.items()}
        for chart in wanted:
            path = charts.find_chart(chart, self.folder)
            locations[chart.name] = locations.get(chart.name, {}) | {"location": str(path)}
        replaced: dict[str, Json] = {f"{NAMESPACE}:charts": locations}
        if plan.cloud == "none":
            cluster = plan.spec.cluster.model_dump(by_alias=True, exclude_unset=True)
            here = {"kubeconfig": str(self.control_plane.kubeconfig), "context": "sandbox"}
            replaced[f"{NAMESPACE}:cluster"] = cluster | here
        return replaced

    def _install_prerequisites(self, plan: Plan) -> None:
        """Puts in the cluster what the stack expects to find there."""
        spec, delivery = plan.spec, plan.operator.delivery
        for group in nodes.existing_groups(spec, self.api.items(nodes.NODES)):
            nodes.register(self.api, group)
        expected = {
            charts.GKE_CRDS: spec.cloud == "gke",
            charts.PROMETHEUS_CRDS: spec.monitoring.enabled or spec.cluster.openshift,
            charts.ARGO_CRDS: delivery == "argocd",
        }
        for crd in (crd for crds, needed in expected.items() if needed for crd in crds):
            definition = charts.definition(crd)
            definition.pop("status", None)
            self.api.apply(CRDS, definition, manager="sandbox")
            path = f"{CRDS}/{definition['metadata']['name']}"
            wait_until(lambda: condition(self.api.get(path) or {}, "Established"), path)  # noqa: B023
        if delivery == "argocd":
            say("Argo CD is not rehearsed: its Application is created, and nothing syncs it.")
            self._add_namespace(spec.operator.argocd.namespace)
        if not spec.operator.create_namespace:
            self._add_namespace(plan.operator.namespace)
        if dig(spec.operator.values, "nfd", "enabled") is False:
            self.api.apply(KUBE_SYSTEM_DAEMON_SETS, _others_discovery(), manager="sandbox")
        if delivery == "preinstalled" and not self.api.items("/apis/nvidia.com/v1/clusterpolicies"):
            say("Installing a stand-in for the preinstalled operator, with its defaults")
            discovery = 'node-feature-discovery.worker.tolerations=[{"operator": "Exists"}]'
            self._tool(
                "helm",
                *("install", GPU_OPERATOR.name),
                str(charts.minimal_chart(GPU_OPERATOR.name, self.folder)),
                *("--namespace", plan.operator.namespace, "--create-namespace"),
                *("--set", f"sandboxPolicyName={plan.operator.cluster_policy}"),
                *("--set-json", discovery),
            )

    def _add_namespace(self, name: str) -> None:
        namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        self.api.apply("/api/v1/namespaces", namespace, manager="sandbox")

    def _tool(self, name: str, *words: str) -> str:
        return run([program(name), *words], self.engine.environment)

    def recover(self) -> None:
        """Clears what a killed update leaves: the state's lock, and Helm's unfinished record."""
        if any((self.folder / "state").glob(".pulumi/locks/**/*.json")):
            say("Cleaning up after an update that was cut off")
            self.engine.run("cancel", "--yes")
            unfinished = "owner=helm,status in (pending-install,pending-upgrade)"
            self._tool("kubectl", "delete", "secrets", "-A", "-l", unfinished)

    def up(self) -> None:
        try:
            self.engine.stream("up", "--yes", "--skip-preview", show=self._show)
        except PulumiError as error:
            patch = re.search(r"kubectl (patch clusterpolicy .*')", error.output)
            if not patch:
                raise
            say("Running that command in the sandbox, as the operator's owner would")
            self._tool("kubectl", *shlex.split(patch[1]))
            self.engine.stream("up", "--yes", "--skip-preview", show=self._show)
        self.settle()

    def preview(self) -> list[Json]:
        """The steps that an update would take, without those that change nothing."""
        output = self.engine.run("preview", "--json")
        document, _ = json.JSONDecoder().raw_decode(output[output.index("{") :])
        return [step for step in document["steps"] if step["op"] not in ("same", "read")]

    def destroy(self) -> None:
        self.engine.run("state", "unprotect", "--all", "--yes")
        self.engine.stream("destroy", "--yes", "--skip-preview", show=self._show)

    def settle(self) -> None:
        """Waits until the controllers and the stand-ins have nothing left to do."""
        last: object = None
        quiet_since = (0.0, 0)

        def is_quiet() -> bool:
            nonlocal last, quiet_since
            kinds = (nodes.NODES, "/api/v1/pods", "/apis/apps/v1/daemonsets")
            state = [o["metadata"]["resourceVersion"] for k in kinds for o in self.api.items(k)]
            now = (time.monotonic(), int((self.folder / "passes").read_text()))
            if state != last:
                last, quiet_since = state, now
            return now[0] - quiet_since[0] > 2 and now[1] - quiet_since[1] > 3

        with step("Waiting for the cluster to settle"):
            wait_until(is_quiet, "the cluster to settle", timeout=300)
