"""What GKE takes."""

from gpufleet.clouds.managed import NEW_CLUSTER_KEYS
from gpufleet.plan.cloud import Form, Limits

MAX_COMPACT_A3_NODES = 96
MAX_LABEL_CHARACTERS = 1024
_TAGS = "up to 63 of a-z, 0-9, '-' and '_'"

LIMITS = Limits(
    cluster_keys=("name", "create", "version", "location", "nodeIdentity"),
    new_cluster_keys=NEW_CLUSTER_KEYS,
    cloud_driver_keys=("version",),
    capacities=("on-demand", "spot", "flex-start", "reservation"),
    cluster_name=Form(
        r"[a-z]([-a-z0-9]{0,38}[a-z0-9])?", "up to 40 lower-case letters, digits and '-'"
    ),
    pool_name=Form(r"[a-z][-a-z0-9]{0,38}", "up to 39 lower-case letters, digits and '-'"),
    admin=Form(r"[^@:]+@[^@]+", "the email of a user or a service account"),
    node_identity=Form(r"[^@]+@[^@]+\.gserviceaccount\.com", "a service account's email"),
    tag_key=Form(r"[a-z][-a-z0-9_]{0,62}", _TAGS),
    tag_value=Form(r"[-a-z0-9_]{0,63}", _TAGS),
    reservation=Form(
        r"[a-z][-a-z0-9]*(/[-\w:.]+)*", "the reservation's name, or its path from projects/"
    ),
    zone=Form(r"{region}-\w+", "{region}-a"),
    reserved_labels=r"(.*\.)?(kubernetes|k8s)\.io/|cloud\.google\.com/"
    "(gke-(nodepool|accelerator|gpu.*|spot|flex-start|preemptible|provisioning|os-distribution)"
    "|machine-family)$",
    version_parts=4,
    # The provider sees a shorter one as a change in every preview.
    pool_version=Form(r"1\.\d+\.\d+-gke\.\d+", "a full version, such as 1.34.1-gke.2037000"),
    max_version_lag=2,
    max_zone_nodes=1000,
    max_cluster_nodes=5000,
    max_tags=64,
    disk_gb=(10, 65536),
)
