"""Cases for the rules on chart values, and on how the charts reach the cluster."""

from gpufleet.plan.preinstalled import LivePolicy
from tests.rules.stacks import WARNS, Case, mps, values
from tests.support import A100, EXISTING, FAST, PLAIN, SLICED, stack

PREINSTALLED = {"delivery": "preinstalled"}
SOURCE, OTHER = {"name": "RUNTIME_CONFIG_SOURCE", "value": "command"}, {"name": "A", "value": "b"}
OLD_VALIDATOR = {"repository": "nvcr.io/nvidia/cloud-native", "image": "gpu-operator-validator"}
FOUR_WAYS = (
    "{version: v1, sharing: {timeSlicing: {resources: [{name: nvidia.com/gpu, replicas: 4}]}}}"
)
SHARING_FILE = {"create": True, "name": "mine", "default": "any", "data": {"any": FOUR_WAYS}}
NRI = {"nriPluginEnabled": True}


def removed(words, cloud="aks", pool=None, warns=False, **given):
    """A case whose advice is to remove the values."""
    return Case(values(cloud, pool, **given), words, warns, values(cloud, pool))


def corrected(words, wrong, right, cloud="aks"):
    return Case(values(cloud, **wrong), words, followed=values(cloud, **right))


def keys(words, wrong, right, cloud="aks", warns=False):
    return Case(stack(cloud, **wrong), words, warns, stack(cloud, **right))


