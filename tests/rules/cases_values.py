"""Cases for the rules on chart values and on the operator's driver."""

from tests.rules.stacks import mps, values
from tests.support import (
    FAST,
    stack,
    stack_with_pool,
)

# fmt: off
CASES = {
    "values_take_effect": [
        (values(driver={"useOpenKernelModules": True}), "useOpenKernelModules: .*kernelModuleType"),
        (values("eks", driver={"enabled": True}), "driver.enabled: contradicts .* pools.NAME.driver"),
        (values(toolkit={"enabled": True}), "toolkit.enabled: contradicts"),
        (values(nfd={"enabled": False}), "nfd.enabled: contradicts"),
        (values(devicePlugin={"config": {"default": "any"}}), "pools.NAME.sharing"),
        (values(pool=mps(2), mig={"strategy": "mixed"}), "mig.strategy: contradicts"),
        (values("none", driver={"version": "580.173.02"}), "pools.NAME.driver.version"),
        (values("none", driver={"env": [{"name": "A", "value": "b"}]}), "NVIDIADriver"),
        (values("none", gds={"enabled": True}), "NVIDIADriver"),
        (values("gke", toolkit={"env": [{"name": "RUNTIME_CONFIG_SOURCE", "value": "command"}]}), "contradicts"),
        (values(dcgmExportr={"enabled": False}), "Did you mean dcgmExporter.enabled"),
        (values(**{"psa.enabled": True}), "Nest its parts"),
        (stack("aks", operator={"version": "v26.7.2", "values": {"toolkit": False}}), "toolkit: must be a map"),
        (values(mig={"strategy": "Mixed"}), "must be single or mixed"),
        (values(sandboxWorkloads={"enabled": True, "defaultWorkload": "vm-passthrough"}), "must be container"),
    ],
    "chart_values_agree": [
        (stack("aks", {"a": FAST["aks"]}, charts={"network-operator": {"values": {"nfd": {"enabled": True}}}}), "nfd.enabled"),
    ],
    "values_are_plain_data": [
        (values(daemonsets={"annotations": {"a": "{{ fail 1 }}"}}), "template"),
        (values(extraObjects=[{"data": {"a": "{{ .Values }}"}}]), "template"),
        (values(operator={"resources": None}), "is null"),
        (values(daemonsets={"tolerations": {"key": "a"}}), "list of maps"),
        (values(psa={"enabled": "no"}), "true or false"),
    ],
    "tolerations_have_keys": [
        (values(daemonsets={"tolerations": [{"operator": "Exists"}]}), "every taint"),
        (stack("aks", operator={"tolerations": [{"key": "a", "operator": "Exists", "value": "b"}]}), "no value"),
    ],
    "controllers_stay_off_gpu_nodes": [
        (values(operator={"tolerations": [{"operator": "Exists"}]}), "hold a GPU node"),
    ],
    "driver_overrides_reach_a_driver": [
        (stack_with_pool("aks", overrides={"nvidiaDriver": {"env": []}}), "installs no NVIDIADriver"),
        (stack_with_pool("none", overrides={"nvidiaDriver": {"nodeSelector": {}}}), "follows from"),
        (stack_with_pool("none", overrides={"nvidiaDriver": {"repoConfg": {}}}), "Did you mean repoConfig"),
    ],
    "driver_supports_gpu": [
        (stack_with_pool("none", gpu="V100", driver={"version": "595.91.07"}), "Use 580.173.02"),
        (stack_with_pool("none", gpu="V100", driver={"kernelModules": "open"}), "Use proprietary"),
        (stack_with_pool("none", gpu="B200", driver={"kernelModules": "proprietary"}), "Use open"),
    ],
}
VALID = [
    values("eks", driver={"enabled": False}, gds={"enabled": False}, gfd={"enabled": False}),
    values("none", driver={"manager": {"repository": "mirror.example.com/nvidia"}}),
    values(operator={"tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}]}),
    values(daemonsets={"labels": {"env": "prod", "enabled": "yes"}}, operator={"nodeSelector": {"env": "a"}}),
]
