from pathlib import Path

from gpufleet.testing import FleetMocks

PROGRAM = Path(__file__).with_name("__main__.py")
CONFIG = {"aws:region": "us-east-2"}


def test_the_pool_uses_our_subnet_and_reservation() -> None:
    mocks = FleetMocks()
    mocks.run(PROGRAM, CONFIG)

    (subnet,) = mocks.inputs("NodeGroup", "train")["subnetIds"]
    assert subnet == mocks.inputs("eks/cluster:Cluster")["vpcConfig"]["subnetIds"][0]
    target = mocks.inputs("LaunchTemplate")["capacityReservationSpecification"]
    assert target["capacityReservationTarget"]["capacityReservationId"].startswith("cr-")
    assert mocks.warnings == []


def test_the_first_preview_shows_the_software() -> None:
    mocks = FleetMocks()
    mocks.run(PROGRAM, CONFIG, preview=True)

    charts = {release.inputs["chart"] for release in mocks.of("Release")}
    assert charts == {"gpu-operator", "aws-efa-k8s-device-plugin"}
