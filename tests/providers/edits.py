"""Edits of the stacks in stacks/, each with the worst that it does to the nodes of a GPU pool.

None removes a key.
"""

from gpufleet.changes.footprint import Effect

REPLACED, ROLLS, IN_PLACE = Effect.REPLACED, Effect.ROLLS, Effect.IN_PLACE

# What the clouds' guides say recreates a pool's nodes. A provider only calls it an update.
RECREATES_NODES = {
    "gke": (
        "version",
        "network_config.enable_private_nodes",
        "node_config.machine_type",
        "node_config.disk_size_gb",
        "node_config.image_type",
        "node_config.gvnic",
        "node_config.resource_labels",
    ),
    "eks": ("version", "release_version", "launch_template.version"),
}

CONFIDENTIAL = {"enabled": True, "confidentialInstanceType": "TDX"}
IGNORE_BUDGETS = [{"respectPdbDuringNodePoolDeletion": False}]

_ON_BOTH = [
    ({"pools.plain.nodes": 4}, IN_PLACE),
    ({"pools.plain.nodes": 0}, IN_PLACE),
    ({"pools.plain.nodes": {"min": 2, "max": 6}}, IN_PLACE),
    ({"pools.elastic.nodes": 2}, IN_PLACE),
    ({"pools.elastic.nodes": {"min": 1, "max": 8}}, IN_PLACE),
    ({"pools.plain.taints": ["team=b:NoExecute", "slow:PreferNoSchedule"]}, IN_PLACE),
    ({"pools.plain.taints": None}, IN_PLACE),
    ({"pools.plain.labels": {"team": "b"}}, IN_PLACE),
    ({"pools.plain.labels": None}, IN_PLACE),
    ({"pools.plain.sharing": {"mode": "time-slicing", "replicas": 4}}, IN_PLACE),
    ({"pools.big.mig": "1g.10gb"}, IN_PLACE),
    ({"pools.plain.group": "serve"}, IN_PLACE),
    ({"pools.elastic.group": "serve", "pools.elastic.priority": 10}, IN_PLACE),
    ({"pools.plain.capacity": "spot"}, REPLACED),
    ({"pools.elastic.capacity": "on-demand"}, REPLACED),
    ({"pools.plain.diskGb": 500}, ROLLS),
    ({"tags": {"team": "other"}}, ROLLS),
    ({"tags": None}, ROLLS),
    ({"cluster.name": "another"}, REPLACED),
    ({"cluster.apiAllowList": ["198.51.100.0/24"]}, IN_PLACE),
    ({"cluster.apiAllowList": None}, IN_PLACE),
    ({"cluster.protect": False}, IN_PLACE),
    ({"cluster.systemPool": {"nodes": 3}}, IN_PLACE),
]
EDITS = {
    "gke-edited": [
        *_ON_BOTH,
        ({"pools.plain.machine": "g2-standard-16"}, ROLLS),
        ({"pools.plain.machine": "g2-standard-24"}, REPLACED),
        ({"pools.elastic.gpu": {"model": "T4", "count": 2}}, REPLACED),
        ({"pools.reserved.capacity.id": "second"}, REPLACED),
        ({"pools.reserved.capacity": "spot"}, REPLACED),
        ({"pools.plain.zones": ["us-central1-a"]}, IN_PLACE),
        ({"pools.tcpxo.zones": ["us-central1-c"]}, REPLACED),
        ({"pools.roce.zones": ["us-central1-c"]}, REPLACED),
        ({"pools.big.fabric": "tcpxo"}, REPLACED),
        ({"pools.tcpxo.fabric": None}, REPLACED),
        ({"pools.tcpxo.fabric": {"type": "tcpxo", "placement": "mine"}}, REPLACED),
        ({"pools.reserved.fabric": "roce"}, REPLACED),
        ({"pools.roce.fabric": None}, ROLLS),
        ({"pools.unplaced.fabric": None}, REPLACED),
        ({"pools.tuned.fabric": None}, REPLACED),
        ({"pools.held.version": "1.35.2-gke.1"}, ROLLS),
        ({"pools.plain.version": "1.35.2-gke.1"}, ROLLS),
        ({"pools.plain.overrides.nodePool.nodeDrainConfigs": IGNORE_BUDGETS}, IN_PLACE),
        ({"pools.tuned.overrides.nodePool.networkConfig.enablePrivateNodes": False}, ROLLS),
        ({"cluster.private": True, "cluster.apiAllowList": None}, IN_PLACE),
        ({"pools.roce.labels": {"team": "b"}}, IN_PLACE),
        ({"cluster.version": "1.36"}, IN_PLACE),
        ({"cluster.location": "us-central1-b"}, REPLACED),
        ({"cluster.network": {"id": "mine", "subnets": ["mine"]}}, REPLACED),
        ({"cluster.nodeIdentity": "mine@my-project.iam.gserviceaccount.com"}, REPLACED),
        ({"cluster.systemPool": {"machine": "e2-standard-8"}}, IN_PLACE),
        ({"pools.plain.overrides.nodePool.project": "another"}, REPLACED),
        ({"pools.big.overrides.nodePool.nodeConfig.confidentialNodes": CONFIDENTIAL}, REPLACED),
    ],
    "gke-private": [
        ({"pools.plain.driver.source": "operator"}, ROLLS),
        ({"cluster.private": False}, IN_PLACE),
    ],
    "eks-edited": [
        *_ON_BOTH,
        ({"pools.plain.machine": "g6.2xlarge"}, REPLACED),
        ({"pools.reserved.capacity.id": "cr-0fedcba9876543210"}, ROLLS),
        ({"pools.reserved.capacity": "on-demand"}, ROLLS),
        ({"pools.reserved.capacity.type": "capacity-block"}, REPLACED),
        ({"pools.block.capacity.id": "cr-0fedcba9876543210"}, ROLLS),
        ({"pools.block.machine": "p5en.48xlarge"}, ROLLS),
        ({"pools.plain.zones": ["us-east-2b"]}, REPLACED),
        ({"pools.big.fabric": "efa"}, ROLLS),
        ({"pools.efa.fabric": None}, ROLLS),
        ({"pools.efa.fabric": {"type": "efa", "placement": "mine"}}, ROLLS),
        ({"pools.plain.diskGb": None}, ROLLS),
        ({"cluster.version": "1.36"}, ROLLS),
        ({"pools.held.nodeImage": "1.35.3-20261001"}, ROLLS),
        ({"pools.plain.nodeImage": "1.35.3-20261001"}, ROLLS),
        ({"pools.behind.version": "1.35"}, ROLLS),
        ({"pools.held.machine": ["g5.xlarge", "g6.xlarge"]}, REPLACED),
        ({"pools.plain.machine": ["g6.xlarge", "g5.xlarge"]}, REPLACED),
        ({"cluster.network": "vpc-0123456789abcdef0"}, REPLACED),
        ({"cluster.nodeIdentity": "arn:aws:iam::123456789012:role/mine"}, REPLACED),
        ({"cluster.admins": ["arn:aws:iam::123456789012:role/second"]}, IN_PLACE),
        ({"cluster.systemPool": {"machine": "m7i.2xlarge"}}, IN_PLACE),
        ({"pools.plain.overrides.launchTemplate.keyName": "ops"}, ROLLS),
        ({"pools.plain.overrides.nodePool.region": "us-west-2"}, REPLACED),
    ],
    "eks-private": [
        ({"pools.plain.subnets": ["subnet-0b"]}, REPLACED),
        ({"cluster.private": False}, IN_PLACE),
    ],
}
# The provider leaves the pools as they are when one of these is removed.
KEPT = {
    "gke-edited": [
        {"pools.plain.diskGb": None},
        {"cluster.version": None},
        {"pools.held.version": None},
    ],
    "eks-edited": [{"cluster.version": None}, {"pools.held.nodeImage": None}],
}