# fmt: off
CASES = {
    "values_take_effect": [
        removed("defaultRuntime: is ignored", warns=WARNS, operator={"defaultRuntime": "containerd"}),
        removed("driver.enabled: contradicts .* pools.NAME.driver", "eks", driver={"enabled": True}),
        removed("toolkit.enabled: contradicts", toolkit={"enabled": True}),
        removed("mig.strategy: contradicts", pool=mps(2), mig={"strategy": "mixed"}),
        removed("mig.strategy: contradicts", pool={"machine": A100, "mig": "all-balanced"}, mig={"strategy": "single"}),
        removed("devicePlugin.enabled: contradicts .* pools.NAME.sharing", pool=SLICED, devicePlugin={"enabled": False}),
        removed("worker.nodeSelector.a: contradicts", **{"node-feature-discovery": {"worker": {"nodeSelector": {"a": "b"}}}}),
        Case(values("none", driver={"enabled": False}), "work: {driver: cloud}",
             followed=values("none", {"driver": "cloud"}, driver={"enabled": False})),
        corrected("need RUNTIME_CONFIG_SOURCE .* {name: A, value: b}", {"toolkit": {"env": [SOURCE, OTHER]}}, {"toolkit": {"env": [OTHER]}}, "gke"),
        corrected("Did you mean dcgmExporter.enabled", {"dcgmExportr": {"enabled": False}}, {"dcgmExporter": {"enabled": False}}),
        corrected("Nest its parts.*psa: {enabled: true}", {"psa.enabled": True}, {"psa": {"enabled": True}}),
        corrected("toolkit: must be a map, with keys such as toolkit.enabled", {"toolkit": False}, {"toolkit": {"enabled": False}}),
        corrected('must be "single" or "mixed"', {"mig": {"strategy": "Mixed"}}, {"mig": {"strategy": "mixed"}}),
        corrected('must be "all-disabled"', {"migManager": {"config": {"default": "all-1g.5gb"}}}, {"migManager": {"config": {"default": "all-disabled"}}}),
        corrected('must be "container"', {"sandboxWorkloads": {"defaultWorkload": "vm-passthrough"}}, {"sandboxWorkloads": {"defaultWorkload": "container"}}),
    ],
    "nri_plugin_has_its_prerequisites": [
        Case(values("none", {"driver": "cloud"}, toolkit={"enabled": False}, cdi=NRI), "nriPluginEnabled: needs toolkit.enabled",
             followed=values("none", {"driver": "cloud"}, toolkit={"enabled": False})),
        corrected("needs cdi.enabled", {"cdi": NRI | {"enabled": False}}, {"cdi": {"enabled": False}}, "none"),
    ],
    "driver_values_reach_the_pools": [
        Case(values("none", driver={"version": "580.173.02"}), "driver: {version: 580.173.02}",
             followed=values("none", {"driver": {"version": "580.173.02"}})),
        Case(values(pool={"driver": "operator"}, driver={"useOpenKernelModules": True}),
             "useOpenKernelModules: .*kernelModuleType.*{source: operator, kernelModules: open}",
             followed=values(pool={"driver": {"source": "operator", "kernelModules": "open"}})),
        removed("no longer supports", "none", driver={"version": "550.127.05"}),
        removed("does not suit", "none", {"gpu": "V100"}, gds={"enabled": True}),
        removed("no pool takes its driver from the operator", "eks", driver={"version": "580.173.02"}),
    ],
    "images_are_of_this_chart": [
        removed("validator.image: .* no tag v26.7.0", "eks", validator=OLD_VALIDATOR),
        removed("validator.repository", validator={"repository": OLD_VALIDATOR["repository"]}),
        removed("remove validator.repository, validator.image, validator.version", warns=WARNS, validator=OLD_VALIDATOR | {"version": "v24.9.0"}),
        removed("remove toolkit.version", "none", warns=WARNS, toolkit={"version": "v1.17.0-ubi8"}),
    ],
    "sharing_is_set_on_the_pools": [
        Case(values(devicePlugin={"config": SHARING_FILE}), "sharing: {mode: time-slicing, replicas: 4}", followed=values(pool=SLICED)),
        Case(values(devicePlugin={"config": {"name": "mine", "default": "any"}}), "pools.NAME.sharing", followed=values(pool=SLICED)),
        removed("Remove it", pool=mps(2), devicePlugin={"config": SHARING_FILE}),
        removed("Remove it", devicePlugin={"config": {"create": True}}),
    ],
    "chart_values_agree": [
        keys("nfd.enabled", {"pools": {"a": FAST["aks"]}, "charts": {"network-operator": {"values": {"nfd": {"enabled": True}}}}}, {"pools": {"a": FAST["aks"]}}),
    ],
    "values_are_plain_data": [
        removed("template", daemonsets={"annotations": {"a": "{{ fail 1 }}"}}),
        removed("template", extraObjects=[{"data": {"a": "{{ .Values }}"}}]),
        removed("is null", operator={"resources": None}),
        corrected("list of maps", {"daemonsets": {"tolerations": {"key": "a"}}}, {"daemonsets": {"tolerations": [{"key": "a"}]}}),
        corrected("extraObjects: must be a list", {"extraObjects": {"kind": "Secret"}}, {"extraObjects": [{"kind": "Secret"}]}),
        corrected("gfd.env: must be a list", {"gfd": {"env": ["A=b"]}}, {"gfd": {"env": [OTHER]}}),
        corrected("true or false", {"psa": {"enabled": "no"}}, {"psa": {"enabled": False}}),
        corrected(r"gfd.env\[0\].value: must be text", {"gfd": {"env": [{"name": "A", "value": False}]}}, {"gfd": {"env": [{"name": "A", "value": "false"}]}}),
        corrected("list of names", {"gfd": {"imagePullSecrets": [{"name": "mirror"}]}}, {"gfd": {"imagePullSecrets": ["mirror"]}}),
    ],
    "tolerations_have_keys": [
        corrected("every taint", {"daemonsets": {"tolerations": [{"operator": "Exists"}]}}, {"daemonsets": {"tolerations": [{"key": "a", "operator": "Exists"}]}}),
        keys("no value", {"operator": {"tolerations": [{"key": "a", "operator": "Exists", "value": "b"}]}}, {"operator": {"tolerations": [{"key": "a", "value": "b"}]}}),
    ],
    "controllers_stay_off_gpu_nodes": [
        removed("hold a GPU node", operator={"tolerations": [{"operator": "Exists"}]}),
    ],
    "operator_version_is_supported": [
        keys("operator.version: .* we support 26.7.x. Use v26.7.0", {"operator": "v24.9.0"}, {"operator": "v26.7.0"}),
        keys("Remove it", {"operator": PREINSTALLED | {"version": "v25.3.0"}}, {"operator": PREINSTALLED}, "none"),
        keys("newer", {"operator": "27.1.0"}, {}, warns=WARNS),
    ],
    "operator_namespace_is_its_own": [
        keys("destroy.*createNamespace: false", {"operator": {"namespace": "kube-system"}}, {"operator": {"namespace": "kube-system", "createNamespace": False}}),
        keys("a new cluster has no namespace", {"operator": {"createNamespace": False}}, {}),
    ],
    "delivery_has_its_prerequisite": [
        keys("cluster.create: false", {"operator": {"delivery": delivery}}, {"operator": {"delivery": delivery}, "cluster": EXISTING["eks"]}, "eks")
        for delivery in ("argocd", "preinstalled")
    ],
    "argocd_can_read_the_chart": [
        keys("a path", *({"operator": {"delivery": "argocd"}, "charts": {"gpu-operator": where}} for where in ("./chart", "oci://example.com/charts")), "none"),
    ],
    "operator_keys_fit_delivery": [
        keys("operator.argocd: has no effect", {"operator": {"argocd": "cd"}}, {}),
        keys("operator.values", {"operator": PREINSTALLED | {"values": {"psa": {"enabled": True}}}}, {"operator": PREINSTALLED}, "none"),
        keys("operator.createNamespace", {"operator": PREINSTALLED | {"createNamespace": False}}, {"operator": PREINSTALLED}, "none"),
    ],
    "charts_are_ours": [
        keys("Did you mean gpu-operator", {"charts": {"gpu-operater": "./x"}}, {"charts": {"gpu-operator": "./x"}}),
        keys("operator.values", {"charts": {"gpu-operator": {"values": {"psa": {"enabled": True}}}}}, {"operator": {"values": {"psa": {"enabled": True}}}}),
        keys("must be https", {"charts": {"gpu-operator": "s3://x"}}, {"charts": {"gpu-operator": "oci://x"}}),
        keys("not installed", {"charts": {"network-operator": "./x"}}, {}, warns=WARNS),
    ],
    "mirror_has_a_host": [
        keys("Set registry.host", {"registry": {"all": True}}, {"registry": {"all": True, "host": "example.com"}}),
    ],
    "preinstalled_policy_agrees": [
        # tests/components/layers applies the patch.
        Case(stack("none", {"a": SLICED}, operator=PREINSTALLED), "kubectl patch", facts=LivePolicy({}),
             followed=stack("none", operator=PREINSTALLED)),
    ],
}
VALID = [
    values("eks", driver={"enabled": False}, gds={"enabled": False}, gfd={"enabled": False}),
    values("eks", driver={"enabled": False, "version": "550.54.14", "rdma": {"enabled": True}}),
    values("none", driver={"manager": {"repository": "mirror.example.com/nvidia"}}),
    values("none", {"driver": {"version": "580.173.02"}}, driver={"version": "580.173.02"}),
    values("none", {"driver": {"kernelModules": "open"}}, driver={"useOpenKernelModules": True}),
    values("none", cdi=NRI, toolkit={"version": "v1.21.0"}),
    values(pool=SLICED, devicePlugin={"config": SHARING_FILE}),
    values(devicePlugin={"enabled": False}),
    values(operator={"tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}]}),
    values(daemonsets={"labels": {"env": "prod", "enabled": "yes"}}, operator={"nodeSelector": {"env": "a"}}),
    stack("none", {"a": PLAIN["none"]}, operator=PREINSTALLED | {"values": {"devicePlugin": {"enabled": False}}}),
]
