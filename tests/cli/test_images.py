import pytest

from gpufleet import cli
from gpufleet.addons import ADDONS
from gpufleet.catalog.chart_images import CHART_IMAGES, OPERATOR_IMAGES, UNMET_BY_DEFAULT
from gpufleet.merging import dig
from tests.support import FAST, PLAIN, ROCE, write_stack

MIRROR = {"host": "mirror.example.com/gpu", "all": True}
QUEUES = {"team": {"namespaces": ["ml"], "quota": {"a": 8}}}
WIDE = {
    "aks": {"a": FAST["aks"] | {"driver": "operator"}},
    "gke": {"a": FAST["gke"], "b": ROCE},
    "eks": {"a": FAST["eks"], "b": PLAIN["eks"] | {"nodes": {"max": 2}}},
    "none": {"a": {"sharing": "kuartis", "gpu": {"model": "T4", "count": 8}}},
}


@pytest.fixture
def images(tmp_path, capsys):
    def run(cloud, *flags, pools=None, status=0, **keys):
        path = write_stack(tmp_path, cloud, pools, **keys)
        assert cli.main(["images", str(path), *flags]) == status
        out, err = capsys.readouterr()
        return out.splitlines(), err

    return run


@pytest.mark.parametrize("cloud", WIDE)
def test_the_pairs_lead_from_every_public_image_to_what_the_cluster_pulls(images, cloud):
    keys = {"pools": WIDE[cloud], "agents": {"probe": "busybox:1"}, "queues": QUEUES}
    public, _ = images(cloud, "--workloads", **keys)
    pulled, _ = images(cloud, "--workloads", registry=MIRROR, **keys)
    lines, _ = images(cloud, "--workloads", "--pairs", registry=MIRROR, **keys)
    pairs = dict(map(str.split, lines))
    assert (sorted(pairs), sorted(pairs.values())) == (public, pulled)
    assert pairs.pop("busybox:1") == "mirror.example.com/gpu/library/busybox:1"
    assert all(b == f"{MIRROR['host']}/{a.partition('/')[2]}" for a, b in pairs.items())
    assert "registry.k8s.io/kueue/kueue:v0.19.2" in public
    assert not any("cos-nvidia-installer" in image for image in public)


def test_a_users_repository_is_redirected_unless_it_is_on_the_mirror(images):
    given = {"gfd": {"repository": "mirror.example.com/mine"}, "toolkit": {"repository": "a.io"}}
    pulled, _ = images("none", registry=MIRROR, operator={"values": given})
    assert "mirror.example.com/mine/k8s-device-plugin:v0.20.0" in pulled
    assert "mirror.example.com/gpu/container-toolkit:v1.20.0" in pulled


def test_a_mirror_on_nvidias_own_registry_serves_the_charts_too(images):
    pulled, _ = images("none", registry={"host": "nvcr.io/acme", "all": True})
    assert all(image.startswith("nvcr.io/acme/") for image in pulled)


def test_a_mirror_of_some_images_says_so(images):
    lines, said = images("none", "--pairs", registry="example.com")
    driver = "nvidia/driver:595.91.07-ubuntu24.04"
    assert lines == [f"nvcr.io/{driver} example.com/{driver}"]
    assert "registry.all: true" in said


def test_what_a_tag_depends_on_is_asked_for_or_said_to_be_assumed(images):
    assert "ubuntu24.04" in images("none")[1]
    pulled, said = images("none", "--os", "rhel9")
    assert ("nvcr.io/nvidia/driver:595.91.07-rhel9" in pulled, said) == (True, "")

    assert "--kubernetes" in images("eks", pools=WIDE["eks"])[1]
    pulled, said = images("eks", "--kubernetes", "1.34", pools=WIDE["eks"])
    assert ("registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5" in pulled, said) == (True, "")

    pools = {"a": {"overrides": {"nvidiaDriver": {"usePrecompiled": True}}}}
    assert "--kernel: is required" in images("none", pools=pools, status=2)[1]
    pulled, _ = images("none", "--kernel", "6.8.0-60-generic", pools=pools)
    assert "nvcr.io/nvidia/driver:595-6.8.0-60-generic-ubuntu24.04" in pulled


def test_argo_cd_pulls_what_helm_does_and_a_preinstalled_operator_is_left_out(images):
    assert images("none", operator={"delivery": "argocd"}) == images("none")
    pulled, said = images("none", operator={"delivery": "preinstalled"})
    assert (pulled, "preinstalled" in said) == ([], True)


def test_pairs_need_a_mirror(images):
    assert "Set gpufleet:registry" in images("none", "--pairs", status=2)[1]


def test_every_chart_has_its_images():
    assert {addon.chart.name for addon in ADDONS if addon.chart} <= CHART_IMAGES.keys()


def test_the_operators_images_are_those_of_its_values(upstream):
    real = upstream.values("gpu-operator-v26.7.0")
    for image in OPERATOR_IMAGES.values():
        if image.name:
            section = dig(real, *image.section.split("."))
            named = [section.get(key, "") for key in ("repository", "image", "version")]
            assert named == [image.repository, image.name, image.tag]
        for path, wanted in image.needs or ():
            is_met = dig(real, *path.split(".")) == wanted
            assert is_met == ((path, wanted) not in UNMET_BY_DEFAULT), path
