"""What the add-ons for fast networks have in common."""

from dataclasses import replace

from gpufleet.plan.addon import Addon
from gpufleet.plan.model import Fabric, Plan, PoolPlan
from gpufleet.spec.fleet import CloudName, FleetSpec
from gpufleet.spec.pool import CapacityType, FabricType


class FabricAddon(Addon):
    name: FabricType
    cloud: CloudName
    # The capacity that can get a new placement group. Reserved machines are where they are.
    placeable: tuple[CapacityType, ...] = ()
    # What `fabric.cuda` and `fabric.nics` may say.
    cuda_majors: tuple[int, ...] = ()
    takes_shared_nics = takes_fewer_nics = False
    # Whether a machine that the catalog lacks may have it, and a shared GPU may use it.
    fits_unknown_machines = fits_shared_gpus = True

    def shape_pool(self, pool: PoolPlan, fleet: FleetSpec) -> PoolPlan:
        wanted, machine = pool.spec.fabric, pool.machine
        kind = wanted and (machine.fabric if wanted.type == "auto" else wanted.type)
        if not wanted or (kind, fleet.cloud) != (self.name, self.cloud):
            return pool
        nics = wanted.nics if isinstance(wanted.nics, int) else machine.nics or machine.count
        can_place = pool.capacity in self.placeable
        placement = can_place if wanted.placement is None else wanted.placement
        return self.connect(replace(pool, fabric=Fabric(self.name, nics, placement, can_place)))

    def connect(self, pool: PoolPlan) -> PoolPlan:
        """Completes a pool that has this fabric."""
        return pool


def fabrics_of(plan: Plan) -> dict[str | None, FabricAddon]:
    """Returns the fabrics of the plan's cloud, by name."""
    fabrics = (addon for addon in plan.addons if isinstance(addon, FabricAddon))
    return {fabric.name: fabric for fabric in fabrics if fabric.cloud == plan.cloud}
