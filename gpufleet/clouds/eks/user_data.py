"""A node's user data. EKS merges it with its own bootstrap, and takes only MIME for that."""

import base64
from typing import Any

# Local NVMe, where there is any, then holds images and ephemeral storage.
NODE_CONFIG = """\
apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  instance:
    localStorage:
      strategy: RAID0
"""
_HEADER = 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="gpufleet"\n\n'
_NODE_CONFIG_TYPE = "application/node.eks.aws"


def decoded(given: Any) -> str | None:
    """Returns the text of an override, or None if it is not text in base64."""
    try:
        return base64.b64decode("".join(str(given).split()), validate=True).decode()
    except ValueError:
        return None


def _content_type(text: str) -> str | None:
    if text.startswith("#!"):
        return 'text/x-shellscript; charset="utf-8"'
    if text.startswith("#cloud-config"):
        return 'text/cloud-config; charset="utf-8"'
    is_node_config = "kind: NodeConfig" in text and "multipart/" not in text
    return _NODE_CONFIG_TYPE if is_node_config else None


def user_data(given: Any) -> Any:
    """Returns ours with the user's script or NodeConfig added. Their own MIME is sent as it is."""
    parts = [(_NODE_CONFIG_TYPE, NODE_CONFIG)]
    if given:
        text = decoded(given) or ""
        if not (kind := _content_type(text)):
            return given
        parts.append((kind, text))
    body = "".join(f"--gpufleet\nContent-Type: {kind}\n\n{text}\n" for kind, text in parts)
    return base64.b64encode(f"{_HEADER}{body}--gpufleet--\n".encode()).decode()
