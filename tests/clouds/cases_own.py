"""Cases for the rules of cloud: none."""

from tests.support import (
    stack,
)

# fmt: off
CASES = {
    "cluster_is_named": [
        (stack("none", cluster={}), "cluster.kubeconfig: or cluster.context"),
    ],
    "nothing_to_tag": [
        (stack("none", tags={"a": "b"}), "nothing to tag"),
    ],
}
