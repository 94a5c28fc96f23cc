import json

import pytest

from gpufleet.api import build_plan
from gpufleet.cost.estimate import difference, estimate
from tests.support import EXISTING, FAST, H100, PLAIN, RESERVED, ROCE, stack

P5 = {"machine": "p5.48xlarge"}
UNPRICED = {"machine": "p5e.48xlarge"}


def cost_of(cloud, pools=None, **keys):
    return estimate(build_plan(stack(cloud, pools, **keys)))


def work(cloud, pool, **keys):
    return cost_of(cloud, {"work": PLAIN[cloud] | pool}, **keys)


def test_a_pool_runs_from_its_fewest_nodes_to_its_most():
    cost = work("eks", P5 | {"nodes": {"min": 1, "max": 4}})
    assert cost.pool_text("work") == (
        "$40,179 to $160,717 a month, at $55.04 a node-hour "
        "(on-demand list price of 2026-07-20 in us-east-1)"
    )
    assert cost.pool_json("work")["perMonth"] == {"min": 40179.2, "max": 160716.8}


def test_the_total_adds_the_system_pool_and_the_control_plane():
    cost = work("eks", P5)
    assert cost.total.most == pytest.approx((55.04 + 2 * 0.192 + 0.10) * 730)
    assert cost.lines == [
        "$40,533 a month (list prices of 2026-07-20 in us-east-1)",
        "It includes $280 for the system pool and $73 for the control plane.",
        "It leaves out disks, NAT, load balancers, traffic and tax.",
    ]


def test_an_existing_cluster_adds_nothing():
    assert work("eks", P5, cluster=EXISTING["eks"]).json["parts"].keys() == {"pool work"}


def test_extended_support_costs_more():
    assert "$438 for the control plane" in work("eks", P5, cluster={"version": "1.33"}).lines[1]


def test_another_tier_of_aks_is_not_priced_as_the_standard_one():
    cost = cost_of("aks", cluster={"overrides": {"sku": {"tier": "Premium"}}})
    assert cost.unknown == ["the control plane"]


@pytest.mark.parametrize(
    ("location", "price"), [("eastus", 98.32), ("westeurope", 127.816), ("West Europe", 127.816)]
)
def test_each_region_has_its_own_price(location, price):
    cost = work("aks", {"machine": H100}, **{"azure-native:location": location})
    assert cost.pool_json("work")["perNodeHour"]["max"] == price
    assert not cost.remarks


def test_another_regions_price_is_named():
    cost = work("eks", P5, **{"aws:region": "eu-west-1"})
    assert "in us-east-1" in cost.pool_text("work")
    assert "the price in us-east-1, as we have none for eu-west-1" in cost.lines[2]


def test_a_machine_that_the_reference_region_lacks_takes_a_named_regions_price():
    cost = work("gke", FAST["gke"])
    region = cost.pool_json("work")["region"]
    assert cost.remarks == [
        f"For pool work it takes the price in {region}, as we have none for us-central1."
    ]


def test_spot_has_its_own_price_or_says_that_it_has_not():
    assert "$0.397 a node-hour (spot list" in work("gke", {"capacity": "spot"}).pool_text("work")
    cost = work("eks", {"capacity": "spot"})
    assert "(on-demand list" in cost.pool_text("work")
    assert cost.remarks == ["For pool work it takes the on-demand price, as we have none for spot."]


def test_a_missing_price_is_unknown_until_the_user_gives_one():
    cost = work("gke", ROCE)
    assert cost.pool_text("work").startswith("unknown: we have no price for a3-ultragpu-8g")
    assert cost.pool_json("work")["perMonth"] is None
    assert "without pool work, whose cost is unknown" in cost.lines[0]

    cost = work("gke", ROCE | {"pricePerHour": 50})
    assert cost.pool_text("work") == "$73,000 a month, at $50.00 a node-hour (your pricePerHour)"
    assert (cost.unknown, "your pricePerHour" in cost.lines[0]) == ([], True)


def test_a_total_of_unknown_parts_is_not_zero():
    cost = work("eks", UNPRICED, cluster=EXISTING["eks"])
    assert cost.lines == ["unknown: we have no price for pool work."]
    assert cost.json["perMonth"] is None


def test_a_price_of_zero_replaces_the_list_price():
    assert work("eks", P5 | {"pricePerHour": 0}).pool_text("work").startswith("$0 a month")


def test_a_reservation_bills_while_its_pool_is_empty():
    text = work("eks", P5 | RESERVED["eks"] | {"nodes": {"min": 0, "max": 2}}).pool_text("work")
    assert text.startswith("$80,358 a month")
    assert text.endswith("a reservation bills whether or not its nodes run")


def test_a_list_of_machines_runs_from_the_cheapest_to_the_dearest():
    cost = work("eks", {"machine": ["g6.2xlarge", "g6.xlarge"], "nodes": 2})
    assert cost.pool_json("work")["perMonth"] == {"min": 1175.01, "max": 1427.3}


def test_nodes_of_another_owner_stay_out_of_the_total():
    theirs = {"create": False, "selector": {"team": "a"}, "gpu": "L4", "pricePerHour": 2}
    cost = cost_of("eks", {"work": P5, "theirs": theirs}, cluster=EXISTING["eks"])
    assert cost.pool_text("theirs") == "$1,460 a month for each node (your pricePerHour)"
    assert cost.lines[0].startswith("$40,179 a month")
    assert cost.lines[-1].startswith("It leaves out pool theirs, disks")


def test_own_nodes_have_no_cost():
    cost = cost_of("none")
    assert (cost.lines, cost.json, cost.pool_text("work")) == ([], None, "")


def test_sixty_more_nodes():
    change = difference(work("eks", P5 | {"nodes": 4}), work("eks", P5 | {"nodes": 64}))
    assert change.lines == [
        "+$2,410,752 a month (list prices of 2026-07-20 in us-east-1)",
        "pool work: +$2,410,752",
    ]
    assert json.loads(json.dumps(change.json))["perMonth"] == {"min": 2410752, "max": 2410752}


def test_added_and_removed_pools_count():
    scaled = {"machine": "g6.xlarge", "capacity": "spot", "nodes": {"min": 0, "max": 2}}
    assert difference(cost_of("eks", {"a": P5}), cost_of("eks", {"b": scaled})).lines == [
        "-$40,179 a month at the smallest size, -$39,004 a month at the largest "
        "(list prices of 2026-07-20 in us-east-1)",
        "pool b: no change at the smallest size, +$1,175 at the largest",
        "pool a: -$40,179",
        "For pool b it takes the on-demand price, as we have none for spot.",
    ]


def test_a_change_without_a_price_is_unknown_and_no_change_is_silent():
    small, large = (work("eks", UNPRICED | {"nodes": nodes}) for nodes in (1, 9))
    assert difference(small, large).lines[0].startswith("unknown")
    assert difference(small, large).json["perMonth"] is None
    assert difference(small, work("eks", UNPRICED | {"labels": {"a": "b"}})).lines == []
