"""Checks a made-up answer against a description that we did not write."""

import enum
import inspect
import json
import re
import typing
from functools import cache
from importlib import import_module, resources

import botocore.session
from azure.mgmt.compute import models as compute_models
from azure.mgmt.compute.operations import _operations as compute_requests
from azure.mgmt.containerservice import models as aks_models
from azure.mgmt.containerservice.operations import _operations as aks_requests
from pulumi import _types

_source_of, _fields_of = cache(inspect.getsource), cache(_types.output_type_types)


def check_invoke(token, args, answer):
    """Against the provider's SDK: the token, the arguments' names, and the result's fields."""
    package, module, function = token.split(":")
    folder = module.partition("/")[0]
    sdk = import_module(f"pulumi_{package.replace('-', '_')}.{folder}".removesuffix(".index"))
    source = _source_of(getattr(sdk, re.sub("(?=[A-Z])", "_", function).lower()))
    assert f"'{token}'" in source
    assert set(args) <= set(re.findall(r"__args__\['(\w+)'\]", source))
    _check_sdk(answer, getattr(sdk, f"G{function[1:]}Result"))


def _check_sdk(value, kind):
    kind = _types.unwrap_optional_type(kind)
    if isinstance(value, list):
        for item in value:
            _check_sdk(item, *typing.get_args(kind))
    elif isinstance(value, dict) and typing.get_args(kind):
        for item in value.values():
            _check_sdk(item, typing.get_args(kind)[1])
    elif isinstance(value, dict):
        for name, item in value.items():
            _check_sdk(item, _fields_of(kind)[name])
    else:
        assert isinstance(value, kind), (value, kind)


def check_aws_word(word, service, shape):
    assert word in _aws_service(service).shape_for(shape).enum
    return word


def check_ec2_filters(names):
    listed = _aws_service("ec2").shape_for("DescribeInstancesRequest").members["Filters"]
    assert all(f"<code>{name}</code>" in listed.documentation for name in names)


@cache
def _aws_service(name):
    return botocore.session.get_session().get_service_model(name)


@cache
def _compute_api():
    path = resources.files("googleapiclient") / "discovery_cache/documents/compute.v1.json"
    return json.loads(path.read_text())


def check_google(path, query, answer):
    """Against Compute Engine's discovery document: the request, and the answer that it has."""
    (method,) = [
        method
        for name in ("projects", "regions", "reservations", "acceleratorTypes")
        for method in _compute_api()["resources"][name]["methods"].values()
        if method["httpMethod"] == "GET"
        and re.fullmatch("/" + re.sub(r"\{.+?\}", "[^/]+", method["path"]), path)
    ]
    assert set(query) <= set(method["parameters"])
    _check_schema(answer, method["response"])


def _check_schema(value, schema):
    schema = _compute_api()["schemas"][schema["$ref"]] if "$ref" in schema else schema
    kinds = {"object": dict, "array": list, "string": str, "number": (int, float), "boolean": bool}
    assert isinstance(value, kinds[schema["type"]]), (value, schema["type"])
    assert value in schema.get("enum", [value])
    for item in value if isinstance(value, list) else ():
        _check_schema(item, schema["items"])
    for name, item in value.items() if isinstance(value, dict) else ():
        _check_schema(item, schema.get("additionalProperties") or schema["properties"][name])


_AZURE = {
    "usages": (compute_requests.build_usage_list_request, compute_models.Usage),
    "skus": (compute_requests.build_resource_skus_list_request, compute_models.ResourceSku),
    "capacityReservations": (
        compute_requests.build_capacity_reservations_list_by_capacity_reservation_group_request,
        compute_models.CapacityReservation,
    ),
    "kubernetesVersions": (
        aks_requests.build_managed_clusters_list_kubernetes_versions_request,
        aks_models.KubernetesVersionListResult,
    ),
}


def check_azure(path, answer):
    """Against Azure's own SDKs: the path that they would ask for, and their models."""
    build, model = _AZURE[path.rpartition("/")[2]]
    needed = [p for p in inspect.signature(build).parameters.values() if p.kind < p.VAR_POSITIONAL]
    theirs = build(*["ANY"] * len(needed)).url.partition("?")[0]
    assert re.fullmatch(theirs.replace("ANY", "[^/]+"), path)
    for entry in answer.get("value", [answer]):
        _check_model(entry, model)


def _check_model(value, model):
    if isinstance(value, list):
        for item in value:
            _check_model(item, model)
    elif issubclass(model, enum.Enum):
        assert value in [member.value for member in model]
    else:
        model()  # which makes it collect its fields
        names = {field._rest_name: name for name, field in model._attr_to_rest_field.items()}
        for wire, item in value.items():
            annotation = str(model.__annotations__.get(names[wire]))
            if inner := re.search(r"_models\.(\w+)", annotation):
                kind = getattr(import_module(model.__module__.rpartition(".")[0]), inner[1])
                _check_model(list(item.values()) if "dict[" in annotation else item, kind)
