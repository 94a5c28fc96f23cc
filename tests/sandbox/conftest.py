import os
from contextlib import contextmanager

import pytest

from gpufleet.problems import FailedError
from gpufleet.sandbox.session import Sandbox
from gpufleet.sandbox.tools import KUBERNETES_PROVIDER, program


def installed(name):
    try:
        return program(name)
    except FailedError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def programs():
    installed("etcd")


@pytest.fixture(scope="session")
def real_provider(programs):
    return installed(KUBERNETES_PROVIDER)


@pytest.fixture(scope="session")
def sandbox_of(tmp_path_factory, real_provider):
    """A running sandbox, loaded with a stack. `up` is left to the test."""

    @contextmanager
    def running(config):
        sandbox = Sandbox(config, tmp_path_factory.mktemp("sandbox") / "box")
        try:
            sandbox.start()
            sandbox.load(config)
            yield sandbox
        finally:
            sandbox.stop()

    return running
