"""Every input name and enum string that we send, against the cloud's own API description."""

import enum
import json
import re
from functools import cache
from importlib import import_module, resources

import botocore.session
import pytest
from azure.mgmt.containerservice import models as azure
from moto.iam.aws_managed_policies import aws_managed_policies_data
from pulumi import _types

from components.common.sending import in_python
from gpufleet.clouds import find_cloud
from tests.compatibility.stacks import rendered, stack_files
from tests.fleets import FEATURE_STACKS, feature_stack


def normalize_name(name):
    return name.lower().replace("_", "")


# Each description gives its members by squashed name, its enum strings, or neither.
def aws(shape):
    if shape.type_name == "list":
        return aws(shape.member)
    members = {
        normalize_name(k): lambda v=v: aws(v) for k, v in getattr(shape, "members", {}).items()
    }
    return members, getattr(shape, "enum", None)


def aws_shape(service, name):
    return aws(botocore.session.get_session().get_service_model(service).shape_for(name))


@cache
def google_schemas(api):
    path = resources.files("googleapiclient") / f"discovery_cache/documents/{api}.json"
    return json.loads(path.read_text())["schemas"]


def google(api, schema):
    schema = schema.get("items", schema)
    schema = google_schemas(api)[schema["$ref"]] if "$ref" in schema else schema
    members = {
        normalize_name(k): lambda v=v: google(api, v)
        for k, v in schema.get("properties", {}).items()
    }
    return members, schema.get("enum")


def azure_model(annotation):
    named = re.search(r"_models\.(\w+)", str(annotation))
    model = named and getattr(azure, named[1])
    if not model or "dict[" in str(annotation):
        return {}, None
    if issubclass(model, enum.Enum):
        return {}, [member.value for member in model]
    fields = {
        k: v for base in model.__mro__ for k, v in vars(base).get("__annotations__", {}).items()
    }
    members = {normalize_name(k): lambda v=v: azure_model(v) for k, v in fields.items()}
    members["type"] = members.get("typepropertiestype", members.get("type"))
    return members | (members["properties"]()[0] if "properties" in members else {}), None


def container(name):
    return google("container.v1beta1", {"$ref": name})


def compute(name):
    return google("compute.beta", {"$ref": name})


# The API's description, and where the provider has its own name for a field (None: no field).
APIS = {
    "azure-native:containerservice:AgentPool": (
        lambda: azure_model("_models.AgentPool"),
        {"agentPoolName": None, "resourceName": None, "resourceGroupName": None},
    ),
    "azure-native:containerservice:ManagedCluster": (
        lambda: azure_model("_models.ManagedCluster"),
        {"resourceName": None, "resourceGroupName": None, "userAssignedIdentities": None},
    ),
    "gcp:container/nodePool:NodePool": (
        lambda: container("NodePool"),
        {
            **dict.fromkeys(("cluster", "location")),
            "nodeConfig": "config",
            "nodeDrainConfigs": "nodeDrainConfig",
            "maintenancePolicies": "maintenancePolicy",
            "exclusionUntilEndOfSupports": "exclusionUntilEndOfSupport",
            "nodeCount": "initialNodeCount",
            "nodeLocations": "locations",
            "guestAccelerators": "accelerators",
            "count": "acceleratorCount",
            "type": ("type", "acceleratorType"),
        },
    ),
    "gcp:container/cluster:Cluster": (
        lambda: container("Cluster"),
        {
            **dict.fromkeys(("deletionProtection", "removeDefaultNodePool", "networkingMode")),
            "minMasterVersion": "initialClusterVersion",
            "datapathProvider": "networkConfig.datapathProvider",
            "enableMultiNetworking": "networkConfig.enableMultiNetworking",
        },
    ),
    "gcp:compute/network:Network": (lambda: compute("Network"), {}),
    "gcp:compute/subnetwork:Subnetwork": (lambda: compute("Subnetwork"), {}),
    "gcp:compute/firewall:Firewall": (
        lambda: compute("Firewall"),
        {"allows": "allowed", "protocol": "IPProtocol"},
    ),
    "gcp:compute/routerNat:RouterNat": (
        lambda: compute("RouterNat"),
        {"router": None, "region": None},
    ),
    "aws:eks/nodeGroup:NodeGroup": (
        lambda: aws_shape("eks", "CreateNodegroupRequest"),
        {"nodeRoleArn": "nodeRole", "subnetIds": "subnets"},
    ),
    "aws:eks/cluster:Cluster": (
        lambda: aws_shape("eks", "CreateClusterRequest"),
        {
            "vpcConfig": "resourcesVpcConfig",
            "enabledClusterLogTypes": "logging.clusterLogging.types",
        },
    ),
    "aws:eks/accessPolicyAssociation:AccessPolicyAssociation": (
        lambda: aws_shape("eks", "AssociateAccessPolicyRequest"),
        {},
    ),
    "aws:ec2/launchTemplate:LaunchTemplate": (
        lambda: aws_shape("ec2", "RequestLaunchTemplateData"),
        {
            **dict.fromkeys(("tags", "updateDefaultVersion")),
            "vpcSecurityGroupIds": "securityGroupIds",
            "securityGroups": "groups",
        },
    ),
    "aws:ec2/placementGroup:PlacementGroup": (
        lambda: aws_shape("ec2", "CreatePlacementGroupRequest"),
        {"tags": None},
    ),
    "aws:ec2/eip:Eip": (lambda: aws_shape("ec2", "AllocateAddressRequest"), {"tags": None}),
}


