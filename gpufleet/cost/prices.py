"""List prices, in US dollars an hour. `python -m tools.prices` refreshes their file."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gpufleet.merging import Json
from gpufleet.plan.cloud import Cloud

FILE = Path(__file__).with_name("prices.json")


class ListPrice(NamedTuple):
    per_hour: float
    # What it is the price of, which may differ from what was asked for.
    region: str
    is_spot: bool
    date: str


@cache
def _tables() -> Json:
    tables: Json = json.loads(FILE.read_bytes())
    return tables


def region_key(region: str) -> str:
    """Azure takes "West Europe" for westeurope."""
    return region.lower().replace(" ", "")


def price_date(cloud: Cloud) -> str:
    return str(_tables()[cloud.name]["date"])


def priced_regions(cloud: Cloud) -> set[str]:
    return {region for prices in _tables()[cloud.name]["onDemand"].values() for region in prices}


def list_price(cloud: Cloud, machine: str, region: str, spot: bool = False) -> ListPrice | None:
    """Returns the region's price, else the reference region's, else the cheapest region's.

    It is the on-demand price where we have none for spot.
    """
    table = _tables()[cloud.name]
    on_demand = table["onDemand"].get(machine.lower())
    if not on_demand:
        return None
    preferred = (region_key(region), cloud.billing.reference_region)
    place = next(
        (each for each in preferred if each in on_demand), min(on_demand, key=on_demand.get)
    )
    spot_price = spot and table["spot"].get(machine.lower(), {}).get(place)
    return ListPrice(spot_price or on_demand[place], place, bool(spot_price), table["date"])
