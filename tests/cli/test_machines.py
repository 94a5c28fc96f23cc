import json

import pytest

from gpufleet.cli import main
from tests.support import MACHINES


@pytest.fixture
def search(capsys):
    def run(*words):
        assert main(["machines", *words, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_it_lists_every_machine_with_the_cheapest_first_and_the_unpriced_last(search):
    prices = [row["listPrice"] and row["listPrice"]["perHour"] for row in search()]
    known = list(filter(None, prices))
    assert len(prices) == sum(map(len, MACHINES.values())) > len(known)
    assert prices[: len(known)] == sorted(known)


@pytest.mark.parametrize(
    ("wanted", "models"),
    [
        ("a100", {"A100-40GB", "A100-80GB"}),
        ("A100-80GB", {"A100-80GB"}),
        ("A10", {"A10"}),
        ("nvidia-tesla-v100", {"V100"}),
    ],
)
def test_by_gpu(search, wanted, models):
    assert {row["gpu"]["model"] for row in search("--gpu", wanted)} == models


def test_by_cloud_fabric_and_region(search):
    (row,) = search("aks", "--gpu", "H100", "--fabric", "--region", "westeurope")
    assert (row["machine"], row["vcpus"], row["fabric"]) == (
        "Standard_ND96isr_H100_v5",
        96,
        "infiniband",
    )
    assert row["listPrice"] == {"perHour": 127.816, "region": "westeurope", "date": "2026-06-18"}


def test_the_table_names_the_region_of_each_price(capsys):
    assert main(["machines", "eks", "--gpu", "H200", "--region", "eu-west-1"]) == 0
    _, priced, unpriced, *_, note = capsys.readouterr().out.splitlines()
    assert " ".join(priced.split()).startswith(
        "eks p5en.48xlarge 8 x H200 141 GB 192 2,048 GB efa $"
    )
    assert (priced.split()[-1], unpriced.split()[-1]) == ("us-east-1", "unknown")
    assert note == "Where we have no price for eu-west-1, another region's is shown."


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--gpu", "H1000"], "Did you mean H100?"), (["--region", "eastus"], "belongs to one cloud")],
)
def test_bad_input_is_refused(words, message, capsys):
    assert main(["machines", *words]) == 2
    assert message in capsys.readouterr().err
