"""The checks of one node's state, hardware and settings. Each yields what is wrong."""

import shlex
from collections.abc import Iterator

from gpufleet.catalog import names
from gpufleet.catalog.gpus import GPUS, Gpu, normalize_gpu_name
from gpufleet.catalog.versions import numbers
from gpufleet.clouds import every_cloud
from gpufleet.live.access import Stack
from gpufleet.live.kube import (
    annotations_of,
    condition,
    explanation,
    is_ready,
    labels_of,
    name_of,
    quantity,
)
from gpufleet.live.nodes import (
    DRAINED_ANNOTATION,
    DRIVER_VERSION_LABEL,
    allocatable,
    blocking_taints,
    gpu_named,
    is_cordoned,
    is_marked_as_gpu_node,
    node_info,
    product_of,
    taints_of,
)
from gpufleet.live.verify.findings import FAILED, WARNING, Fault
from gpufleet.merging import Json, dig
from gpufleet.plan.model import Plan, PoolPlan

# While one of these is True, the scheduler keeps new pods off the node.
_BLOCKING_CONDITIONS = ("DiskPressure", "MemoryPressure", "PIDPressure", "NetworkUnavailable")
_UPGRADE_STATE_LABEL = "nvidia.com/gpu-driver-upgrade-state"


def state(node: Json, pool: PoolPlan, stack: Stack) -> Iterator[Fault]:
    name = name_of(node)
    describe = f"kubectl describe node {name}"
    if not is_ready(node):
        yield Fault(name, "the node is not Ready.", describe, is_normal_at_start=True)
    for kind in _BLOCKING_CONDITIONS:
        if condition(node, kind).get("status") == "True":
            cause = f"the node has {kind}, so it takes no new pod."
            yield Fault(name, cause, describe, is_normal_at_start=kind == "NetworkUnavailable")
    if not is_cordoned(node):
        return
    upgrade = labels_of(node).get(_UPGRADE_STATE_LABEL)
    if DRAINED_ANNOTATION in annotations_of(node):
        undo = stack.command("drain", pool.name, "--node", name, "--undo")
        yield Fault(name, "gpufleet drain has cordoned the node.", f"Remove it, or run: {undo}")
    elif upgrade not in (None, "", "upgrade-done", "upgrade-required"):
        cause = f"the node is cordoned for a driver upgrade, which is at {upgrade}."
        yield Fault(name, cause, f"Wait for it. If it stalls: {describe}")
    else:
        yield Fault(name, "the node is cordoned.", f"kubectl uncordon {name}")


def gpu_health(node: Json, pool: PoolPlan, stack: Stack) -> Iterator[Fault]:
    # Those of every cloud, since `cloud: none` may point at any.
    for fault in (each for cloud in every_cloud() for each in cloud.nodes.fault_conditions):
        if (found := condition(node, fault.type)).get("status") == fault.status:
            yield Fault(
                name_of(node),
                f"{fault.type} is {fault.status}: {explanation(found)}",
                stack.command("drain", pool.name, "--node", name_of(node)),
                FAILED if fault.is_fatal else WARNING,
            )


def reports_gpu_health(node: Json) -> bool:
    return any(condition(node, f.type) for c in every_cloud() for f in c.nodes.fault_conditions)


def gpu_model(node: Json, pool: PoolPlan) -> Iterator[Fault]:
    product, planned = product_of(node), [machine.gpu for machine in pool.machines]
    if product and not any(_is_model(product, gpu) for gpu in planned):
        key = "machine" if pool.machine.known else "gpu"
        fix = f"Correct {pool.key}.{key}, or take the node out of the pool."
        # Of a GPU that we know little about, the driver may use a name that we do not expect.
        is_certain = gpu_named(product) or planned[0].compute_capability
        cause = f"its GPU is {product}; the plan has {planned[0].model}."
        yield Fault(name_of(node), cause, fix, FAILED if is_certain else WARNING)


def _is_model(product: str, gpu: Gpu) -> bool:
    if gpu.model in GPUS:
        # Not the machine's own entry, which a cloud may have altered.
        return gpu_named(product) == GPUS[gpu.model]
    words = gpu.model.replace("-", " ").split()
    return all(normalize_gpu_name(word) in normalize_gpu_name(product) for word in words)


def planned_driver(pool: PoolPlan, plan: Plan) -> str | None:
    """Returns the driver's version, where the stack decides it."""
    is_theirs = plan.operator.delivery == "preinstalled" and pool.driver.source == "operator"
    version = pool.driver.version or ""
    return version if numbers(version) and pool.has_software and not is_theirs else None


def driver_version(node: Json, planned: str, plan: Plan) -> Iterator[Fault]:
    found = labels_of(node).get(DRIVER_VERSION_LABEL)
    if found and not _is_version(found, planned):
        pods = f"kubectl get pods -n {plan.operator.namespace} --field-selector spec.nodeName="
        fix = (
            f"Run pulumi up. If it changes nothing, the upgrade has stalled: {pods}{name_of(node)}"
        )
        yield Fault(name_of(node), f"its driver is {found}; the plan has {planned}.", fix)


