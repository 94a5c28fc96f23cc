"""The fields of an NVIDIADriver's spec that the plan leaves to the user."""

_IMAGE = ("env", "image", "imagePullPolicy", "imagePullSecrets", "repository", "version")
_PROBE = (
    "failureThreshold",
    "initialDelaySeconds",
    "periodSeconds",
    "successThreshold",
    "timeoutSeconds",
)
# The keys of each map that takes only some. A test compares them with the CRD.
KEYS_OF_FIELD = {
    **dict.fromkeys(
        ("certConfig", "kernelModuleConfig", "repoConfig", "virtualTopologyConfig"), ("name",)
    ),
    **dict.fromkeys(("gds", "gdrcopy"), ("args", "enabled", *_IMAGE)),
    **dict.fromkeys(("livenessProbe", "readinessProbe", "startupProbe"), _PROBE),
    "licensingConfig": ("name", "nlsEnabled", "secretName"),
    "manager": _IMAGE,
    "rdma": ("enabled", "useHostMofed"),
    "resources": ("limits", "requests"),
    "upgradePolicy": (
        "autoUpgrade",
        "drain",
        "maxParallelUpgrades",
        "maxUnavailable",
        "podDeletion",
        "waitForCompletion",
    ),
}
NVIDIA_DRIVER_FIELDS: dict[str, type] = {
    **dict.fromkeys((*KEYS_OF_FIELD, "annotations", "labels", "podSecurityContext"), dict),
    **dict.fromkeys(("args", "env", "imagePullSecrets"), list),
    **dict.fromkeys(("hostNetwork", "usePrecompiled"), bool),
    **dict.fromkeys(
        ("image", "imagePullPolicy", "priorityClassName", "repository", "secretEnv"), str
    ),
}
