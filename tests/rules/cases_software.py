"""Cases for the rules on drivers, sharing and MIG, and on software beside other software."""

from tests.rules.advice import ELSEWHERE, as_told
from tests.rules.stacks import WARNS, Case, mps, values
from tests.support import A100, EXISTING, PLAIN, SLICED, stack, stack_with_pool

GDS, PRECOMPILED = {"gds": {"enabled": True}}, {"usePrecompiled": True}
UNEVEN = {"machine": A100, "mig": {"layout": {"3g.40gb": 1, "2g.20gb": 2}}}
THEIRS = {"selector": {"a": "1"}, "gpu": "T4", "create": False, "software": False}
OURS = {"selector": {"a": "2"}, "gpu": "T4"}
NO_DISCOVERY = {"values": {"nfd": {"enabled": False}}}
CUT = {"nodeNames": ["n1"], "gpu": {"model": "H100", "count": 8}, "mig": "1g.10gb"}
SEVEN = "all-1g.10gb: [{devices: all, mig-enabled: true, mig-devices: {1g.10gb: 7}}]"


def pool(cloud, words, wrong, right, warns=False, **both):
    return Case(
        stack_with_pool(cloud, **both | wrong), words, warns, stack_with_pool(cloud, **both | right)
    )


def driver(**keys):
    return {"driver": keys}


def fields(**given):
    return {"overrides": {"nvidiaDriver": given}}


def layout(counts):
    return {"mig": {"layout": counts}}


def mig_file(entries, name="layouts"):
    text = f"{{version: v1, mig-configs: {{{entries}}}}}"
    config = {"name": name, "create": True, "data": {"config.yaml": text}}
    return values("none", CUT, migManager={"config": config})


