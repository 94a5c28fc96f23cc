"""What `discover` reads of a cluster, as plain data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gpufleet.live.daemon_sets import PodIndex, is_gpu_plugin, read_pods
from gpufleet.live.kube import DAEMON_SETS, POLICIES, Api, current_context, name_of
from gpufleet.merging import Json


@dataclass
class Inventory:
    # As the kubeconfig names them.
    context: str
    cluster: str
    # The path that the user gave, if any.
    kubeconfig: str | None = None
    nodes: Sequence[Json] = ()
    namespaces: Sequence[str] = ()
    deployments: Sequence[Json] = ()
    daemon_sets: Sequence[Json] = ()
    # Of the device plugins' namespaces.
    pods: Sequence[Json] = ()
    policies: Sequence[Json] = ()

    @cached_property
    def _pod_index(self) -> PodIndex:
        return PodIndex(self.pods)

    def plugins_on(self, node: Json) -> list[Json]:
        plugins = filter(is_gpu_plugin, self.daemon_sets)
        return [found for found in plugins if self._pod_index.find(found, node)]

    def deployment(self, pattern: str) -> Json | None:
        return next((d for d in self.deployments if re.search(pattern, name_of(d))), None)

    def daemon_set(self, pattern: str) -> Json | None:
        return next((d for d in self.daemon_sets if re.search(pattern, name_of(d))), None)


def read_inventory(kubeconfig: str | None, context: str | None) -> Inventory:
    api = Api(kubeconfig, context)
    nodes, daemon_sets = api.nodes(), api.items(DAEMON_SETS)
    return Inventory(
        *current_context(kubeconfig, context),
        kubeconfig=kubeconfig,
        nodes=nodes,
        namespaces=list(map(name_of, api.items("/api/v1/namespaces"))),
        deployments=api.items("/apis/apps/v1/deployments"),
        daemon_sets=daemon_sets,
        pods=read_pods(api, filter(is_gpu_plugin, daemon_sets)),
        policies=api.items(POLICIES),
    )
