import os

import pytest

from tests.upstream import Upstream

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def upstream(pytestconfig):
    # Plain `pytest` downloads nothing. The Makefile's targets choose other markers.
    return Upstream(may_download=pytestconfig.option.markexpr not in pytestconfig.getini("addopts"))
