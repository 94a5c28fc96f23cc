"""Cases for the clouds' limits on pools, nodes and tags."""

from tests.rules.advice import keys, pool
from tests.rules.stacks import AUTOSCALED, TWO_ZONES, WARNS
from tests.support import EXISTING, PLAIN, stack, stack_with_pool


def pools(cloud, count, **more):
    return {f"p{n}": PLAIN[cloud] | more for n in range(count)}


def tags(count):
    return {f"t{n}": "x" for n in range(count)}


def without(key, *names):
    return keys(**{key: dict.fromkeys(names)})


def split(cloud, nodes):
    return keys(pools={name: PLAIN[cloud] | {"nodes": nodes} for name in ("work", "more")})


# fmt: off
CASES = {
    "cluster_has_room": [
        (stack("eks", pools("eks", 30)), "31 pools with the CPU pool, and EKS by default takes 30", WARNS, without("pools", "p0")),
        (stack("aks", pools("aks", 101), cluster=EXISTING["aks"]), "101 pools, and AKS by default takes 100", WARNS, without("pools", "p0")),
        (stack("aks", pools("aks", 5, nodes=1000)), "5,002 nodes .* takes 5,000", WARNS, without("pools", "p0")),
        (stack("gke", pools("gke", 5, nodes=1000)), "5,002 nodes .* takes 5,000", WARNS, without("pools", "p0")),
    ],
    "pool_has_room": [
        (stack_with_pool("eks", nodes={"min": 0, "max": 451}), "reaches 451, .* 450 in a pool", WARNS, split("eks", 450)),
        (stack_with_pool("gke", nodes=1001), "1,000 in each zone", WARNS, split("gke", 1000)),
        (stack_with_pool("gke", nodes=2002, **TWO_ZONES), "1,000 in each zone", WARNS, pool(nodes=2000)),
    ],
    "tags_are_few_enough": [
        (stack("gke", tags=tags(66)), "come to 66, and GKE takes 64 .* Remove 2 of", WARNS, without("tags", "t0", "t1")),
        (stack("aks", tags=tags(51)), "Remove 1 of", WARNS, without("tags", "t0")),
        (stack("eks", {"a": PLAIN["eks"] | AUTOSCALED}, tags=tags(50)), "51 with those that gpufleet adds", WARNS, without("tags", "t0")),
    ],
}
