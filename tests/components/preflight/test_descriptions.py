"""The checks on made-up answers can fail."""

import pytest

from tests.components.preflight.descriptions import check_azure, check_google, check_invoke

USAGES = "/subscriptions/s/providers/Microsoft.Compute/locations/l/usages"
CLUSTER = "aws:eks/getCluster:getCluster"


@pytest.mark.parametrize(
    ("check", "arguments"),
    [
        (check_azure, (USAGES, {"value": [{"name": {"valu": "cores"}}]})),
        (check_azure, (USAGES.replace("locations", "regions"), {"value": []})),
        (check_google, ("/projects/p/regions/r", {}, {"quotas": [{"metric": "NVIDIA_L5_GPUS"}]})),
        (check_google, ("/projects/p/regions/r", {}, {"quotas": [{"used": 1}]})),
        (check_invoke, (CLUSTER, {"clusterName": "a"}, {})),
        (check_invoke, (CLUSTER, {"name": "a"}, {"kubernetesVersion": "1.35"})),
    ],
)
def test_a_misspelling_is_caught(check, arguments):
    with pytest.raises((AssertionError, KeyError)):
        check(*arguments)