def mistakes(value, description, renamed, path=""):
    members, choices = description
    if isinstance(value, list):
        for item in value:
            yield from mistakes(item, description, renamed, path)
    elif isinstance(value, dict) and members:
        for key, item in value.items():
            names = renamed.get(key, key)
            if names is None:
                continue
            options = [names] if isinstance(names, str) else names
            name = next(
                (n for n in options if normalize_name(n.partition(".")[0]) in members), None
            )
            if not name:
                yield f"{path}.{key}"
                continue
            found = description
            for part in name.split("."):
                found = found[0][normalize_name(part)]()
            yield from mistakes(item, found, renamed, f"{path}.{key}")
    elif choices and value not in choices:
        yield f"{path}={value}"


def everything(kind):
    renderings = [*map(feature_stack, FEATURE_STACKS), *map(rendered, stack_files("next"))]
    return [r["inputs"] for each in renderings for r in each.all if r["type"] == kind]


@pytest.mark.parametrize("kind", APIS)
def test_inputs_are_in_the_api(kind):
    describe, renamed = APIS[kind]
    sent = everything(kind)
    assert sent
    assert list(mistakes(sent, describe(), renamed)) == []


@pytest.mark.parametrize(
    ("kind", "typo"),
    [
        ("azure-native:containerservice:AgentPool", {"gpuProfile": {"driver": "install"}}),
        ("azure-native:containerservice:AgentPool", {"type": "ScaleSets"}),
        ("gcp:container/nodePool:NodePool", {"nodeConfig": {"taints": [{"effect": "NoSchedule"}]}}),
        ("gcp:container/nodePool:NodePool", {"nodeConfig": {"gvnik": {}}}),
        ("aws:eks/nodeGroup:NodeGroup", {"amiType": "AL2023_x86_64_GPU"}),
    ],
)
def test_a_typo_is_caught(kind, typo):
    describe, renamed = APIS[kind]
    assert len(list(mistakes(typo, describe(), renamed))) == 1


def test_strings_that_the_descriptions_leave_open():
    _, interface_types = aws_shape("ec2", "NetworkInterfaceType")
    templates = everything("aws:ec2/launchTemplate:LaunchTemplate")
    sent = {nic["interfaceType"] for each in templates for nic in each.get("networkInterfaces", ())}
    assert sent == {"interface", "efa-only"} <= set(interface_types)

    attachments = everything("aws:iam/rolePolicyAttachment:RolePolicyAttachment")
    policies = {each["policyArn"].rpartition("/")[2] for each in attachments}
    assert len(policies) == 4
    assert policies <= json.loads(aws_managed_policies_data).keys()

    for policy in everything("aws:iam/rolePolicy:RolePolicy"):
        for statement in json.loads(policy["policy"])["Statement"]:
            for service, _, operation in (action.partition(":") for action in statement["Action"]):
                model = botocore.session.get_session().get_service_model(service)
                assert operation in model.operation_names


def args_type(kind):
    package, module, name = kind.split(":")
    sdk = import_module(f"pulumi_{package.replace('-', '_')}.{module.partition('/')[0]}")
    return getattr(sdk, f"{name}InitArgs", None) or getattr(sdk, f"{name}Args")


def unknown_to_sdk(inputs, kind):
    problems = []
    # The walk that checks a user's overrides checks our own inputs as well.
    in_python(inputs, args_type(kind), kind, problems)
    return [problem.key for problem in problems]


@pytest.mark.parametrize("name", FEATURE_STACKS)
def test_inputs_are_in_the_sdk(name):
    clouds = (
        "aws:",
        "gcp:",
        "azure-native:",
        "kubernetes:apps/",
        "kubernetes:core/",
        "kubernetes:rbac",
    )
    checked = [
        resource for resource in feature_stack(name).all if resource["type"].startswith(clouds)
    ]
    assert checked
    for resource in checked:
        kind = re.sub(r"^(kubernetes:\w+)[\w.]*/", r"\1.", resource["type"])
        assert unknown_to_sdk(resource["inputs"], kind) == []
        assert ": null" not in json.dumps(resource["inputs"])  # a None in a dict is sent as one


KINDS = {
    ("aks", "nodePool"): "azure-native:containerservice:AgentPool",
    ("aks", "cluster"): "azure-native:containerservice:ManagedCluster",
    ("gke", "nodePool"): "gcp:container/nodePool:NodePool",
    ("gke", "cluster"): "gcp:container/cluster:Cluster",
    ("eks", "nodePool"): "aws:eks/nodeGroup:NodeGroup",
    ("eks", "launchTemplate"): "aws:ec2/launchTemplate:LaunchTemplate",
    ("eks", "cluster"): "aws:eks/cluster:Cluster",
}


@pytest.mark.parametrize("resource", KINDS, ids="-".join)
def test_property_paths_are_spelt_as_the_sdk_does(resource):
    """Pulumi passes over a misspelt path in replaceOnChanges without a word."""
    cloud, part = resource
    *lists, derived = find_cloud(cloud).effects[part]
    for path in {*derived, *(path for paths in lists for path in paths)} - {"*"}:
        current = args_type(KINDS[resource])
        for name in path.split("."):
            current = _types.unwrap_type(_types.input_type_types(current).get(name))
            assert current, path
