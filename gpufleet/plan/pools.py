"""Works out one pool. It takes any pool that parses; the rules then judge the result."""

from gpufleet.catalog import names, versions
from gpufleet.catalog.gpus import find_gpu
from gpufleet.catalog.machines import Machine
from gpufleet.merging import Json, dig
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.model import GPU_TAINT, Driver, PoolPlan, Size, Taint
from gpufleet.spec.fleet import FleetSpec
from gpufleet.spec.pool import NodesSpec, PoolSpec

UNKNOWN_GPU = "GPU"


def plan_pool(name: str, fleet: FleetSpec, cloud: Cloud) -> PoolPlan:
    """Returns the pool as it is on any cloud. The add-ons and the cloud then shape it."""
    spec = fleet.pools[name]
    created = cloud.creates_nodes and spec.create
    machine, *fallbacks = (_machine(each, spec, cloud) for each in spec.machines or [""])
    devices, resource = _devices(spec, machine, fleet)
    sharing, config = spec.sharing, _plugin_config(spec, resource)
    replicas = (sharing.replicas or 10) if sharing else 1
    selector = {names.POOL_LABEL: name}
    if not created and (spec.selector or not spec.node_names):
        selector = dict(sorted(spec.selector.items()))

    labels = {} if spec.selector else dict(selector)
    # A pool of every GPU node is shared through the plugin's default instead.
    if config and selector:
        labels[names.PLUGIN_CONFIG_LABEL] = name
    if spec.mig:
        labels[names.MIG_CONFIG_LABEL] = f"all-{spec.mig.profile}"
    group = {names.GROUP_LABEL: spec.group} if spec.group else {}
    reserved = spec.capacity.type in ("reservation", "capacity-block")
    pool = PoolPlan(
        name=name,
        spec=spec,
        machine=machine,
        size=_size(spec.nodes),
        driver=_driver(spec, machine, cloud),
        protect=created and (reserved if spec.protect is None else spec.protect),
        created=created,
        taints=tuple(Taint(taint.key, taint.value, taint.effect) for taint in spec.taints),
        own_labels=labels | group,
        selector=selector,
        resource_name=f"{resource}.shared" if sharing and sharing.rename_by_default else resource,
        per_node=devices and devices * replicas,
        replicas=replicas,
        plugin_config=config,
        disk_gb=spec.disk_gb,
        fallbacks=tuple(fallbacks),
        group_selector=group,
    )
    return pool.with_taints(*([GPU_TAINT] if created else []))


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


def _driver(spec: PoolSpec, machine: Machine, cloud: Cloud) -> Driver:
    source, version = spec.driver.source or cloud.default_driver, spec.driver.version
    if source == "cloud":
        return Driver(source, version, None)
    newest = versions.DRIVER.rpartition(":")[2]
    default = versions.PRE_TURING_DRIVER_VERSION if machine.gpu.predates_turing else newest
    return Driver(source, version or default, spec.driver.kernel_modules or "auto")


def _devices(spec: PoolSpec, machine: Machine, fleet: FleetSpec) -> tuple[int | None, str]:
    """Returns a node's number of GPUs or MIG instances before any sharing, and their resource."""
    if not spec.mig:
        return machine.count or None, names.GPU
    instances = (machine.gpu.mig or {}).get(spec.mig.profile, 0)
    mixed = dig(fleet.operator.values, "mig", "strategy") == "mixed"
    resource = f"nvidia.com/mig-{spec.mig.profile}" if mixed else names.GPU
    return machine.count * instances or None, resource


def _plugin_config(spec: PoolSpec, device_resource: str) -> Json | None:
    sharing = spec.sharing
    if not sharing or sharing.mode not in ("time-slicing", "mps"):
        return None
    only_one = sharing.fail_requests_greater_than_one
    settings = {
        "renameByDefault": sharing.rename_by_default,
        "failRequestsGreaterThanOne": sharing.mode == "mps" if only_one is None else only_one,
        "resources": [{"name": device_resource, "replicas": sharing.replicas}],
    }
    strategy = "mps" if sharing.mode == "mps" else "timeSlicing"
    return {"version": "v1", "sharing": {strategy: settings}}
