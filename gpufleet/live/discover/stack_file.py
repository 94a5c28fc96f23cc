"""Writes the stack file for an inventory, with a comment on whatever had to be guessed."""

import re
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

import yaml

from gpufleet.catalog.names import POOL_LABEL
from gpufleet.catalog.versions import OPERATOR_SERIES, numbers
from gpufleet.clouds import find_cloud
from gpufleet.live.discover.gpus import capacity_of, describe_gpus, has_gpus
from gpufleet.live.discover.groups import Group, find_groups
from gpufleet.live.discover.inventory import Inventory
from gpufleet.live.kube import full_name, labels_of, name_of, namespace_of, some_of
from gpufleet.live.nodes import (
    DRIVER_VERSION_LABEL,
    blocking_taints,
    distribution_of,
    is_leaving,
    managed_cloud,
)
from gpufleet.merging import Json, dig
from gpufleet.plan.cloud import Cloud
from gpufleet.plan.node_traits import KARPENTER_LABEL
from gpufleet.problems import FailedError, printable

_REGION_LABEL = "topology.kubernetes.io/region"
# Stands for a name that the cluster does not tell.
PLACEHOLDER = "change-me"


class _Dumper(yaml.SafeDumper):
    """Quotes all text that starts with no letter. Pulumi reads 1e3 as a number, unlike PyYAML."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        is_plain = text[:1].isalpha() and text.isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def write_stack_file(cluster: Inventory) -> str:
    cloud = managed_cloud(cluster.nodes) or find_cloud("none")
    gpu_nodes = [n for n in cluster.nodes if has_gpus(n, cloud) and not is_leaving(n)]
    taken = [node for node in gpu_nodes if POOL_LABEL in labels_of(node)]
    free = [node for node in gpu_nodes if POOL_LABEL not in labels_of(node)]
    if not free:
        why = (
            "All of its GPU nodes belong to a gpufleet stack already."
            if taken
            else "A node shows its GPUs only through its machine type, a device plugin or node "
            "discovery, and an empty pool has no node to show."
        )
        raise FailedError(f"Found no GPU node to describe in {cluster.context}. {why}")
    staying = [node for node in cluster.nodes if not is_leaving(node)]
    groups = find_groups(free, staying, cloud)
    body = [
        _line("gpufleet:cloud", cloud.name),
        *(_managed_cluster(cluster, cloud) if cloud.creates_nodes else _own_cluster(cluster)),
        *_operator(cluster),
        "gpufleet:pools:",
        *_indented(_pools(groups, cluster, cloud)),
    ]
    head = [
        f"# The GPU nodes of the context {cluster.context}, as gpufleet discover found them.",
        "# A pool that has no node right now is not listed.",
    ]
    if taken:
        head.append(
            f"# Left out, as a gpufleet stack has them: {some_of(list(map(name_of, taken)))}"
        )
    return "\n".join(map(printable, (*head, "config:", *_indented(body)))) + "\n"


def _indented(lines: Sequence[str] | Iterator[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _line(key: str, value: Any) -> str:
    """Returns one line of YAML. As an item of a list, any value fits on one."""
    text = yaml.dump([value], None, _Dumper, default_flow_style=True, sort_keys=False, width=inf)
    return f"{key}: {text.strip()[1:-1]}"


def _managed_cluster(cluster: Inventory, cloud: Cloud) -> Iterator[str]:
    traits, labels = cloud.nodes, {k: v for n in cluster.nodes for k, v in labels_of(n).items()}
    provider_id = dig(cluster.nodes[0], "spec", "providerID", default="")
    told: Json = {}
    for pattern, text in (
        (traits.provider_id, provider_id),
        (traits.kubeconfig_cluster, cluster.cluster),
    ):
        told |= match.groupdict() if (match := re.fullmatch(pattern, text)) else {}
    told |= {key: labels[label] for key, label in traits.cluster_keys.items() if label in labels}

    def guessed(key: str, value: str | None, what: str) -> Iterator[str]:
        if not value:
            yield f"# Could not tell {what}."
        yield _line(key, value or PLACEHOLDER)

    if cloud.project_key:
        yield from guessed(cloud.project_key, told.get("project"), "the project")
    if _REGION_LABEL in labels:
        yield _line(cloud.location_keys[0], labels[_REGION_LABEL])
    else:
        yield f"# Could not tell the region. Set {cloud.location_keys[0]}."
    keys = ["# Check these: they come from the kubeconfig and the nodes' labels."]
    for key in dict.fromkeys(("name", *traits.cluster_keys)):
        keys += guessed(key, told.get(key), f"the cluster's {key}")
    if told.get("location"):
        keys.append(_line("location", told["location"]))
    keys.append(_line("create", False))
    if "autoscaler" in cloud.limits.cluster_keys and (
        autoscaler := cluster.deployment("cluster-autoscaler")
    ):
        keys += [f"# {full_name(autoscaler)} runs already.", _line("autoscaler", "external")]
    yield from ("gpufleet:cluster:", *_indented(keys))


def _own_cluster(cluster: Inventory) -> Iterator[str]:
    keys = {
        "kubeconfig": cluster.kubeconfig,
        "context": cluster.context,
        "distribution": distribution_of(cluster.nodes),
        "openshift": any("node.openshift.io/os_id" in labels_of(node) for node in cluster.nodes),
    }
    yield "gpufleet:cluster:"
    yield from _indented([_line(key, value) for key, value in keys.items() if value])


def _operator(cluster: Inventory) -> list[str]:
    # The operator works on one policy, and marks any other as ignored.
    active = (p for p in cluster.policies if dig(p, "status", "state") != "ignored")
    keys = []
    if policy := next(active, None):
        keys += ["# The GPU Operator is there already.", _line("delivery", "preinstalled")]
        keys.append(_line("clusterPolicy", name_of(policy)))
        if controller := cluster.deployment("^gpu-operator$"):
            keys.append(_line("namespace", namespace_of(controller)))
        else:
            keys.append("# Could not tell its namespace: it has no Deployment.")
        version = labels_of(controller or policy).get("app.kubernetes.io/version", "")
        if re.fullmatch(r"v?\d+\.\d+\.\d+", version) and numbers(version) >= OPERATOR_SERIES:
            keys.append(_line("version", version))
        elif version:
            keys.append(f"# Its version is {version}, which gpufleet has not been checked with.")
        return ["gpufleet:operator:", *_indented(keys)]
    if "gpu-operator" in cluster.namespaces:
        keys += ["# Its namespace exists, and stays on destroy.", _line("createNamespace", False)]
    if discovery := cluster.daemon_set("(node-feature-discovery|nfd)-worker$"):
        keys.append(f"# Node discovery runs already: {full_name(discovery)}.")
        keys.append("# It must also tolerate the taints of any pool that you add.")
        keys.append(_line("values", {"nfd": {"enabled": False}}))
    return ["gpufleet:operator:", *_indented(keys)] if keys else []


def _pools(groups: list[Group], cluster: Inventory, cloud: Cloud) -> Iterator[str]:
    taken: set[str] = set()
    for group in groups:
        gpus = describe_gpus(group.sample, cloud)
        words = list(group.selector.values()) or [dig(gpus.keys, "gpu", "model", default="gpu")]
        stem = re.sub(r"[^a-z0-9]+", "-", "-".join(words).lower())[:50].strip("-")
        # YAML would read some names as a number or a boolean.
        if not (stem[:1].isalpha() and isinstance(yaml.safe_load(stem), str)):
            stem = f"gpu-{stem}".strip("-")
        numbered = (f"{stem}-{number}" for number in range(2, len(groups) + 2))
        taken.add(name := next(each for each in (stem, *numbered) if each not in taken))
        yield f"# Now: {some_of(list(map(name_of, group.nodes)))}"
        yield f"{name}:"
        described = [f"# Could not tell {doubt}." for doubt in gpus.doubts]
        described += [_line(key, value) for key, value in gpus.keys.items()]
        yield from _indented([*_nodes(group), *described, *_software(group, cluster, cloud)])


def _nodes(group: Group) -> Iterator[str]:
    yield _line("create", False)
    if KARPENTER_LABEL in group.owner:
        yield "# Karpenter may start other machines too. Give each of them a pool."
    if group.selector:
        yield _line("selector", group.selector)
    else:
        yield f"# No label sets these nodes apart, so gpufleet sets {POOL_LABEL} on them."
        yield _line("nodeNames", list(map(name_of, group.nodes)))
    if taints := sorted(map(str, blocking_taints(group.sample))):
        yield _line("taints", taints)


def _software(group: Group, cluster: Inventory, cloud: Cloud) -> Iterator[str]:
    node = group.sample
    version = labels_of(node).get(DRIVER_VERSION_LABEL)
    driver = f"# The driver is {version}." if version else "# Could not tell the driver's version."
    plugins = cluster.plugins_on(node)
    if plugins or capacity_of(node):
        owner = " and ".join(map(full_name, plugins)) or "A plugin on the node itself"
        yield driver
        yield f"# {owner} advertises the GPUs."
        yield _line("software", False)
    elif version:
        yield driver
        yield _line("driver", "cloud")
    else:
        yield "# No device plugin runs here, so gpufleet installs the software."
        advice = "This assumes so." if cloud.default_driver == "cloud" else "If so, write cloud."
        yield f"# Could not tell whether the hosts have a driver. {advice}"
        yield _line("driver", cloud.default_driver)
