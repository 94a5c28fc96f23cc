from pathlib import Path

import pytest

from gpufleet import RefusedError
from gpufleet.testing import FleetMocks

PROGRAM = Path(__file__).with_name("__main__.py")
CONFIG = {"gcp:project": "acme", "gcp:region": "us-central1"}


def test_the_pool_joins_our_cluster() -> None:
    mocks = FleetMocks()
    outputs = mocks.run(PROGRAM, CONFIG).outputs

    assert mocks.inputs("NodePool")["cluster"] == "mine"
    assert outputs["pools"]["infer"]["nodeSelector"] == {"gpufleet/pool": "infer"}


def test_an_autopilot_cluster_is_refused() -> None:
    mocks = FleetMocks({"getCluster": {"enableAutopilot": True}})
    with pytest.raises(RefusedError, match=r"infer\.cluster: is an Autopilot cluster"):
        mocks.run(PROGRAM, CONFIG)
