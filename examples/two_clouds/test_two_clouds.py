from pathlib import Path

from gpufleet.testing import FleetMocks

PROGRAM = Path(__file__).with_name("__main__.py")


def test_each_fleet_is_where_its_provider_says() -> None:
    mocks = FleetMocks()
    mocks.run(PROGRAM, {"googleProject": "acme"})

    assert mocks.inputs("NodePool", "europe-infer")["location"] == "europe-west4"
    autoscaler = mocks.inputs("Release", "america-cluster-autoscaler")
    assert autoscaler["values"]["awsRegion"] == "us-west-2"
    operators = [each for each in mocks.of("Release") if each.inputs["chart"] == "gpu-operator"]
    assert len({each.provider for each in operators}) == 2
