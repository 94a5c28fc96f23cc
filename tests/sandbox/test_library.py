"""The components in a user's own program, under the real engine."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml

from gpufleet.spec.python_values import config_of
from gpufleet.testing.render import with_its_fleet
from tests.components.library.programs import first_example
from tests.sandbox.cluster import pools_by_daemon_set, steps

pytestmark = pytest.mark.sandbox

ROLE = "arn:aws:iam::123456789012:role/admin"
PROVIDER = f"""
import pulumi
import pulumi_aws as aws

roles = [{{"role_arn": "{ROLE}"}}]
amazon = aws.Provider("amazon", region="us-east-2", profile="prod", assume_roles=roles)

def tagged(args):
    if args.type_.endswith(":NodeGroup"):
        return pulumi.ResourceTransformResult(args.props | {{"tags": {{"by": "me"}}}}, args.opts)

opts = pulumi.ResourceOptions(provider=amazon, protect=True, transforms=[tagged])
"""
DEPLOYED = """
from gpufleet import make_plan
from gpufleet.stacks import deploy

plan = make_plan({
    "aws:region": "us-east-2",
    "cloud": "eks",
    "cluster": {"name": "lab"},
    "pools": {"work": {"machine": "g6.xlarge", "nodes": {"min": 1, "max": 2}, "diskGb": 300}},
    "charts": pulumi.Config("gpufleet").get_object("charts"),
})
software = deploy(plan, opts=opts).software
pulumi.export("kubeconfig", software.kubeconfig)
pulumi.export("fleet", software.record)
"""
BY_HAND = """
from gpufleet.components.eks import EksCluster, EksClusterArgs, EksGpuPool, EksGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs

cluster = EksCluster("gpufleet", EksClusterArgs(name="lab"), opts)
args = EksGpuPoolArgs(
    name="work", cluster=cluster, machine="g6.xlarge", nodes={"min": 1, "max": 2}, disk_gb=300
)
pool = EksGpuPool("gpufleet-work", args, opts)
software = GpuSoftware("gpufleet", GpuSoftwareArgs(pools=[pool]), opts)
pulumi.export("kubeconfig", software.kubeconfig)
pulumi.export("fleet", software.record)
"""


def project(folder, program):
    (folder / "__main__.py").write_text(program)
    return with_its_fleet(
        replace(config_of({"aws:region": "us-east-2"}, "test"), project_dir=folder)
    )


def gpufleet(sandbox, *words):
    done = subprocess.run(
        [sys.executable, "-m", "gpufleet", *words],
        env=sandbox.engine.environment,
        cwd=sandbox.engine.project,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_pool_on_what_the_same_program_creates(sandbox_of, tmp_path):
    exported = first_example().replace('\nGpuSoftware("gpus"', '\nsoftware = GpuSoftware("gpus"')
    config = project(tmp_path, f'{exported}pulumi.export("gpus", software.record)\n')
    with sandbox_of(config) as sandbox:
        # As in the user's project, whose stack file knows nothing of the fleet.
        stack_file = sandbox.engine.project / "Pulumi.test.yaml"
        document = yaml.safe_load(stack_file.read_text())
        kept = ("aws:region", "gpufleet:charts")
        document["config"] = {key: document["config"][key] for key in kept}
        stack_file.write_text(yaml.safe_dump(document))

        first = steps(sandbox)
        assert {"create NodeGroup train", "create Release gpus-operator-gpu-operator"} <= set(first)
        sandbox.up()
        assert pools_by_daemon_set(sandbox)["aws-efa-k8s-device-plugin"] == {"train"}
        assert sandbox.preview() == []

        assert "train" in gpufleet(sandbox, "verify", "test")
        assert "vpc.amazonaws.com/efa" in gpufleet(sandbox, "workload", "test", "train")
        shown = json.loads(sandbox.engine.run("stack", "output", "--json"))
        assert shown == {"gpus": "[secret]"}


def test_a_stack_moves_from_deploy_to_the_components(sandbox_of, tmp_path):
    with sandbox_of(project(tmp_path, PROVIDER + DEPLOYED)) as sandbox:
        sandbox.up()
        login = sandbox.engine.run("stack", "output", "kubeconfig", "--show-secrets")
        arguments = json.loads(login)["users"][0]["user"]["exec"]["args"]
        assert arguments[-4:] == ["--profile", "prod", "--role-arn", ROLE]
        state = json.loads(sandbox.engine.run("stack", "export"))["deployment"]["resources"]
        (pool,) = [each for each in state if each["urn"].endswith("NodeGroup::gpufleet-work")]
        assert (pool["protect"], pool["inputs"]["tags"]) == (True, {"by": "me"})

        (tmp_path / "__main__.py").write_text(PROVIDER + BY_HAND)
        assert "Outputs:" not in sandbox.engine.run("preview", "--expect-no-changes", "--diff")
