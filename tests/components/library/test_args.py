"""The Args classes and the dicts in them, held in step with the stack file's keys."""

from dataclasses import fields
from importlib import import_module
from typing import is_typeddict

import pytest

from gpufleet.clouds import find_cloud
from gpufleet.components import common, layers
from gpufleet.spec.fleet import ClusterSpec, FleetSpec, OperatorSpec
from gpufleet.spec.pool import PoolSpec
from gpufleet.spec.schema import all_models
from tests.components.library.by_hand import components_of
from tools.components import members, own_members

CLOUDS = ("aks", "gke", "eks")
CLUSTERS = [components_of(cloud)[1] for cloud in CLOUDS]
POOLS = [components_of(cloud)[3] for cloud in CLOUDS]
OF_THE_FLEET = {"tags", "preflight"}
ARGS = [*CLUSTERS, *POOLS, *(kind for name, kind in vars(layers).items() if name.endswith("Args"))]


def names(*classes):
    return {field.name for each in classes for field in fields(each)}


def test_every_pool_key_is_an_argument():
    others = {"name", "cluster", "mig_strategy", "resource_group", "location", "node_identity"}
    arguments = names(*POOLS, layers.ExistingPoolArgs) - others - OF_THE_FLEET
    assert arguments == PoolSpec.model_fields.keys() - {"create"}


def test_every_other_key_is_an_argument():
    software = names(layers.GpuSoftwareArgs)
    keys = ClusterSpec.model_fields.keys() | FleetSpec.model_fields.keys() - {"cloud"}
    assert names(*CLUSTERS) | software == keys
    assert names(layers.GpuOperatorArgs) - software == OperatorSpec.model_fields.keys()


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_cluster_takes_the_keys_of_its_own_cloud(cloud):
    limits = find_cloud(cloud).limits
    keys = {*limits.cluster_keys, *limits.new_cluster_keys} - {"autoscaler"}
    arguments = names(components_of(cloud)[1]) - OF_THE_FLEET
    assert {ClusterSpec.model_fields[name].alias for name in arguments} == keys


def test_every_map_has_a_typed_dict():
    maps = set(all_models(FleetSpec)) - {FleetSpec, ClusterSpec, PoolSpec}
    expected = {
        each.__name__.removesuffix("Spec") + "Dict": set(each.model_fields) for each in maps
    }
    found = {name: kind for name, kind in vars(common).items() if is_typeddict(kind)}
    assert {name: set(kind.__annotations__) for name, kind in found.items()} == expected
    for kind in found.values():
        assert {member.name for member in own_members(kind)} == set(kind.__annotations__)


@pytest.mark.parametrize("args", ARGS)
def test_every_argument_is_documented(args):
    assert {member.name for member in members(args)} == names(args)


@pytest.mark.parametrize("module", [*CLOUDS, "layers"])
def test_every_args_class_is_exported(module):
    source = import_module(f"components.{module}")
    assert {name for name in vars(source) if name.endswith("Args")} <= set(source.__all__)
