import pulumi
import pulumi_gcp as gcp

from gpufleet.components.gke import GkeGpuPool, GkeGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs

region = pulumi.Config("gcp").require("region")

# Your own cluster. Its default pool runs the controllers.
cluster = gcp.container.Cluster("mine", location=region, initial_node_count=1)

infer = GkeGpuPool(
    "infer",
    GkeGpuPoolArgs(
        cluster=cluster.name,
        machine="g2-standard-8",
        zones=[f"{region}-a"],
        sharing={"mode": "time-slicing", "replicas": 2},
    ),
)
software = GpuSoftware("gpus", GpuSoftwareArgs(pools=[infer]))

pulumi.export("pools", software.pools)
pulumi.export("fleet", software.record)
