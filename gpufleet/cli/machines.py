"""`gpufleet machines`."""

import argparse
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpufleet.catalog.gpus import GPUS, find_gpu, normalize_gpu_name
from gpufleet.catalog.machines import Machine
from gpufleet.clouds import every_cloud
from gpufleet.cost.estimate import hourly
from gpufleet.cost.prices import ListPrice, list_price, price_date, priced_regions, region_key
from gpufleet.merging import Json
from gpufleet.plan.cloud import Cloud
from gpufleet.problems import Problem, RefusedError, printable, suggestion

CLOUDS = {cloud.name: cloud for cloud in every_cloud() if cloud.machines}
HEADINGS = ("CLOUD", "MACHINE", "GPUS", "GPU MEMORY", "VCPUS", "MEMORY", "FABRIC", "AN HOUR", "IN")


class Row(NamedTuple):
    cloud: Cloud
    machine: Machine
    price: ListPrice | None

    @property
    def gpu_memory_gb(self) -> int:
        """Of each GPU, or of the slice."""
        return round((self.machine.gpu.memory_gb or 0) * self.machine.fraction)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cloud", nargs="?", choices=CLOUDS, help="default: all three")
    parser.add_argument("--gpu", metavar="MODEL", help="such as H100, or A100 for both its sizes")
    parser.add_argument("--fabric", action="store_true", help="only those with a fast network")
    parser.add_argument("--region", help="whose prices to show; it needs a cloud")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def _models_called(text: str) -> set[str]:
    wanted = normalize_gpu_name(find_gpu(text).model)
    models = {m for m in GPUS if wanted in map(normalize_gpu_name, (m, m.partition("-")[0]))}
    if not models:
        fix = suggestion(text, GPUS) or f"Use one of {', '.join(GPUS)}."
        raise RefusedError(Problem("--gpu", f"{text} is not a model of the catalog.", fix))
    return models


def _cells(row: Row) -> tuple[str, ...]:
    machine, price = row.machine, row.price
    return (
        row.cloud.name,
        machine.name,
        machine.gpus,
        f"{row.gpu_memory_gb} GB",
        str(machine.vcpus),
        f"{machine.memory_gb:,} GB" if machine.memory_gb else "unknown",
        machine.fabric or "",
        hourly(price.per_hour) if price else "unknown",
        price.region if price else "",
    )


def _notes(rows: Sequence[Row], region: str) -> Iterator[str]:
    clouds = [cloud for cloud in CLOUDS.values() if any(row.cloud is cloud for row in rows)]
    dates = ", ".join(f"{price_date(cloud)} ({cloud.title})" for cloud in clouds)
    yield f"GPU memory is for each GPU. On-demand list prices in US dollars, of {dates}."
    if region and any(row.price and row.price.region != region for row in rows):
        hint = suggestion(region, priced_regions(clouds[0]) - {region}, cutoff=0.9)
        yield printable(f"Where we have no price for {region}, another region's is shown.{hint}")


def _as_text(rows: Sequence[Row], region: str) -> str:
    if not rows:
        return "No machine of the catalog fits."
    table = [HEADINGS, *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
    return "\n".join([*lines, "", *_notes(rows, region)])


def _as_json(row: Row) -> Json:
    machine, price = row.machine, row.price
    return {
        "cloud": row.cloud.name,
        "machine": machine.name,
        "gpu": {
            "model": machine.gpu.model,
            "count": machine.count,
            "fraction": machine.fraction,
            "memoryGb": row.gpu_memory_gb,
        },
        "vcpus": machine.vcpus,
        "memoryGb": machine.memory_gb or None,
        "quotaFamily": machine.quota_family,
        "fabric": machine.fabric,
        "listPrice": price
        and {"perHour": price.per_hour, "region": price.region, "date": price.date},
    }


def run(args: argparse.Namespace) -> int:
    if args.region and not args.cloud:
        fix = f"Name one of {', '.join(CLOUDS)} first."
        raise RefusedError(Problem("--region", "belongs to one cloud.", fix))
    region = region_key(args.region or "")
    models = _models_called(args.gpu) if args.gpu else GPUS
    rows = [
        Row(cloud, machine, list_price(cloud, machine.name, region))
        for cloud in ([CLOUDS[args.cloud]] if args.cloud else CLOUDS.values())
        for machine in cloud.machines.values()
        if machine.gpu.model in models and (machine.fabric or not args.fabric)
    ]
    rows.sort(key=lambda row: row.price.per_hour if row.price else float("inf"))
    as_json = args.format == "json"
    print(json.dumps(list(map(_as_json, rows)), indent=2) if as_json else _as_text(rows, region))
    return 0
