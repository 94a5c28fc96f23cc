"""Works out one pool. It takes any pool that parses; the rules then judge the result."""

from gpufleet.catalog import names
from gpufleet.catalog.gpus import find_gpu
from gpufleet.catalog.machines import Machine
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.devices import with_devices
from gpufleet.plan.model import GPU_TAINT, PoolPlan, Size, Taint
from gpufleet.plan.nvidia_driver import plan_driver
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.pool import NodesSpec, PoolSpec

UNKNOWN_GPU = "GPU"


def plan_pool(name: str, fleet: FleetSpec, cloud: Cloud) -> PoolPlan:
    """Returns the pool as it is on any cloud. The add-ons and the cloud then shape it."""
    spec = fleet.pools[name]
    created = cloud.creates_nodes and spec.create
    machine, *fallbacks = (_machine(each, spec, cloud) for each in spec.machines or [""])
    selector = {names.POOL_LABEL: name}
    if not created and (spec.selector or not spec.node_names):
        selector = dict(sorted(spec.selector.items()))

    labels = {} if spec.selector else dict(selector)
    group = {names.GROUP_LABEL: spec.group} if spec.group else {}
    reserved = spec.capacity.type in ("reservation", "capacity-block")
    pool = PoolPlan(
        name=name,
        spec=spec,
        machine=machine,
        size=_size(spec.nodes),
        driver=plan_driver(spec, machine.gpu, cloud.default_driver),
        protect=created and (reserved if spec.protect is None else spec.protect),
        created=created,
        taints=tuple(Taint(taint.key, taint.value, taint.effect) for taint in spec.taints),
        own_labels=labels | group,
        selector=selector,
        resource_name=names.GPU,
        per_node=None,
        replicas=1,
        plugin_config=None,
        disk_gb=spec.disk_gb,
        fallbacks=tuple(fallbacks),
        group_selector=group,
    )
    return with_devices(pool, fleet).with_taints(*([GPU_TAINT] if created else []))


def _machine(name: str, spec: PoolSpec, cloud: Cloud) -> Machine:
    if known := cloud.machines.get(name.lower()):
        return known
    gpu = find_gpu(spec.gpu.model if spec.gpu else UNKNOWN_GPU)
    # A Grace GPU comes with an Arm CPU, and so does Graviton's T4g.
    arch = "arm64" if gpu.model.upper().startswith(("GB", "GH", "T4G")) else "amd64"
    count = spec.gpu.count if spec.gpu else 0
    return Machine(cloud.spell_machine(name), gpu, count, arch=arch, known=False)


def _size(nodes: NodesSpec) -> Size:
    if nodes.max is None:
        count = 1 if nodes.count is None else nodes.count
        return Size(count, count, count, autoscaled=False)
    initial = nodes.min if nodes.initial is None else nodes.initial
    return Size(nodes.min, nodes.max, initial, autoscaled=True)
