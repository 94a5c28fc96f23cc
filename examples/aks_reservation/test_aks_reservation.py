from pathlib import Path

from gpufleet.testing import FleetMocks

PROGRAM = Path(__file__).with_name("__main__.py")


def test_the_pool_is_protected_and_may_use_the_reservation() -> None:
    mocks = FleetMocks()
    rendering = mocks.run(PROGRAM, {"azure-native:location": "westeurope"})

    reserved = mocks.inputs("AgentPool")["capacityReservationGroupID"]
    assert reserved.endswith("/capacityReservationGroups/gpus")
    scopes = [grant.inputs["scope"] for grant in mocks.of("RoleAssignment")]
    assert reserved.partition("/providers/")[0] in scopes
    (pool,) = [each for each in rendering.resources if each["type"].endswith(":AgentPool")]
    assert pool["options"]["protect"]
