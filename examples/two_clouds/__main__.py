import pulumi
import pulumi_aws as aws
import pulumi_gcp as gcp

from gpufleet.components.eks import EksCluster, EksClusterArgs, EksGpuPool, EksGpuPoolArgs
from gpufleet.components.gke import GkeCluster, GkeClusterArgs, GkeGpuPool, GkeGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs

config = pulumi.Config()
amazon = aws.Provider("amazon", region="us-west-2", profile=config.get("awsProfile"))
google = gcp.Provider("google", region="europe-west4", project=config.require("googleProject"))

# A pool and the software take their provider from the cluster.
america = EksCluster("america", EksClusterArgs(), pulumi.ResourceOptions(provider=amazon))
in_america = EksGpuPool(
    "america-infer",
    EksGpuPoolArgs(name="infer", cluster=america, machine="g6.xlarge", nodes={"max": 4}),
)

europe = GkeCluster("europe", GkeClusterArgs(), pulumi.ResourceOptions(provider=google))
in_europe = GkeGpuPool(
    "europe-infer",
    GkeGpuPoolArgs(
        name="infer",
        cluster=europe,
        machine="g2-standard-4",
        nodes={"max": 4},
        zones=["europe-west4-a"],
    ),
)

for name, pool in (("america", in_america), ("europe", in_europe)):
    pulumi.export(name, GpuSoftware(name, GpuSoftwareArgs(pools=[pool])).record)
