"""How the live commands find a stack's cluster, with a script in place of pulumi."""

import json
import os
from argparse import Namespace

import pytest

from gpufleet.cli.connection import open_stack
from gpufleet.problems import FailedError, RefusedError
from tests.support import write_stack


@pytest.fixture
def connect(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def run(cloud, outputs=None, kubeconfig=None, context=None, **keys):
        (tmp_path / "outputs").write_text(json.dumps(outputs))
        answer = f"cat {tmp_path}/outputs" if outputs is not None else "echo no stack >&2; exit 1"
        (tmp_path / "pulumi").write_text(f"#!/bin/sh\n{answer}\n")
        (tmp_path / "pulumi").chmod(0o755)
        stack = str(write_stack(tmp_path, cloud, **keys))
        return open_stack(
            Namespace(stack=stack, fleet=None, kubeconfig=kubeconfig, context=context)
        )

    return run


def test_a_clouds_stack_gives_its_kubeconfig_and_its_pools(connect):
    found = connect("eks", {"kubeconfig": "{}", "pools": {"old": {}}})
    assert (found.kubeconfig, found.stack.deployed_pools) == ("{}", {"old"})
    assert connect("eks", {"kubeconfig": "{}"}).stack.deployed_pools is None


@pytest.mark.parametrize(("outputs", "cause"), [(None, "no stack"), ({}, "hold no kubeconfig")])
def test_a_stack_that_is_not_up_never_leads_to_the_default_cluster(connect, outputs, cause):
    with pytest.raises(FailedError, match=f"{cause}.*\nRun pulumi up first"):
        connect("eks", outputs)


def test_own_nodes_need_no_pulumi(connect):
    assert connect("none")[2:] == (None, "lab")


def test_flags_win_and_reach_the_next_command(connect, tmp_path):
    (path := tmp_path / "my config").touch()
    found = connect("none", kubeconfig=str(path))
    assert found[2:] == (str(path), None)
    assert found.stack.command("drain", "work").endswith(f" work --kubeconfig '{path}'")
    with pytest.raises(RefusedError, match="is not a file"):
        connect("eks", kubeconfig=str(tmp_path / "absent"))
