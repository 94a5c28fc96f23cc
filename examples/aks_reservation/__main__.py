import pulumi
from pulumi_azure_native import compute, resources

from gpufleet.components.aks import AksCluster, AksClusterArgs, AksGpuPool, AksGpuPoolArgs
from gpufleet.components.layers import GpuSoftware, GpuSoftwareArgs

MACHINE, NODES, ZONES = "Standard_NC24ads_A100_v4", 2, ["1"]

group = resources.ResourceGroup("gpus")
reserved = compute.CapacityReservationGroup("gpus", resource_group_name=group.name, zones=ZONES)
reservation = compute.CapacityReservation(
    "a100",
    resource_group_name=group.name,
    capacity_reservation_group_name=reserved.name,
    sku={"name": MACHINE, "capacity": NODES},
    zones=ZONES,
)

cluster = AksCluster("main", AksClusterArgs(resource_group=group.name))
train = AksGpuPool(
    "train",
    AksGpuPoolArgs(
        cluster=cluster,
        machine=MACHINE,
        nodes=NODES,
        zones=ZONES,
        capacity={"type": "reservation", "id": reserved.id},
    ),
    # The group alone holds no machines.
    pulumi.ResourceOptions(depends_on=[reservation]),
)
software = GpuSoftware("gpus", GpuSoftwareArgs(pools=[train]))

pulumi.export("fleet", software.record)
