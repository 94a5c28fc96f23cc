"""What AKS takes."""

from gpufleet.clouds.managed import NEW_CLUSTER_KEYS
from gpufleet.plan.cloud import Form, Limits
from gpufleet.plan.model import Taint

SPOT_TAINT = Taint("kubernetes.azure.com/scalesetpriority", "spot", "NoSchedule")
MAX_NODES_PER_POOL = 1000
_TAGS = "keys without <>%&\\?/ and values up to 256 long"

LIMITS = Limits(
    cluster_keys=("name", "create", "version", "resourceGroup"),
    # An existing cluster is found by its resource group, wherever it is.
    new_cluster_keys=(*NEW_CLUSTER_KEYS, "location"),
    capacities=("on-demand", "spot", "reservation"),
    cluster_name=Form(
        r"(?a)[A-Za-z0-9]([-\w]{0,61}[A-Za-z0-9])?", "up to 63 letters, digits, '-' and '_'"
    ),
    pool_name=Form(r"[a-z][a-z0-9]{0,11}", "up to 12 lower-case letters and digits"),
    admin=Form(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "an Entra object ID"),
    tag_key=Form(r"[^<>%&\\?/]{1,512}", _TAGS),
    tag_value=Form(r".{0,256}", _TAGS),
    reservation=Form(
        r"(?i)/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\.Compute"
        r"/capacityReservationGroups/[^/]+",
        "the resource ID of a capacity reservation group, /subscriptions/...",
    ),
    subnet=Form(
        r"(?i)/subscriptions/.+/virtualNetworks/[^/]+/subnets/[^/]+", "a subnet's resource ID"
    ),
    zone=Form(r"[1-9]", '"1"'),
    reserved_labels=r"(?!(.*\.)?(node|kubelet)\.kubernetes\.io/)(.*\.)?(kubernetes|k8s)\.io/"
    r"|kubernetes\.azure\.com/|(agentpool|accelerator|storageprofile|storagetier)$",
    node_image=Form(
        r"(?i)/subscriptions/.+/providers/Microsoft\.ContainerService/snapshots/[^/]+",
        "the resource ID of a node pool snapshot, /subscriptions/...",
    ),
    pool_version=Form(r"1\.\d+(\.\d+)?", 'a version such as "1.35" or "1.35.2"'),
    registry=Form(
        r"(?i)/subscriptions/.+/providers/Microsoft\.ContainerRegistry/registries/[^/]+",
        "the resource ID of a container registry, /subscriptions/...",
    ),
    oldest_version=(1, 35),
    max_pools=100,
    max_cluster_nodes=5000,
    max_tags=50,
    disk_gb=(30, 2048),
)