def kubernetes_version(node: Json, planned: str) -> Iterator[Fault]:
    found = node_info(node, "kubeletVersion")
    if found and not _is_version(found, planned):
        fix = "Run pulumi up. If it changes nothing, look at the pool in the cloud's console."
        yield Fault(name_of(node), f"it runs Kubernetes {found}; the plan has {planned}.", fix)


def _is_version(found: str, planned: str) -> bool:
    """Compares as many numbers as the plan gives."""
    return numbers(found)[: len(numbers(planned))] == numbers(planned)


def labels(node: Json, pool: PoolPlan) -> Iterator[Fault]:
    name, carried = name_of(node), labels_of(node)
    command = ["kubectl", "label", "node", name, "--overwrite"]
    if wrong := [f"{k}={v}" for k, v in sorted(pool.labels.items() - carried.items())]:
        fix = shlex.join(command + wrong)
        if not pool.spec.create:
            fix = f"Add it to the template of these nodes. For this one: {fix}"
        yield Fault(name, f"{', '.join(wrong)} is missing.", fix)
    # The operator marks any MIG-capable node that asks for no layout.
    unshared = {
        names.PLUGIN_CONFIG_LABEL: (None, ""),
        names.MIG_CONFIG_LABEL: (None, "all-disabled"),
    }
    for key, harmless in unshared.items() if pool.has_software else ():
        if key not in pool.labels and carried.get(key) not in harmless:
            cause = f"{key}={carried[key]} is not in the plan."
            yield Fault(name, cause, shlex.join([*command, f"{key}-"]))


def taints(node: Json, pool: PoolPlan, plan: Plan) -> Iterator[Fault]:
    name = name_of(node)
    carried = {(taint.key, taint.effect): taint.value for taint in taints_of(node)}
    for taint in pool.taints:
        value = carried.get((taint.key, taint.effect))
        if value is None or (taint.value and value != taint.value):
            # Of nodes that we do not create, the taints may describe only some.
            status = FAILED if pool.created else WARNING
            fix = f"kubectl taint node {name} --overwrite {taint}"
            yield Fault(name, f"the taint {taint} is missing.", fix, status)
    operands = dig(plan.operator.values, "daemonsets", "tolerations", default=())
    for taint in blocking_taints(node):
        if not taint.is_tolerated_by(pool.tolerations):
            fix = f"Add it to {pool.key}.taints, or: kubectl taint node {name} {taint}-"
            if taint.is_tolerated_by(operands):
                yield Fault(name, f"workloads must also tolerate {taint}.", fix, WARNING)
            else:
                # Network and storage plugins taint a node until they are up.
                cause = f"the stray taint {taint} is not tolerated."
                yield Fault(name, cause, fix, is_normal_at_start=True)


def their_discovery(node: Json) -> Iterator[Fault]:
    """Checks the result of a node discovery that the stack does not install."""
    if not is_marked_as_gpu_node(node):
        cause = "the cluster's own node discovery has not marked it as a GPU node."
        fix = "Let its worker tolerate the pool's taints, and label PCI devices."
        yield Fault(name_of(node), cause, fix, is_normal_at_start=True)


def mig(node: Json, plan: Plan) -> Iterator[Fault]:
    if (found := labels_of(node).get(f"{names.MIG_CONFIG_LABEL}.state")) != "success":
        log = f"kubectl logs -n {plan.operator.namespace} -l app=nvidia-mig-manager"
        cause = f"the MIG layout is {found or 'not applied'}."
        yield Fault(name_of(node), cause, log, is_normal_at_start=found != "failed")


def advertised(
    node: Json, resource: str, planned: int | None, pool: PoolPlan, stack: Stack
) -> Iterator[Fault]:
    name, count = name_of(node), allocatable(node, resource)
    if count == planned or (planned is None and count and not count % pool.replicas):
        return
    expected = planned or f"a multiple of {pool.replicas}"
    cause = f"it advertises {count} {resource}; the plan has {expected}."
    pods = f"kubectl get pods -A --field-selector spec.nodeName={name}"
    drain = stack.command("drain", pool.name, "--node", name)
    # The kubelet counts a device that the plugin has found unhealthy, but does not offer it.
    if count and count < quantity(dig(node, "status", "capacity"), resource):
        yield Fault(name, f"{cause} A device is unhealthy.", drain)
    elif count:
        step = f"The plugin may have old settings. Find its pod: {pods}. If a device is lost: "
        yield Fault(name, cause, step + drain)
    else:
        step = "Mend the failures above; the device plugin comes up last."
        if not pool.has_software:
            step = f"Look for the pod of its device plugin: {pods}"
        yield Fault(name, cause, step, is_normal_at_start=True)
