"""The way into a cluster."""

import json

import pulumi
import pulumi_kubernetes as k8s

from gpufleet.merging import without_empty
from gpufleet.plan.model import Plan


def exec_kubeconfig(name: str, server: str, certificate: str | None, command: list[str]) -> str:
    """Returns a kubeconfig that holds no credential: `command` fetches each token.

    `certificate` is the cluster's own authority, or None for a server with a public certificate.
    """
    login = {
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "command": command[0],
        "args": command[1:],
        "provideClusterInfo": True,
    }
    cluster = without_empty({"server": server, "certificate-authority-data": certificate})
    return json.dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": name, "user": {"exec": login}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "current-context": name,
        }
    )


def kubernetes_provider(
    name: str,
    plan: Plan,
    kubeconfig: pulumi.Input[str] | None,
    cluster_id: pulumi.Input[str],
    opts: pulumi.ResourceOptions | None = None,
) -> k8s.Provider:
    # A preinstalled operator's ConfigMap keeps its name and outlives the stack. So it is edited
    # in place, and a later stack takes it over.
    keeps_config = plan.operator.delivery == "preinstalled" or None
    return k8s.Provider(
        name,
        kubeconfig=None if kubeconfig is None else pulumi.Output.secret(kubeconfig),
        context=plan.spec.cluster.context,
        # With this set, new credentials do not replace the provider and all that it made.
        cluster_identifier=cluster_id,
        enable_config_map_mutable=keeps_config,
        upsert_existing_objects=keeps_config,
        opts=opts,
    )
