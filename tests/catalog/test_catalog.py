import gzip
import json
import math
import re
from importlib import resources

import pytest

from gpufleet.addons.autoscaler import autoscaler_tag
from gpufleet.api import build_plan
from gpufleet.catalog.gpus import normalize_gpu_name
from gpufleet.clouds import find_cloud
from tests.support import MACHINES, RESERVED, stack_with_pool

EC2 = json.loads(
    gzip.decompress((resources.files("moto") / "ec2/resources/instance_types.json.gz").read_bytes())
)


@pytest.mark.parametrize("name", sorted(MACHINES["eks"].keys() & EC2.keys()))
def test_aws_row_matches_ec2(name):
    machine, real = MACHINES["eks"][name], EC2[name]
    (gpu,), network = real["GpuInfo"]["Gpus"], real["NetworkInfo"]
    assert normalize_gpu_name(machine.gpu.model).startswith(
        normalize_gpu_name(gpu["Name"].replace("Server", ""))
    )
    assert gpu["Count"] == (machine.count if machine.fraction == 1 else 0)
    memory_mib = machine.gpu.memory_gb * machine.fraction * 1024
    assert math.isclose(gpu["MemoryInfo"]["SizeInMiB"], memory_mib, rel_tol=0.08)
    assert machine.vcpus == real["VCpuInfo"]["DefaultVCpus"]
    assert machine.memory_gb * 1024 == real["MemoryInfo"]["SizeInMiB"]
    architectures = real["ProcessorInfo"]["SupportedArchitectures"]
    assert architectures == [machine.arch.replace("amd64", "x86_64")]
    assert machine.nics == network.get("EfaInfo", {}).get("MaximumEfaInterfaces", 0)
    if machine.nics:
        assert max(machine.efa_cards or range(machine.nics)) < network["MaximumNetworkCards"]
        assert machine.gbit == math.prod(
            map(int, re.findall(r"\d+", network["NetworkPerformance"]))
        )


def test_catalog_and_ec2_list_the_same_machines():
    nvidia = {
        name
        for name, real in EC2.items()
        if any(gpu["Manufacturer"] == "NVIDIA" for gpu in real.get("GpuInfo", {}).get("Gpus", ()))
    }
    assert nvidia - MACHINES["eks"].keys() == set()
    too_old, too_new = {"p3.2xlarge", "p3.8xlarge", "p3.16xlarge"}, {"p6e-gb200.36xlarge"}
    assert MACHINES["eks"].keys() - nvidia == too_old | too_new  # for moto's list


def test_the_vcpus_read_from_a_system_machines_name_match_ec2():
    described = map(find_cloud("eks").billing.system_machine, EC2)
    read = {machine.name: machine.vcpus for machine in described if machine.vcpus}
    assert len(read) > 500
    assert read == {name: EC2[name]["VCpuInfo"]["DefaultVCpus"] for name in read}


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_every_machine_has_vcpus_and_a_quota(cloud):
    billing = find_cloud(cloud).billing
    for machine in MACHINES[cloud].values():
        assert machine.vcpus and machine.quota_family
        for capacity in {"on-demand", "spot"} & set(machine.capacities or ("on-demand", "spot")):
            assert billing.quotas(machine, capacity), machine.name


@pytest.mark.parametrize("cloud", ["aks", "gke", "eks"])
def test_every_machine_can_be_planned(cloud):
    for machine in MACHINES[cloud].values():
        pool = {"machine": machine.name.upper(), "nodes": {"min": 0, "max": 1}}
        if machine.capacities:
            kind = machine.capacities[-1]
            held = RESERVED[cloud] if kind != "flex-start" else {"capacity": {}}
            pool |= held | {"capacity": held["capacity"] | {"type": kind}}
        assert build_plan(stack_with_pool(cloud, **pool)).pools[0].advertised == {
            "nvidia.com/gpu": machine.count
        }


@pytest.mark.parametrize(
    ("cluster", "tag"), [("1.35", "v1.35.2"), ("1.34", "v1.34.5"), ("1.99", "v1.36.1")]
)
def test_autoscaler_follows_the_cluster(cluster, tag):
    assert autoscaler_tag(cluster) == tag
