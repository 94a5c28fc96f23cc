"""Refreshes gpufleet/cost/prices.json from three projects that gather the clouds' list prices.

    python -m tools.prices [--aks FILE] [--gke FILE] [--eks FILE]

A source for which no file is given is downloaded.
"""

import argparse
import json
import re
import urllib.request
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import yaml

from gpufleet.clouds import find_cloud
from gpufleet.cost.prices import FILE
from gpufleet.merging import Json
from gpufleet.spec.fleet import CloudName

# By machine, then by region.
Table = dict[str, dict[str, float]]


class Prices(NamedTuple):
    date: str
    on_demand: Table
    spot: Table


def from_go(text: str) -> Prices:
    """Reads Karpenter's maps, where a line that names a region precedes that region's prices."""
    table: Table = {}
    region = ""
    opening = r'"([-a-z0-9]+)"(?:\] = map\[string\]float64|: )\{'
    for match in re.finditer(rf'{opening}|"([-\w.]+)":\s+([\d.]+),', text):
        if match[1]:
            region = match[1]
        else:
            table.setdefault(match[2].lower(), {})[region] = float(match[3])
    (date,) = re.findall(r"generated at (\d{4}-\d\d-\d\d)", text)
    return Prices(date, table, {})


def from_calculator(text: str) -> Prices:
    document = yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def table(key: str) -> Table:
        return {
            name: {region: cost.get(key, 0) for region, cost in machine.get("cost", {}).items()}
            for name, machine in document["compute"]["instance"].items()
        }

    date = datetime.fromtimestamp(int(document["about"]["timestamp"]), UTC).date().isoformat()
    return Prices(date, table("hour"), table("hour_spot"))


class Source(NamedTuple):
    repository: str
    path: str
    read: Callable[[str], Prices]


SOURCES: dict[CloudName, Source] = {
    "aks": Source(
        "Azure/karpenter-provider-azure", "pkg/providers/pricing/zz_generated.pricing.go", from_go
    ),
    "gke": Source("Cyclenerd/google-cloud-pricing-cost-calculator", "pricing.yml", from_calculator),
    "eks": Source(
        "aws/karpenter-provider-aws", "pkg/providers/pricing/zz_generated.pricing_aws.go", from_go
    ),
}


def cloud_entry(name: CloudName, text: str) -> Json:
    """Returns what the file holds for one cloud: the catalog's machines, and no price of 0."""
    cloud, source = find_cloud(name), SOURCES[name]
    prices, system_machine = source.read(text), cloud.system_machine.lower()

    def ours(table: Table) -> Table:
        rows = {
            machine: {region: round(price, 4) for region, price in sorted(found.items()) if price}
            for machine in sorted({*cloud.machines, system_machine})
            if (found := table.get(machine))
        }
        return {machine: row for machine, row in rows.items() if row}

    on_demand = ours(prices.on_demand)
    if cloud.billing.reference_region not in on_demand.get(system_machine, {}):
        raise SystemExit(
            f"{source.path} has no price for {system_machine}. Has its format changed?"
        )
    return {
        "date": prices.date,
        "source": f"https://github.com/{source.repository} (Apache-2.0)",
        "onDemand": on_demand,
        "spot": ours(prices.spot),
    }


def dump(document: Json) -> str:
    """Returns JSON with one line for each machine."""
    indented = json.dumps(document, indent=1)
    return re.sub(r"\n {4}|\n {3}(?=})", "", indented).replace(',"', ', "') + "\n"


def _download(source: Source) -> str:
    url = f"https://raw.githubusercontent.com/{source.repository}/HEAD/{source.path}"
    with urllib.request.urlopen(url, timeout=60) as response:
        return str(response.read().decode())


def main() -> None:
    parser = argparse.ArgumentParser(description="Refreshes the list prices.")
    for name, source in SOURCES.items():
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"a copy of {source.path}")
    files = vars(parser.parse_args())
    document: Json = {
        name: cloud_entry(name, files[name].read_text() if files[name] else _download(source))
        for name, source in SOURCES.items()
    }
    FILE.write_text(dump(document))


if __name__ == "__main__":
    main()
