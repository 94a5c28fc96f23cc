"""`gpufleet sandbox up`, `down` and `install`."""

import fcntl
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from gpufleet.api import build_plan
from gpufleet.live.kube import Api, daemon_set_of, labels_of, name_of
from gpufleet.problems import FailedError
from gpufleet.progress import say
from gpufleet.sandbox.nodes import GROUP, NODES
from gpufleet.sandbox.session import STAND_IN_PROVIDER, Sandbox
from gpufleet.sandbox.supervisor import KEEP, NO_OPERATORS
from gpufleet.sandbox.tools import KUBERNETES_PROVIDER, check_programs, lock_file, program
from gpufleet.spec.config import StackConfig


@contextmanager
def _sandbox_of(config: StackConfig) -> Iterator[Sandbox]:
    """Yields the stack's sandbox, which no other command may use meanwhile."""
    sandbox = Sandbox(config, show=True)
    with lock_file(sandbox.folder) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FailedError(
                f"Another `gpufleet sandbox` command is working on the stack {config.stack}. "
                "Wait until it ends, and try again."
            ) from None
        # The last command may have been killed. Only a sandbox that it kept is of any use.
        sandbox.engine.kill()
        if not ((sandbox.folder / KEEP).exists() and sandbox.control_plane.is_running()):
            sandbox.stop()
        with _stopping_unless_kept(sandbox):
            try:
                yield sandbox
            except FailedError:
                check_programs()
                raise


@contextmanager
def _stopping_unless_kept(sandbox: Sandbox) -> Iterator[None]:
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    previous = {number: signal.signal(number, signal.default_int_handler) for number in signals}
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)  # a second Ctrl-C must not cut this short
        if not (sandbox.folder / KEEP).exists():
            sandbox.stop()
            say("The sandbox has stopped.")
        for number, handler in previous.items():
            signal.signal(number, handler)


def up(config: StackConfig, keep: bool, operators: bool) -> None:
    """Starts a sandbox, or updates the one that is running. That one stays even if this fails."""
    build_plan(config)  # refuse before anything is downloaded
    with _sandbox_of(config) as sandbox:
        if not sandbox.control_plane.is_running():
            sandbox.start()
        (sandbox.folder / NO_OPERATORS).unlink(missing_ok=True)
        if not operators:
            (sandbox.folder / NO_OPERATORS).touch()
        sandbox.recover()
        sandbox.load(config)
        sandbox.up()
        print(f"\n{table(sandbox.api)}\n", flush=True)
        say("No cloud, GPU or container took part: nodes, kubelets and operators are stand-ins.")
        if (sandbox.folder / STAND_IN_PROVIDER).exists():
            say("So is the Kubernetes provider, as its release was not downloaded.")
            say("To give new sandboxes the real one, run: gpufleet sandbox install")
        if keep:
            (sandbox.folder / KEEP).touch()
        if (sandbox.folder / KEEP).exists():
            kubeconfig, stack = sandbox.control_plane.kubeconfig, shlex.quote(str(config.path))
            print(f"export KUBECONFIG={shlex.quote(str(kubeconfig))}", flush=True)
            say(f'Check it: gpufleet verify {stack} --kubeconfig "$KUBECONFIG"')
            say(f"Stop it:  gpufleet sandbox down {stack}")


def down(config: StackConfig) -> None:
    with _sandbox_of(config) as sandbox:
        try:
            if sandbox.control_plane.is_running():
                sandbox.recover()
                sandbox.destroy()
        finally:
            (sandbox.folder / KEEP).unlink(missing_ok=True)


def install() -> None:
    """Installs every program, and builds the Kubernetes provider if it cannot be downloaded."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the build ends with us
    program("etcd")
    program(KUBERNETES_PROVIDER)
    check_programs()
    say("The sandbox's programs and the real Kubernetes provider are installed.")


def daemon_sets_by_pool(api: Api) -> dict[str, set[str]]:
    pool_of = {name_of(node): labels_of(node).get(GROUP, "") for node in api.items(NODES)}
    landed: dict[str, set[str]] = {pool: set() for pool in pool_of.values()}
    for pod in api.items("/api/v1/pods"):
        if (name := daemon_set_of(pod)) and pod["spec"].get("nodeName") in pool_of:
            landed[pool_of[pod["spec"]["nodeName"]]].add(name)
    return landed


def table(api: Api) -> str:
    """Read from the cluster, and not from the plan."""
    nodes = api.items(NODES)
    rows: list[tuple[str, ...]] = [("POOL", "NODES", "EACH ADVERTISES", "DAEMONSETS")]
    for pool, landed in sorted(daemon_sets_by_pool(api).items()):
        members = [node for node in nodes if labels_of(node).get(GROUP, "") == pool]
        amounts = (node["status"].get("allocatable", {}) for node in members)
        offers = {f"{name}: {n}" for each in amounts for name, n in each.items() if "/" in name}
        columns = ([pool], list(map(name_of, members)), sorted(offers), sorted(landed))
        rows += zip_longest(*(column or ["-"] for column in columns), fillvalue="")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
