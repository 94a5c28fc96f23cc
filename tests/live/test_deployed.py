"""The plan of a stack whose file does not hold it."""

import json

import pulumi
import pytest
import yaml

from gpufleet.live import deployed
from gpufleet.live.deployed import find_plan
from gpufleet.problems import FailedError
from gpufleet.stacks import run as run_stack
from gpufleet.testing import FleetMocks
from tests.components.library.programs import eks_pool, late, run, software
from tests.support import refusal, settings


def record_of_a_program(name):
    found = []
    run(lambda: software(eks_pool(name, subnets=[late("subnet-1")])).record.apply(found.append))
    return json.loads(json.dumps(found[0]))


@pytest.fixture
def stack(tmp_path, monkeypatch):
    """Writes the file of the stack `dev`, and says what `pulumi stack output` answers."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Pulumi.yaml").write_text("name: mine\nruntime: python\n")

    def write(document, outputs):
        def stack_outputs(name, folder):
            if outputs is None or name != "dev":
                raise FailedError("no such stack")
            return outputs

        if document is not None:
            (tmp_path / "Pulumi.dev.yaml").write_text(yaml.safe_dump(document))
        monkeypatch.setattr(deployed, "stack_outputs", stack_outputs)

    return write


def pools(*arguments):
    return [pool.name for pool in find_plan(*arguments).plan.pools]


@pytest.mark.parametrize("document", [None, {"config": {"aws:region": "us-east-1"}}])
def test_a_programs_fleet_is_read_from_the_outputs(stack, document):
    stack(document, {"mine": record_of_a_program("train"), "other": {"a": 1}})
    found = find_plan("dev")
    assert found.plan.pool("train").spec.subnets == ("subnet-1",)
    assert json.loads(found.kubeconfig)["current-context"] == "theirs"


def test_imported_settings_are_read_from_the_outputs_of_run(stack):
    found = []
    config = settings("eks", {"imported": {"machine": "g6.xlarge"}}, **{"aws:secretKey": "hunter2"})
    FleetMocks().run(
        lambda: pulumi.Output.from_input(run_stack().outputs).apply(found.append), config
    )
    assert "hunter2" not in str(found)
    stack({"environment": ["gpus"], "config": settings("eks")}, found[0])
    assert pools("dev") == ["imported"]


def test_the_file_is_enough_where_it_has_the_fleet(stack):
    stack({"config": settings("eks")}, {"fleet": record_of_a_program("old")})
    assert pools("dev") == ["work"]
    assert pools("dev", "fleet") == ["old"]
    # As with a stack that an earlier release has deployed, which imports only credentials.
    stack({"environment": ["login"], "config": settings("eks")}, {"pools": {}})
    assert pools("dev") == ["work"]


def test_one_of_several_fleets_must_be_named(stack):
    stack({}, {name: record_of_a_program(name) for name in ("east", "west")})
    assert "Use one of east, west." in refusal("dev", find_plan)
    assert pools("dev", "west") == ["west"]


def test_a_program_that_exports_nothing_is_told_what_to_add(stack):
    stack({}, {})
    with pytest.raises(FailedError, match=r'pulumi\.export\("fleet", software\.record\)'):
        find_plan("dev")
    assert "Did you mean dev?" in refusal("dve", find_plan)


def test_without_pulumi_no_kubeconfig_is_advised(tmp_path, monkeypatch):
    (path := tmp_path / "Pulumi.dev.yaml").write_text("config: {}")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FailedError, match=r"needs pulumi\.$"):
        find_plan(str(path))
