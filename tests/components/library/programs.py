"""Short ways to write a program that uses the components."""

import re

import pulumi

from gpufleet.components.eks import EksGpuPool, EksGpuPoolArgs
from gpufleet.components.gke import GkeGpuPool, GkeGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs
from gpufleet.testing import FleetMocks
from tests.support import ROOT, refusal

WHAT_THE_PROGRAM_HAS = """\
import pulumi
import pulumi_aws as aws

from gpufleet.components.common import exec_kubeconfig

vpc = aws.ec2.Vpc("mine", cidr_block="10.0.0.0/16")
subnet = aws.ec2.Subnet("mine", vpc_id=vpc.id, availability_zone="us-east-2a")
cluster = aws.eks.Cluster(
    "mine", role_arn="arn:aws:iam::123456789012:role/mine", vpc_config={"subnet_ids": [subnet.id]}
)
reservation = aws.ec2.CapacityReservation(
    "mine",
    availability_zone="us-east-2a",
    instance_count=2,
    instance_platform="Linux/UNIX",
    instance_type="p5.48xlarge",
)
kubeconfig = pulumi.Output.all(cluster.endpoint, cluster.certificate_authority.data).apply(
    lambda found: exec_kubeconfig("mine", *found, ["aws", "eks", "get-token"])
)
"""


def first_example():
    """The first example of docs/python.md as it is written, after what it takes for granted."""
    page = (ROOT / "docs/python.md").read_text()
    return WHAT_THE_PROGRAM_HAS + re.findall(r"```python\n(.*?)```", page, re.S)[0]


PLACES = {
    "aws:region": "us-east-1",
    "gcp:project": "acme",
    "gcp:region": "us-central1",
    "azure-native:location": "westeurope",
}


def late(value):
    return pulumi.Output.from_input(value)


def run(program, answers=None, **options):
    mocks = FleetMocks(answers)
    return mocks, mocks.run(program, PLACES, **options)


def refused(program, answers=None):
    return refusal(program, lambda given: run(given, answers))


def eks_pool(component="work", opts=None, **arguments):
    args = EksGpuPoolArgs(**{"cluster": "theirs", "machine": "g6.xlarge"} | arguments)
    return EksGpuPool(component, args, opts)


def gke_pool(component="work", opts=None, **arguments):
    plain = {"cluster": "theirs", "machine": "g2-standard-4", "zones": ["us-central1-a"]}
    return GkeGpuPool(component, GkeGpuPoolArgs(**plain | arguments), opts)


def software(*pools, opts=None, **arguments):
    return GpuSoftware("gpus", GpuSoftwareArgs(pools=pools, **arguments), opts)
