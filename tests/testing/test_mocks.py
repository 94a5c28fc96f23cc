import subprocess
import sys

import pulumi
import pulumi_aws as aws
import pytest

from gpufleet.stacks import run
from gpufleet.testing import FleetMocks
from tests.support import EXISTING, ROOT, refusal, settings


def test_it_answers_our_lookups_and_records_the_rest():
    mocks = FleetMocks()
    rendering = mocks.run(run, settings("eks", cluster=EXISTING["eks"]))
    assert mocks.inputs("NodeGroup")["subnetIds"] == [f"subnet-us-east-1{zone}" for zone in "abc"]
    assert "aws:eks/getCluster:getCluster" in [call.token for call in mocks.calls]
    assert rendering.outputs["clusterName"] == "theirs"
    with pytest.raises(LookupError, match="declared: none"):
        mocks.inputs("AgentPool")


def test_an_answer_can_be_changed_or_made_to_fail():
    config = settings("gke", cluster=EXISTING["gke"])
    autopilot = FleetMocks({"getCluster": {"enableAutopilot": True}})
    assert "Autopilot" in refusal(config, lambda given: autopilot.run(run, given))

    denied = FleetMocks({"getAddon": PermissionError("denied")})
    denied.run(run, settings("eks", cluster=EXISTING["eks"]))
    assert [text for text in denied.warnings if "eks:DescribeAddon" in text]


def test_a_lookup_of_the_programs_own_needs_an_answer():
    def program():
        pulumi.export("vpc", aws.ec2.get_vpc(default=True).id)

    with pytest.raises(Exception, match=r"no answer.*aws:getVpc"):
        FleetMocks().run(program)
    assert FleetMocks({"getVpc": lambda _: {"id": "vpc-1"}}).run(program).outputs["vpc"] == "vpc-1"


def test_a_subclass_fills_in_more_outputs():
    class Mine(FleetMocks):
        def new_resource(self, args):
            id_, outputs = super().new_resource(args)
            return id_, outputs | {"ownerId": "me"}

    rendering = Mine().run(lambda: pulumi.export("owner", aws.ec2.Vpc("vpc").owner_id))
    assert rendering.outputs == {"owner": "me"}


def test_a_preview_knows_no_id():
    seen = []
    for preview in (True, False):
        FleetMocks().run(lambda: aws.ec2.Vpc("vpc").id.apply(seen.append), preview=preview)
    assert len(seen) == 1
    assert seen[0].startswith("vpc-")


def test_an_explicit_provider_sees_its_own_region():
    def program():
        opts = pulumi.InvokeOptions(provider=aws.Provider("west", region="us-west-2"))
        pulumi.export("zones", aws.get_availability_zones(opts=opts).names)

    assert FleetMocks().run(program).outputs["zones"][0] == "us-west-2a"


WITH_SET_MOCKS = """
import pulumi
from gpufleet import make_plan
from gpufleet.stacks import deploy
from gpufleet.testing import FleetMocks

pulumi.runtime.set_mocks(mocks := FleetMocks())
plan = make_plan({"cloud": "none", "cluster": {"context": "lab"}, "pools": {"work": {}}})
pulumi.runtime.test(lambda: deploy(plan).kubeconfig)()
print(mocks.inputs("Release")["chart"])
"""


def test_it_serves_as_ordinary_pulumi_mocks():
    # In a process of its own, as set_mocks cannot be undone.
    output = subprocess.check_output([sys.executable, "-c", WITH_SET_MOCKS], cwd=ROOT, text=True)
    assert output == "gpu-operator\n"
