"""Turns the cloud resources that a stack declares into Terraform's JSON."""

import re
from typing import NamedTuple

from gpufleet.spec.parse import parse
from gpufleet.testing.cloud import EKS_CLUSTER, GKE_CLUSTER, StandInCloud
from gpufleet.testing.render import render

ADDRESS = re.compile(r"\b(?:aws|google)_\w+\.[A-Za-z0-9-]+")
# How a type's name starts in Terraform, where that is not the package and the module.
_PREFIXES = {
    "aws:ec2": "aws",
    "gcp:projects": "google_project",
    "gcp:serviceaccount": "google_service",
}
# Pulumi invents a name for these.
_AUTO_NAMED = re.compile(r"aws_(iam_role|iam_role_policy|launch_template|\w+_group)\.")


class Resource(NamedTuple):
    body: dict
    # Pulumi's replaceOnChanges, as Terraform spells the paths.
    replace_on: tuple[str, ...] = ()
    # The inputs that this provider does not have, which are left out of the body.
    unknown: tuple[str, ...] = ()


def _snake_case(name):
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _address(stack, token, name):
    package, module, kind = re.fullmatch(r"(\w+):(\w+)/\w+:(\w+)", token).groups()
    usual = f"{package.replace('gcp', 'google')}_{module}"
    label = re.sub(r"[^A-Za-z0-9]", "-", name.replace("gpufleet", stack, 1))
    return f"{_PREFIXES.get(f'{package}:{module}', usual)}_{_snake_case(kind)}.{label}"


def _is_bridged(token):
    return token.startswith(("aws:", "gcp:"))


class _ReferringCloud(StandInCloud):
    """Gives references as outputs, so that Terraform wires the resources as the program did."""

    stack = ""

    def create(self, kind, name, inputs):
        id_, outputs = super().create(kind, name, inputs)
        if not _is_bridged(kind):
            return id_, outputs

        def reference(attribute):
            return f"${{{_address(self.stack, kind, name)}.{attribute}}}"

        for key in outputs.keys() & {"arn", "email", "latestVersion"}:
            outputs[key] = reference(_snake_case(key))
        if kind == EKS_CLUSTER:
            group = reference("vpc_config[0].cluster_security_group_id")
            outputs["vpcConfig"] |= {"clusterSecurityGroupId": group}
        elif kind != GKE_CLUSTER:
            outputs["name"] = reference("name")
        return reference("id"), outputs


def _member(block, name):
    """Returns Terraform's name for one of Pulumi's, which puts each list in the plural."""
    members = {*block.get("attributes", ()), *block.get("block_types", ())}
    name = _snake_case(name)
    spellings = (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name))
    return next((spelling for spelling in spellings if spelling in members), None)


def _inner(block, member):
    return block.get("block_types", {}).get(member, {}).get("block", {})


def terraform_path(path, block):
    """Returns a dotted path of Pulumi's as Terraform's, or None if the provider lacks it."""
    first, _, rest = path.partition(".")
    if not (member := _member(block, first)) or not rest:
        return member
    inner = terraform_path(rest, _inner(block, member))
    return inner and f"{member}.{inner}"


def _body(inputs, block, unknown, prefix=""):
    body = {}
    for key, value in inputs.items():
        if not (member := _member(block, key)):
            unknown.append(prefix + key)
        elif inner := _inner(block, member):
            items = value if isinstance(value, list) else [value]
            body[member] = [_body(item, inner, unknown, f"{prefix}{key}.") for item in items]
        else:
            body[member] = value
    return body


def _ignored(path, block):
    path, bracket, key = path.partition("[")
    found = terraform_path(path, block)
    return found and found.replace(".", "[0].") + bracket + key


def translate(config, schemas):
    """Returns the stack's cloud resources by address. Each address holds the stack's name."""
    cloud = _ReferringCloud.for_stack(config, parse(config).spec)
    cloud.stack = config.stack
    declared = {
        _address(config.stack, resource["type"], resource["name"]): resource
        for resource in render(config, cloud=cloud).resources
        if _is_bridged(resource["type"])
    }
    (cluster,) = [a for a, found in declared.items() if found["type"] in (EKS_CLUSTER, GKE_CLUSTER)]
    resources = {}
    for address, resource in declared.items():
        kind, label = address.split(".")
        block, options, unknown = schemas[kind]["block"], resource["options"], []
        body = _body(resource["inputs"], block, unknown)
        if _AUTO_NAMED.match(address) and "node_group_name" not in body:
            body.setdefault("name", label)
        for key in body.keys() & {"cluster", "cluster_name"}:
            # As in the program, the name is unknown until the cluster has an ID.
            body[key] = f'${{{cluster}.id != "" ? "{body[key]}" : ""}}'
        if ignored := [found for p in options["ignoreChanges"] if (found := _ignored(p, block))]:
            body["lifecycle"] = {"ignore_changes": ignored}
        replace_on = filter(None, (terraform_path(p, block) for p in options["replaceOnChanges"]))
        resources[address] = Resource(body, tuple(replace_on), tuple(unknown))
    return resources