# fmt: off
CASES = {
    "driver_options_have_an_effect": [
        pool("aks", "driver.version: has no effect", driver(version="580.173.02"), {}),
        pool("gke", "driver.kernelModules: has no effect", driver(kernelModules="open"), {}),
        pool("gke", "only a branch", driver(version="580"), {}),
        pool("none", "full version, such as 580.173.02", driver(version="latest"), driver(version="580.173.02")),
        pool("none", "software: false", driver(version="580.173.02"), {}, **THEIRS),
        Case(stack("none", {"a": driver(version="580.173.02")}, operator={"delivery": "preinstalled"}),
             "up to the preinstalled", followed=stack("none", operator={"delivery": "preinstalled"})),
    ],
    "os_fits_driver": [
        pool("gke", "ubuntu on GKE with driver: operator", {"os": "cos"}, {}, driver="operator"),
        pool("eks", "must be al2023", {"os": "ubuntu"}, {}),
    ],
    "one_driver_source_per_cluster": [
        Case(stack(cloud, {"a": PLAIN[cloud], "b": PLAIN[cloud] | {"driver": "operator"}}), f"pools.b.driver: .*{why}",
             followed=stack(cloud, dict.fromkeys("ab", PLAIN[cloud] | {"driver": "operator"})))
        for cloud, why in (("aks", "toolkit"), ("gke", "one directory"))
    ],
    "driver_supports_gpu": [
        pool("none", "Use 580.173.02", driver(version="595.91.07"), driver(version="580.173.02"), gpu="V100"),
        pool("none", "Use 580\\.$", driver(version="595"), driver(version="580"), gpu="P40", **fields(**PRECOMPILED)),
        pool("none", "too old for B200", driver(version="535.309.01"), {}, gpu="B200"),
        pool("none", "470 or older.*driver: cloud", {}, {"driver": "cloud"}, gpu="Tesla K80"),
        pool("none", "Use proprietary", driver(kernelModules="open"), driver(kernelModules="proprietary"), gpu="V100"),
        pool("none", "Use open", driver(kernelModules="proprietary"), driver(kernelModules="open"), gpu="B200"),
    ],
    "driver_overrides_reach_a_driver": [
        pool("aks", "installs no NVIDIADriver", fields(env=[]), {}),
        pool("none", "follows from the pool's selector", fields(nodeSelector={}), {}),
        pool("none", "gds: must be a map", fields(gds=True), fields(**GDS)),
        pool("none", "configMapName: .*drops it. Use name", fields(repoConfig={"configMapName": "a"}), fields(repoConfig={"name": "a"}), WARNS),
        pool("none", "Did you mean repoConfig", fields(repoConfg={"name": "a"}), fields(repoConfig={"name": "a"})),
    ],
    "gds_has_open_modules": [
        pool("none", "Use open", driver(kernelModules="proprietary"), driver(kernelModules="open"), **fields(**GDS)),
        pool("none", "cannot drive V100", fields(**GDS), {}, gpu="V100"),
    ],
    "precompiled_driver_has_an_image": [
        pool("none", "only a precompiled", driver(version=580), driver(version="580.173.02")),
        pool("none", 'Use "580"', driver(version="580.173.02"), driver(version="580"), **fields(**PRECOMPILED)),
        pool("none", "gds: does not work with usePrecompiled", fields(**GDS | PRECOMPILED), fields(**GDS)),
        pool("none", "gdrcopy: does not work", fields(gdrcopy={"enabled": True}, **PRECOMPILED), fields(**PRECOMPILED)),
    ],
    "replicas_are_in_range": [
        pool("eks", "pools.work.sharing.replicas: must be 2 or more", mps(1), mps(2)),
        pool("eks", "2 or more", {"sharing": "time-slicing"}, SLICED),
        pool("eks", "MPS takes 48", mps(49), mps(48)),
        pool("none", "MPS takes 16 on V100", mps(17), mps(16), gpu="V100"),
    ],
    "sharing_options_fit_mode": [
        pool("eks", "renameByDefault: has no effect", {"sharing": {"mode": "kuartis", "renameByDefault": True}}, {"sharing": "kuartis"}),
        pool("eks", "allowMultiGpu: has no effect", {"sharing": SLICED["sharing"] | {"allowMultiGpu": True}}, SLICED),
    ],
    "mps_does_not_work_on_mig": [
        Case(stack_with_pool("aks", machine=A100, mig="1g.10gb", **sharing), "time-slicing", followed=as_told(r"Use (.*)\."))
        for sharing in (mps(2), {"sharing": "kuartis"})
    ],
    "mig_profile_fits_gpu": [
        pool("aks", "pools.work.mig: .* 1g.10gb, 1g.20gb, 2g.20gb", {"mig": "2g.10gb"}, {"mig": "2g.20gb"}, machine=A100),
        pool("aks", "has no 1g.5gb", layout({"1g.5gb": 1, "3g.40gb": 1}), layout({"1g.10gb": 1, "3g.40gb": 1}), machine=A100),
        pool("aks", "has no MIG", {"mig": "1g.5gb"}, SLICED),
        pool("none", "A100-40GB or A100-80GB", {"gpu": "A100"}, {"gpu": "A100-80GB"}, mig="1g.10gb"),
        pool("none", "unchecked", {}, {"gpu": "H100"}, WARNS, mig="1g.10gb"),
        Case(stack_with_pool("aks", machine="Standard_NC144ds_xl_RTXPRO6000BSE_v6", mig="1g.24gb"), "GRID", WARNS, ELSEWHERE),
        pool("none", "gpu: is required", {}, {"gpu": {"model": "H100", "count": 8}}, mig="all-balanced"),
        pool("none", "what all-balanced gives.*layout", {"gpu": "H800"}, {"gpu": "H100"}, mig="all-balanced"),
    ],
    "mig_layout_fits_gpu": [
        pool("aks", "takes 7 compute and 9 memory slices, and one A100-80GB has 7 and 8",
             layout({"3g.40gb": 2, "1g.10gb": 1}), layout({"3g.40gb": 2}), machine=A100),
        pool("none", "takes 5 compute .* has 4", layout({"2g.12gb": 2, "1g.6gb": 1}), layout({"2g.12gb": 2}), gpu="A30"),
    ],
    "uneven_mig_suits_the_other_pools": [
        Case(stack("aks", {"a": UNEVEN, "b": PLAIN["aks"] | mps(2)}), "pools.b.sharing: .*Use mode: time-slicing",
             followed=stack("aks", {"a": UNEVEN, "b": PLAIN["aks"] | SLICED})),
        Case(stack("aks", {"a": UNEVEN, "b": UNEVEN | {"mig": "1g.10gb"}}), "pools.b.mig: .*nvidia.com/mig-1g.10gb", WARNS,
             stack("aks", {"a": UNEVEN, "b": UNEVEN | {"mig": "1g.10gb"}}, operator={"values": {"mig": {"strategy": "mixed"}}})),
    ],
    "users_mig_file_has_every_pool": [
        Case(mig_file("all-disabled: [{devices: all, mig-enabled: false}]"), "migManager.config: .*all-1g.10gb.*{1g.10gb: 7}", followed=mig_file(SEVEN)),
        Case(mig_file(SEVEN, name=""), "config.name: is required", followed=mig_file(SEVEN)),
        Case(values("none", CUT, migManager={"config": {"name": "mine"}}), "must have all-1g.10gb", WARNS, values("none", CUT)),
    ],
    "nodes_run_containers": [
        pool("none", "pools.work.labels.nvidia.com/gpu.workload.config", {"labels": {"nvidia.com/gpu.workload.config": kind}}, {}, nodeNames=["n1"])
        for kind in ("vm-passthrough", "vm-vgpu")
    ],
    "operands_keep_off": [
        Case(stack("none", {"a": THEIRS, "b": OURS}), "nvidia.com/gpu.deploy.operands=false", WARNS, ELSEWHERE),
        Case(stack("none", {"a": THEIRS, "b": OURS}, operator=NO_DISCOVERY), "before pulumi up", WARNS,
             stack("none", {"a": THEIRS | {"nodeNames": ["n1"]}, "b": OURS}, operator=NO_DISCOVERY)),
    ],
    "other_discovery_sees_every_pool": [
        Case(stack("eks", operator=NO_DISCOVERY), "a new cluster", WARNS, stack("eks")),
        Case(stack("eks", operator=NO_DISCOVERY, cluster=EXISTING["eks"]), "tolerate nvidia.com/gpu=present:NoSchedule", WARNS, ELSEWHERE),
    ],
    "kuartis_settings_fit": [
        pool("eks", "follows from sharing: kuartis", {"labels": {"k8s.kuartis.com/accelerator": "vgpu"}}, {"sharing": "kuartis"}),
        pool("eks", "shares nothing", {"sharing": {"mode": "kuartis", "replicas": 1}}, {}, WARNS),
    ],
    "agents_name_their_pools": [
        Case(stack("none", {"a": THEIRS, "b": OURS}, agents={"x": {"image": "x:1", "pools": ["a"]}}), "software: false",
             followed=stack("none", {"a": THEIRS, "b": OURS}, agents={"x": {"image": "x:1", "pools": ["b"]}})),
    ],
    "software_has_a_pool": [
        Case(stack("none", {"a": THEIRS}, **{key: value}), f"{key}: has nowhere to run", followed=stack("none", {"a": THEIRS}))
        for key, value in (("agents", {"probe": "probe:1"}), ("monitoring", "true"))
    ],
}
VALID = [
    stack("none", {"a": THEIRS | SLICED}),
    stack("none", {"a": OURS}, operator=NO_DISCOVERY),
    stack_with_pool("none", gpu="P40"),
    stack_with_pool("aks", **UNEVEN | SLICED),
    stack_with_pool("none", nodeNames=["n1"], labels={"nvidia.com/gpu.workload.config": "container"}),
]
