"""What EKS takes."""

from gpufleet.clouds.managed import NEW_CLUSTER_KEYS
from gpufleet.plan.cloud import Form, Limits

ACCELERATOR_LABEL = "k8s.amazonaws.com/accelerator"
# The date of the first image whose driver runs a G7.
FIRST_G7_IMAGE = "20260917"
MAX_TAINTS = 50
MAX_KEY_LENGTH = 63
ZONES_WITHOUT_EKS = ("use1-az3", "usw1-az2", "cac1-az3")
_TAGS = "letters, digits, spaces and _.:/=+-@, and no key that starts with aws:"

LIMITS = Limits(
    cluster_keys=("name", "create", "version", "autoscaler", "nodeIdentity"),
    new_cluster_keys=NEW_CLUSTER_KEYS,
    capacities=("on-demand", "spot", "reservation", "capacity-block"),
    cluster_name=Form(r"(?a)[A-Za-z0-9][-\w]{0,99}", "up to 100 letters, digits, '-' and '_'"),
    admin=Form(r"arn:[-\w]+:iam::\d+:(role|user)/.+", "the ARN of an IAM role or user"),
    node_identity=Form(r"arn:[-\w]+:iam::\d+:role/.+", "an IAM role's ARN"),
    tag_key=Form(r"(?!aws:)[-\w .:/=+@]{1,128}", _TAGS),
    tag_value=Form(r"[-\w .:/=+@]{0,256}", _TAGS),
    reservation=Form(
        r"cr-\w+|arn:[-\w]+:resource-groups:[-\w]+:\d+:group/.+",
        "a capacity reservation ID, cr-..., or the ARN of a group of them",
    ),
    subnet=Form(r"subnet-[-\w]+", "a subnet ID, subnet-..."),
    zone=Form(r"{region}([a-z]|-[-a-z0-9]+)", "{region}a"),
    reserved_labels=r".*(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)/",
    version_parts=2,
    pool_version=Form(r"1\.\d+", 'a minor version, such as "1.35"'),
    node_image=Form(r"1\.\d+\.\d+-\d{8}", "an image's release, such as 1.35.2-20260917"),
    max_machines=20,
    oldest_version=(1, 35),
    max_pools=30,
    max_nodes=450,
    max_tags=50,
    disk_gb=(20, 65536),
)
