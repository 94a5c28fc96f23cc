import json

import pytest

from gpufleet.cost.prices import FILE
from tools.prices import SOURCES, cloud_entry, dump

AZURE = """// generated at 2030-01-02T03:04:05Z
	initialOnDemandPrices["eastus"] = map[string]float64{
		"Standard_D4s_v5":      0.250000,
		"Standard_NC4as_T4_v3": 0.000000,
		"Standard_A1":          9.000000,
	}
	initialOnDemandPrices["westus2"] = map[string]float64{
		"Standard_D4s_v5": 0.500000,
	}
"""
AWS = """// generated at 2030-01-02T03:04:05Z for us-east-1
	"us-east-1": {
		"m6i.metal": 6.000000, "m6i.xlarge": 0.250000,
		"p6-b200.48xlarge": 100.000000,
	},
"""
GOOGLE = """
about: {timestamp: 1893553445}
compute:
  instance:
    e2-standard-4: {cost: {us-central1: {hour: 0.123456, hour_spot: 0.05}, us-west1: {hour: 1}}}
"""


@pytest.mark.parametrize(
    ("cloud", "text", "on_demand", "spot"),
    [
        ("aks", AZURE, {"standard_d4s_v5": {"eastus": 0.25, "westus2": 0.5}}, {}),
        (
            "eks",
            AWS,
            {"m6i.xlarge": {"us-east-1": 0.25}, "p6-b200.48xlarge": {"us-east-1": 100}},
            {},
        ),
        (
            "gke",
            GOOGLE,
            {"e2-standard-4": {"us-central1": 0.1235, "us-west1": 1}},
            {"e2-standard-4": {"us-central1": 0.05}},
        ),
    ],
)
def test_the_tool_keeps_the_catalogs_machines_and_no_price_of_zero(cloud, text, on_demand, spot):
    entry = cloud_entry(cloud, text)
    assert (entry["date"], entry["onDemand"], entry["spot"]) == ("2030-01-02", on_demand, spot)


def test_the_tool_stops_where_a_source_has_changed_its_format():
    with pytest.raises(SystemExit, match="Has its format changed"):
        cloud_entry("eks", AWS.replace('": ', '" = '))


def test_the_file_is_as_the_tool_writes_it_and_credits_its_sources():
    document = json.loads(FILE.read_text())
    assert dump(document) == FILE.read_text()
    assert all(source.repository in document[name]["source"] for name, source in SOURCES.items())
