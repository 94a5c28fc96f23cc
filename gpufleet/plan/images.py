"""The images that a plan's objects make the cluster pull."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gpufleet.catalog import versions
from gpufleet.catalog.chart_images import CHART_IMAGES, UNMET_BY_DEFAULT, ChartImage
from gpufleet.merging import Json, dig
from gpufleet.plan.inputs import Late, Secret
from gpufleet.plan.model import Plan
from gpufleet.plan.software import declared_objects
from gpufleet.problems import Problem, RefusedError

DEFAULT_OS = "ubuntu24.04"


@dataclass
class Nodes:
    """What some tags hold and no stack file says. It notes each default that had to be taken."""

    os: str | None = None
    kernel: str | None = None
    kubernetes: str | None = None
    assumed: dict[str, str] = field(default_factory=dict)

    def get(self, name: str, default: str) -> str:
        return getattr(self, name) or self.assumed.setdefault(name, default)


def images_of(plan: Plan, nodes: Nodes) -> Iterator[str]:
    """Yields each reference, with repeats. The order does not depend on the registry."""
    for items in declared_objects(plan).values():
        for item in items:
            body = _plain(item.manifest, nodes)
            if item.kind == "Release":
                yield from _of_chart(body["name"], body["values"], plan, nodes)
            elif item.kind == "Application":
                source = body["spec"]["source"]
                yield from _of_chart(source["chart"], source["helm"]["valuesObject"], plan, nodes)
            else:
                yield from _of_object(body, nodes)


def in_pods(tree: Any) -> Iterator[str]:
    """Yields the images of the containers anywhere in some manifests."""
    if isinstance(tree, Mapping):
        for kind in ("initContainers", "containers"):
            for container in tree[kind] if isinstance(tree.get(kind), list) else ():
                if dig(container, "image") and container.get("imagePullPolicy") != "Never":
                    yield str(container["image"])
        tree = list(tree.values())
    for part in tree if isinstance(tree, list) else ():
        yield from in_pods(part)


def _plain(value: Any, nodes: Nodes) -> Any:
    if isinstance(value, Secret):
        return _plain(value.value, nodes)
    if isinstance(value, Late) and value.name == "clusterVersion" and value.convert:
        return value.convert(value.basis or nodes.get("kubernetes", versions.KUBERNETES))
    if isinstance(value, Mapping):
        return {key: _plain(item, nodes) for key, item in value.items()}
    return [_plain(item, nodes) for item in value] if isinstance(value, list) else value


def _reference(fields: Json, suffix: str = "") -> str:
    """Joins repository, image and version as NVIDIA's operators do."""
    name = "/".join(str(fields[key]) for key in ("repository", "image") if fields.get(key))
    version = str(fields.get("version") or "")
    if version:
        name += f"{'@' if version.startswith('sha256:') else ':'}{version}"
    return name if "sha256:" in name else name + suffix


def _is_pulled(image: ChartImage, values: Json) -> bool:
    def is_met(path: str, wanted: object) -> bool:
        given = dig(values, *path.split("."))
        return (path, wanted) not in UNMET_BY_DEFAULT if given is None else bool(given == wanted)

    return image.needs is not None and all(is_met(*need) for need in image.needs)


def _of_chart(name: str, values: Json, plan: Plan, nodes: Nodes) -> Iterator[str]:
    for image in CHART_IMAGES[name]:
        if _is_pulled(image, values):
            given = dig(values, *image.section.split("."))
            yield _reference(
                {
                    "repository": dig(given, "repository") or image.repository,
                    "image": image.name and (dig(given, "image") or image.name),
                    "version": dig(given, image.tag_key) or image.tag or plan.operator.version,
                }
            )
    for extra in values.get("extraObjects", ()):
        yield from _of_object(extra, nodes)


def _of_object(body: Json, nodes: Nodes) -> Iterator[str]:
    spec = body["spec"] if isinstance(body.get("spec"), dict) else {}
    if body.get("kind") == "NVIDIADriver":
        yield from _of_driver(spec, nodes)
    elif body.get("kind") == "NicClusterPolicy":
        # The machines with InfiniBand are all amd64.
        suffixes = {"ofedDriver": f"-{nodes.get('os', DEFAULT_OS)}-amd64"}
        for part, fields in spec.items():
            if dig(fields, "image"):
                yield _reference(fields, suffixes.get(part, ""))
    else:
        yield from in_pods(body)


def _of_driver(spec: Json, nodes: Nodes) -> Iterator[str]:
    system = f"-{nodes.get('os', DEFAULT_OS)}"
    if not spec.get("usePrecompiled"):
        yield _reference(spec, system)
    elif nodes.kernel:
        yield _reference(spec, f"-{nodes.kernel}{system}")
    else:
        cause = "is required, as a precompiled driver has an image for each kernel."
        raise RefusedError(Problem("--kernel", cause, "Give what uname -r prints on the nodes."))
    for sidecar in ("gds", "gdrcopy"):
        if dig(spec, sidecar, "enabled"):
            yield _reference(spec[sidecar], system)
    if dig(spec, "manager", "image"):
        yield _reference(spec["manager"])
