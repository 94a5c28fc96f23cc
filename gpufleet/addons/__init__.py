"""The software beside the GPU Operator. Each is one object, and this list is their order."""

from gpufleet.addons.agents import Agents
from gpufleet.addons.autoscaler import Autoscaler
from gpufleet.addons.efa import Efa
from gpufleet.addons.infiniband import InfiniBand
from gpufleet.addons.kuartis import Kuartis
from gpufleet.addons.monitoring import Monitoring
from gpufleet.addons.protection import Protection
from gpufleet.addons.queues import Queues
from gpufleet.addons.roce import Roce
from gpufleet.addons.tcpxo import Tcpxo
from gpufleet.plan.addon import Addon

ADDONS: tuple[Addon, ...] = (
    Kuartis(),
    InfiniBand(),
    Tcpxo(),
    Roce(),
    Efa(),
    Agents(),
    Autoscaler(),
    Monitoring(),
    Queues(),
    Protection(),
)
