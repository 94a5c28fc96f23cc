import threading
from http.server import ThreadingHTTPServer
from typing import NamedTuple

import pytest

from components.aks import preflight as azure
from components.common.preflight import preflight
from components.gke import preflight as google
from gpufleet.api import build_plan
from gpufleet.problems import RefusedError
from tests.components.preflight.accounts import ACCOUNTS, TOKEN, ZONES, AccountMocks, RestHandler
from tests.support import PLAIN, stack


class Outcome(NamedTuple):
    errors: str
    warnings: list[str]
    mocks: AccountMocks
    requests: list[str]

    @property
    def verdict(self):
        return "refused" if self.errors else "warned" if self.warnings else "silent"

    @property
    def text(self):
        return "\n".join((self.errors, *self.warnings))


@pytest.fixture(scope="session")
def rest_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), RestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def check(rest_server, monkeypatch):
    """Runs the preflight of a stack with one ordinary pool, `work`, against a made-up account."""
    address = f"http://127.0.0.1:{rest_server.server_port}"
    monkeypatch.setattr(azure, "HOSTS", {"": address})
    monkeypatch.setattr(google, "COMPUTE", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(cloud, pool=None, keys=None, program=preflight, **answers):
        account = rest_server.account = ACCOUNTS[cloud](cloud, **answers)
        ordinary = PLAIN[cloud] | {"zones": [ZONES[cloud][0]]}
        config = stack(cloud, **{"pools": {"work": ordinary | (pool or {})}} | (keys or {}))
        plan, mocks, errors = build_plan(config), AccountMocks(account), ""

        def then_let_slow_answers_come():
            try:
                program(plan)
            finally:
                account.may_answer.set()

        try:
            mocks.run(then_let_slow_answers_come, config)
        except RefusedError as refused:
            errors = str(refused)
        outcome = Outcome(errors, mocks.warnings, mocks, account.requests)
        assert not account.faults
        assert TOKEN not in outcome.text
        return outcome

    return run
