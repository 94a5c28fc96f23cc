"""Inputs that no real provider at hand can judge, against the cloud's own API description."""

import pytest

from gpufleet.api import build_plan
from gpufleet.changes.compare import compare
from gpufleet.changes.footprint import Effect
from tests.components.test_cloud_apis import APIS, mistakes
from tests.providers.account import edited
from tests.support import AKS_SUBNET, PLAIN, SUBSCRIPTION, Rendered, stack, stack_with_pool

SNAPSHOT = f"{SUBSCRIPTION}/resourceGroups/r/providers/Microsoft.ContainerService/snapshots/s"
HELD_ON_AKS = stack(
    "aks",
    {"work": PLAIN["aks"] | {"version": "1.34", "nodeImage": SNAPSHOT}},
    cluster={"version": "1.35", "private": True, "network": AKS_SUBNET},
)
HELD_ON_GKE = stack_with_pool("gke", version="1.35.1-gke.1000")
# The provider's name for a field, where the API has another.
RENAMED = {
    "maintenancePolicies": "maintenancePolicy",
    "exclusionUntilEndOfSupports": "exclusionUntilEndOfSupport",
}


@pytest.mark.parametrize(
    ("config", "kind", "name", "key"),
    [
        (HELD_ON_GKE, "NodePool", "work", "maintenancePolicies"),
        (HELD_ON_AKS, "AgentPool", "work", "orchestratorVersion"),
        (HELD_ON_AKS, "AgentPool", "work", "creationData"),
        (HELD_ON_AKS, "ManagedCluster", "", "apiServerAccessProfile"),
    ],
)
def test_it_is_in_the_api(config, kind, name, key):
    resource = Rendered(config).one(kind, name)
    describe, _ = APIS[resource["type"]]
    assert list(mistakes({key: resource["inputs"][key]}, describe(), RENAMED)) == []


@pytest.mark.parametrize(
    ("edit", "effect"),
    [
        ({"cluster.version": "1.36"}, Effect.UNCHANGED),
        ({"pools.work.version": "1.35"}, Effect.ROLLS),
        ({"pools.work.nodeImage": f"{SNAPSHOT}2"}, Effect.ROLLS),
        ({"cluster.private": False}, Effect.REPLACED),
    ],
)
def test_what_an_edit_does_to_a_held_aks_pool(edit, effect):
    (change,) = compare(build_plan(HELD_ON_AKS), build_plan(edited(HELD_ON_AKS, edit))).pools
    assert change.effect == effect
