from dataclasses import replace

from gpufleet.api import build_plan
from gpufleet.spec.python_values import config_of
from gpufleet.testing.render import with_its_fleet
from tests.support import ROOT, refusal


def example(name, **settings):
    return replace(config_of(settings, "dev"), project_dir=ROOT / "examples" / name)


def test_the_fleet_of_a_program_is_found_by_running_it():
    config = with_its_fleet(example("eks_pool", **{"aws:region": "us-east-2"}))
    assert build_plan(config).pool("train").fabric_type == "efa"
    assert "exports 2 fleets" in refusal(example("two_clouds", googleProject="a"), with_its_fleet)
