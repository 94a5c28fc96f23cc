"""The preflight under a real engine."""

import json

import pytest

from gpufleet.sandbox.engine import PulumiError
from tests.support import FAST, stack

pytestmark = pytest.mark.sandbox


def test_too_little_quota_stops_an_update_before_any_resource(sandbox_of):
    with sandbox_of(stack("aks", {"train": FAST["aks"]})) as box:
        account_file = box.folder / "account.json"
        account = json.loads(account_file.read_text())
        account["cloud"]["quota"] = 100
        account_file.write_text(json.dumps(account))
        with pytest.raises(PulumiError) as failed:
            box.engine.stream("up", "--yes", "--skip-preview", show=False)
        state = box.engine.run("stack", "export")

    assert 'needs 192 vCPUs more of "standardNDSH100v5Family"' in failed.value.output
    assert "Traceback" not in failed.value.output
    kinds = {resource["type"] for resource in json.loads(state)["deployment"].get("resources", ())}
    assert kinds <= {"pulumi:pulumi:Stack", "pulumi:providers:azure-native"}
    assert "gpufleet-stand-in" not in state + failed.value.output
