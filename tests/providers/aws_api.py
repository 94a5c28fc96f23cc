"""EKS on loopback, with moto for EC2, IAM and STS. moto's own EKS drops inputs and invents some."""

import logging
from contextlib import contextmanager

import pytest
from moto.core.responses import ActionResult
from moto.ec2.models.launch_templates import LaunchTemplateBackend
from moto.ec2.responses import EC2Response
from moto.moto_api._internal.models import moto_api_backend
from moto.server import ThreadedMotoServer

from gpufleet.merging import digest
from gpufleet.testing.cloud import ACCOUNT
from tests.providers.loopback import LoopbackApi

# By the last part of its URL: what a reply calls the thing, its key, and what EKS fills in.
COLLECTIONS = {
    "clusters": ("cluster", "name", {"certificateAuthority": {"data": "bm9uZQ=="}}),
    "node-groups": ("nodegroup", "nodegroupName", {"capacityType": "ON_DEMAND"}),
    "addons": ("addon", "addonName", {"addonVersion": "v1.0.0-eksbuild.1"}),
    "access-entries": ("accessEntry", "principalArn", {"type": "STANDARD", "username": "user"}),
    "pod-identity-associations": ("association", "associationId", {"associationId": "a-1"}),
}


class AwsApi(LoopbackApi):
    provider = "aws"

    @contextmanager
    def serving(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        moto = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        with pytest.MonkeyPatch.context() as patch, super().serving():
            _complete_moto(patch)
            moto_api_backend.reset()
            moto.start()
            self._moto_url = f"http://127.0.0.1:{moto.get_host_and_port()[1]}"
            try:
                yield self
            finally:
                moto.stop()

    def provider_settings(self, config):
        return {
            "region": config.values["aws:region"],
            "access_key": "none",
            "secret_key": "none",
            "skip_metadata_api_check": "true",
            # AWS's SDK now and then drops a connection on which the reply comes at once.
            "max_retries": 5,
            "endpoints": [dict.fromkeys(("ec2", "iam", "sts"), self._moto_url) | {"eks": self.url}],
        }

    def answer(self, method, path, body):
        parts = path.split("/")
        if parts[-1] == "access-policies":
            if method == "POST":
                self.stored[path] = body | {"associatedAt": 0, "modifiedAt": 0}
            return {"associatedAccessPolicies": [self.stored[path]]}
        if method == "GET":
            return {COLLECTIONS[parts[3 if len(parts) > 3 else 1]][0]: self.stored[path]}
        noun, key, defaults = COLLECTIONS[parts[-1]]
        item = {"status": "ACTIVE", "createdAt": 0, "modifiedAt": 0} | defaults | body
        path += f"/{item[key]}"
        item["arn"] = item[f"{noun}Arn"] = f"arn:aws:eks:us-east-2:{ACCOUNT}:{noun}/{digest(path)}"
        item["clusterName"] = path.split("/")[2]
        if noun == "cluster":
            item["resourcesVpcConfig"] |= {"clusterSecurityGroupId": "sg-0c1", "vpcId": "vpc-1"}
        elif noun == "nodegroup":
            item.setdefault("releaseVersion", f"{item['version']}.0-20260101")
            item.get("launchTemplate", {})["name"] = "template"
        self.stored[path] = item
        return {noun: item}


def _complete_moto(patch):
    """moto has no placement groups, and puts a launch template's own tags into its data."""
    groups, create_template = {}, LaunchTemplateBackend.create_launch_template

    def create_group(request):
        name, tagged = request._get_param("GroupName"), request._get_param("TagSpecifications")
        groups[name] = {
            "GroupName": name,
            "GroupId": f"pg-{digest(name)}",
            "State": "available",
            "Strategy": request._get_param("Strategy"),
            "Tags": tagged[0]["Tags"] if tagged else [],
        }
        return ActionResult({"PlacementGroup": groups[name]})

    def describe_groups(request):
        return ActionResult(
            {"PlacementGroups": [*map(groups.get, request._get_param("GroupNames"))]}
        )

    def create_bare_template(backend, name, description, data, tags):
        given = data.get("TagSpecifications", ())
        data["TagSpecifications"] = [s for s in given if s["ResourceType"] != "launch-template"]
        return create_template(backend, name, description, data, tags)

    patch.setenv("MOTO_IAM_LOAD_MANAGED_POLICIES", "true")
    patch.setattr(EC2Response, "create_placement_group", create_group, raising=False)
    patch.setattr(EC2Response, "describe_placement_groups", describe_groups, raising=False)
    patch.setattr(LaunchTemplateBackend, "create_launch_template", create_bare_template)
