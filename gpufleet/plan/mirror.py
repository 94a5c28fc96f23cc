"""`registry.all`: sends the images that others name, such as a chart's, to the mirror too."""

from gpufleet.catalog.chart_images import CHART_IMAGES
from gpufleet.merging import Json, dig, merge, nest
from gpufleet.plan.model import mirrored
from gpufleet.spec.fields import is_opaque
from gpufleet.spec.fleet import FleetSpec


def redirected(fleet: FleetSpec, reference: str) -> str:
    """Returns an image or a repository as the cluster pulls it. One on its host stays."""
    mirror = fleet.registry.host
    if not (mirror and fleet.registry.all) or is_opaque(reference):
        return reference
    if f"{reference}/".startswith(f"{mirror.partition('/')[0]}/"):
        return reference
    host, slash, path = reference.partition("/")
    # Docker Hub's names may leave out the host, and its official images the folder too.
    if not slash:
        path = f"library/{reference}"
    elif not ({".", ":"} & set(host) or host == "localhost"):
        path = reference
    return f"{mirror}/{path}"


def in_mirror(fleet: FleetSpec, repository: str, name: str) -> str:
    """Returns the redirected repository of an image whose name is a value of its own."""
    if not name or is_opaque(repository):
        return redirected(fleet, repository)
    return redirected(fleet, f"{repository}/{name}").removesuffix(f"/{name}")


def with_mirror(fleet: FleetSpec, chart: str, values: Json) -> Json:
    """Returns the chart's values with each repository, its default or the user's, redirected."""
    if not (fleet.registry.host and fleet.registry.all):
        return values
    for image in CHART_IMAGES[chart]:
        at, secrets_at = (*image.section.split("."), "repository"), image.secrets.split(".")
        repository = mirrored(fleet, image.repository)
        if (given := dig(values, *at)) and given != image.repository:
            repository = in_mirror(fleet, str(given), image.name)
        values = merge(values, nest(at, repository))
        present = dig(values, *secrets_at, default=[])
        if image.secrets and fleet.registry.pull_secrets and isinstance(present, list):
            names = fleet.registry.pull_secrets
            wanted = [{"name": name} if image.secrets_are_maps else name for name in names]
            missing = [secret for secret in wanted if secret not in present]
            values = merge(values, nest(tuple(secrets_at), present + missing))
    return values
