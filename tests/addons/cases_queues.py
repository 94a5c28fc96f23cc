"""Cases for the rules of the queues."""

from tests.rules.stacks import WARNS, Case
from tests.support import FAST, PLAIN, SLICED, stack


def queued(quota, pools=None, cloud="eks", name="q", namespaces=("team",), **keys):
    queues = {name: {"namespaces": list(namespaces), "quota": quota}}
    return stack(cloud, pools or {"train": FAST["eks"]}, queues=queues, **keys)


def two_teams(first, second):
    quotas = {"a": first, "b": second}
    queues = {name: {"namespaces": [name], "quota": {"train": n}} for name, n in quotas.items()}
    return stack("eks", {"train": FAST["eks"]}, queues=queues)


def with_taints(count):
    return queued(
        {"p": 1}, {"p": PLAIN["eks"] | {"taints": [f"t{n}:NoSchedule" for n in range(count)]}}
    )


def with_selector(count):
    return queued({"p": 1}, {"p": {"selector": {f"l{n}": "x" for n in range(count)}}}, "none")


def on_named_nodes(*names):
    pool = {"nodeNames": list(names), "gpu": {"model": "H100", "count": 8}}
    return queued({"p": 16}, {"p": pool}, "none")


def many_pools(*sizes):
    pools = {f"p{n}": {"selector": {"rack": f"r{n}"}, "gpu": "T4"} for n in range(sum(sizes))}
    names = iter(pools)
    quotas = [{next(names): 1 for _ in range(size)} for size in sizes]
    queues = {f"q{n}": {"namespaces": ["team"], "quota": quota} for n, quota in enumerate(quotas)}
    return stack("none", pools, queues=queues)


GOOD = queued({"train": 16})
GROUP = {name: FAST["eks"] | {"group": "all"} for name in ("new", "old")}
SLICES = {"dev": PLAIN["eks"] | SLICED}
LAYOUT = {"mig": {"machine": "p5.48xlarge", "mig": {"layout": {"3g.40gb": 1, "2g.20gb": 2}}}}

# fmt: off
CASES = {
    "quota_names_a_pool": [
        Case(queued({"trian": 16}), "queues.q.quota.trian: .*Did you mean train", followed=GOOD),
        Case(queued({}), "such as {train: 1}", followed=queued({"train": 1})),
        Case(queued({"all": 8}, GROUP), "each of its pools: new, old", followed=queued({"new": 4, "old": 4}, GROUP)),
        Case(queued({"train/1g.10gb": 8}), "Use one of train", followed=GOOD),
        Case(queued({"mig/1g.10gb": 8}, LAYOUT), "Use one of mig/2g.20gb, mig/3g.40gb", followed=queued({"mig/2g.20gb": 16, "mig/3g.40gb": 8}, LAYOUT)),
        Case(queued({"train": 8, "train/nvidia.com/gpu": 8}), "second quota", followed=GOOD),
    ],
    "quota_fits_the_pool": [
        Case(queued({"train": 17}), "queues.q.quota.train: .*Lower it to 16", followed=GOOD),
        Case(queued({"train": 17}), "raise pools.train.nodes", followed=queued({"train": 17}, {"train": FAST["eks"] | {"nodes": 3}})),
        Case(on_named_nodes("a"), "add nodes to pools.p.nodeNames", followed=on_named_nodes("a", "b")),
        Case(queued({"dev": 5}, SLICES), "Lower it to 4", followed=queued({"dev": 4}, SLICES)),
        Case(queued({"mig/3g.40gb": 9}, LAYOUT), "Lower it to 8", followed=queued({"mig/3g.40gb": 8}, LAYOUT)),
        Case(two_teams(12, 8), "queues.b.quota.train: .*Lower it to 4", WARNS, followed=two_teams(12, 4)),
    ],
    "queue_namespaces_are_for_jobs": [
        Case(queued({"train": 16}, namespaces=[]), "Name one", followed=GOOD),
        *(Case(queued({"train": 16}, namespaces=[name]), "another namespace", followed=GOOD)
          for name in ("kube-system", "kueue-system", "gpu-operator", "network-operator")),
    ],
    "kueue_has_its_namespace": [
        Case(queued({"train": 16}, operator={"namespace": "kueue-system"}), "Choose another", followed=queued({"train": 16}, operator={"namespace": "gpus"})),
    ],
    "default_queue_takes_every_job": [
        Case(queued({"train": 16}, name="default"), "Rename it", WARNS, followed=GOOD),
    ],
    "queue_is_within_kueues_limits": [
        Case(many_pools(65), "Split the queue", followed=many_pools(64, 1)),
    ],
    "pool_fits_a_flavor": [
        Case(with_selector(9), "pools.p.selector: .*8 labels", followed=with_selector(8)),
        Case(with_taints(8), "pools.p.taints: .*tolerate t7", WARNS, followed=with_taints(7)),
    ],
}
VALID = [GOOD, two_teams(8, 8), two_teams(16, 0)]
