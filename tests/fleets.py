"""Random valid fleets, and a few fixed ones that between them use every feature."""

import random
from functools import cache

from tests.support import (
    AKS_SUBNET,
    EXAMPLES,
    EXISTING,
    FAST,
    MACHINES,
    PLAIN,
    RESERVED,
    ROCE,
    SLICED,
    Rendered,
    rendered_example,
    stack,
)

ZONES = {
    "aks": ["1", "2"],
    "gke": ["us-central1-a", "us-central1-b"],
    "eks": ["us-east-1c", "us-east-1d"],
}
TAINTS = [
    "team=a:NoSchedule",
    "team=b:NoExecute",
    "slow:PreferNoSchedule",
    "example.com/x:NoSchedule",
]


def random_fleet(cloud, seed):
    """Returns its pools and its other keys."""
    dice = random.Random(f"{cloud}{seed}")
    by_operator = cloud in ("aks", "gke") and dice.random() < 0.4
    kuartis = dice.random() < 0.15
    pools = {
        f"p{index}": _random_pool(dice, cloud, index, by_operator, kuartis)
        for index in range(dice.randint(1, 5))
    }
    keys = {"agents": {"probe": {"image": "example.com/probe:1", "pools": ["p0"]}}}
    if cloud != "none" and dice.random() < 0.3:
        keys["cluster"] = EXISTING[cloud]
    return pools, keys


def _random_pool(dice, cloud, index, by_operator, kuartis):
    machines = [m for m in MACHINES[cloud if cloud != "none" else "eks"].values() if not m.grid]
    machine = dice.choice([m for m in machines if m.fabric] if dice.random() < 0.5 else machines)
    pool = {"taints": dice.sample(TAINTS, dice.randint(0, 3))}
    if cloud == "none":
        pool |= {"selector": {"role": f"r{index}"}, "nodeNames": [f"node-{index}"]}
        pool |= {"gpu": machine.gpu.model, "driver": dice.choice(["cloud", "operator"])}
    else:
        capacity = dice.choice(machine.capacities or ("on-demand", "spot", "reservation"))
        pool |= {"machine": machine.name, "zones": [dice.choice(ZONES[cloud])]}
        pool |= {"driver": "operator" if by_operator else "cloud", "capacity": {"type": capacity}}
        if capacity in ("reservation", "capacity-block"):
            pool["capacity"]["id"] = RESERVED[cloud]["capacity"]["id"]
        fixed = capacity != "flex-start" and dice.random() < 0.5
        pool["nodes"] = dice.randint(0, 3) if fixed else {"min": 0, "max": 4}

    can_connect = cloud != "none" and machine.fabric not in (None, "tcpx")
    if kuartis:
        pool["sharing"] = "kuartis"
    elif can_connect and not (cloud == "gke" and by_operator) and dice.random() < 0.8:
        pool["fabric"] = "auto"
    else:
        if machine.gpu.mig and machine.supports_mig and dice.random() < 0.4:
            pool["mig"] = dice.choice(sorted(machine.gpu.mig))
        if dice.random() < 0.5:
            mode = "time-slicing" if "mig" in pool else dice.choice(["time-slicing", "mps"])
            pool["sharing"] = {"mode": mode, "replicas": dice.randint(2, 8)}
    return pool


_EXTRAS = {
    "monitoring": {"labels": {"release": "prometheus"}},
    "agents": {"probe": "example.com/probe:1"},
    "registry": {"host": "mirror.example.com", "pullSecrets": ["mirror"]},
}
_TAGS = {"tags": {"team": "ml"}}
_ALL_EFFECTS = {"taints": TAINTS}
_WIDE = {
    "aks-operator": lambda: stack(
        "aks",
        {
            "ib": FAST["aks"]
            | RESERVED["aks"]
            | {"driver": {"source": "operator", "kernelModules": "proprietary"}, "zones": [1]}
            | {"fabric": {"type": "auto", "nics": "shared"}, "diskGb": 512},
            "mig": {"machine": "Standard_NC24ads_A100_v4", "driver": "operator", "mig": "1g.10gb"},
        },
        cluster={"network": AKS_SUBNET, "apiAllowList": ["203.0.113.0/24"]},
        **_EXTRAS,
        **_TAGS,
    ),
    "gke-operator": lambda: stack(
        "gke",
        {"work": PLAIN["gke"] | _ALL_EFFECTS | {"driver": "operator", "capacity": "spot"}},
        cluster={"apiAllowList": ["203.0.113.0/24"], "admins": ["ada@example.com"]},
        **_TAGS,
    ),
    "gke-existing": lambda: stack(
        "gke", {"a": FAST["gke"], "b": ROCE}, cluster=EXISTING["gke"], **_EXTRAS
    ),
    "eks-blocks": lambda: stack(
        "eks",
        {
            "block": FAST["eks"] | {"capacity": {"type": "capacity-block", "id": "cr-1"}},
            "close": FAST["eks"] | _ALL_EFFECTS,
            "arm": {"machine": "g5g.xlarge"},
        },
        cluster={"systemPool": "m7g.xlarge"},
        **_TAGS,
    ),
    "argocd": lambda: stack("none", {"all": SLICED}, operator={"delivery": "argocd"}, **_EXTRAS),
    "kuartis": lambda: stack(
        "none", {"all": {"sharing": "kuartis"}}, cluster={"context": "c", "openshift": True}
    ),
}
FEATURE_STACKS = (*EXAMPLES, *_WIDE)


@cache
def feature_stack(name):
    return rendered_example(name) if name in EXAMPLES else Rendered(_WIDE[name]())
