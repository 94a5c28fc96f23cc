"""A secret in a key that the docs list reaches no plain input or output."""

import base64
import json
from dataclasses import replace

import pytest

from tests.support import AKS_SUBNET, PLAIN, RESERVATION_GROUP, RESERVED, Rendered, stack

MARK = "hush0hush"
SCRIPT = base64.b64encode(f"#!/bin/sh\necho {MARK}\n".encode()).decode()


def in_pool(cloud, **pool):
    return stack(cloud, {"work": PLAIN[cloud] | pool}, secret=["pools"])


def in_key(cloud, key, value, pools=None, **others):
    return stack(cloud, pools, secret=[key], **{key: value}, **others)


def reserved(cloud, id_):
    return in_pool(cloud, **RESERVED[cloud] | {"capacity": {"type": "reservation", "id": id_}})


ENV = {"dcgmExporter": {"env": [{"name": "TOKEN", "value": MARK}]}}
ARGO = {"delivery": "argocd", "values": ENV}
SCALED = {"work": PLAIN["eks"] | {"nodes": {"max": 2}}}
STACKS = {
    "capacity.id aks": reserved(
        "aks", RESERVATION_GROUP.replace("caps", MARK).replace("11111111", MARK)
    ),
    "capacity.id gke": reserved("gke", MARK),
    "capacity.id eks": reserved("eks", f"cr-{MARK}"),
    **{f"tags {cloud}": in_key(cloud, "tags", {"team": MARK}) for cloud in ("aks", "gke", "eks")},
    "nodePool aks": in_pool("aks", overrides={"nodePool": {"hostGroupID": MARK}}),
    "nodePool gke": in_pool(
        "gke", overrides={"nodePool": {"nodeConfig": {"metadata": {"a": MARK}}}}
    ),
    "nodePool eks": in_pool("eks", overrides={"nodePool": {"tags": {"a": MARK}}}),
    "launchTemplate": in_pool(
        "eks",
        overrides={
            "launchTemplate": {"vpcSecurityGroupIds": [MARK], "keyName": MARK, "userData": SCRIPT}
        },
    ),
    "disks": in_pool(
        "eks",
        overrides={
            "launchTemplate": {
                "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": {"kmsKeyId": MARK}}]
            }
        },
    ),
    "nics": in_pool(
        "eks",
        overrides={
            "launchTemplate": {
                "networkInterfaces": [{"securityGroups": [MARK], "description": MARK}]
            }
        },
    ),
    "nvidiaDriver": in_pool(
        "none", overrides={"nvidiaDriver": {"env": [{"name": "A", "value": MARK}]}}
    ),
    "cluster aks": in_key(
        "aks", "cluster", {"network": AKS_SUBNET, "overrides": {"diskEncryptionSetID": MARK}}
    ),
    "cluster gke": in_key("gke", "cluster", {"overrides": {"description": MARK}}),
    "cluster eks": in_key("eks", "cluster", {"overrides": {"tags": {"a": MARK}}}),
    "kubeconfig": in_key("none", "cluster", {"kubeconfig": MARK}),
    "operator.values": in_key("none", "operator", {"values": ENV}),
    "operator.values argocd": in_key("none", "operator", ARGO),
    "charts.location": in_key(
        "none", "charts", {"gpu-operator": f"https://u:{MARK}@example.com/charts"}
    ),
    "charts.location oci": in_key("none", "charts", {"gpu-operator": f"oci://example.com/{MARK}"}),
    "charts.values": in_key(
        "eks", "charts", {"cluster-autoscaler": {"values": {"awsSecretAccessKey": MARK}}}, SCALED
    ),
    "command": in_key(
        "none", "agents", {"watch": {"image": "example.com/a:1", "command": ["run", MARK]}}
    ),
}


def text_of(config):
    rendered = Rendered(config)
    inputs = json.dumps([rendered.all, rendered.outputs])
    templates = [each["inputs"]["userData"] for each in rendered.of("LaunchTemplate")]
    return inputs + "".join(str(base64.b64decode(data)) for data in templates if data != "[secret]")


@pytest.mark.parametrize("name", STACKS)
def test_a_marked_secret_is_in_no_plain_input_or_output(name, capsys):
    config = STACKS[name]
    assert MARK not in text_of(config)
    assert MARK not in "".join(capsys.readouterr())
    if name != "kubeconfig":  # always secret
        assert MARK in text_of(replace(config, secret_keys=frozenset()))
