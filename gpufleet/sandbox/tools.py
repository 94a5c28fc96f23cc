"""Installs the sandbox's programs into a per-user cache."""

import asyncio
import fcntl
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import tempfile
import threading
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from http.client import HTTPException
from importlib import metadata
from pathlib import Path

from gpufleet.problems import FailedError
from gpufleet.progress import Update, say, step
from gpufleet.sandbox.processes import run, started

CONDA_PACKAGES = (
    "etcd==3.4.16",
    "kubernetes-server==1.34.3",
    "kubernetes-client==1.34.3",
    "kubernetes-helm==3.19.0",
    "openssl==3.6.5",
    "pulumi-core==3.125.0",
    "pulumi-sdk-python==3.125.0",
)
CONTROL_PLANE = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
_CLIENTS = ("openssl", "kubectl", "helm", "pulumi", "pulumi-language-python")
GO_PACKAGE = "go-nocgo==1.26.3"
KUBERNETES_PROVIDER = "pulumi-resource-kubernetes"
# Pulumi asks these for a provider's release, in this order.
RELEASE_HOSTS = ("https://api.github.com", "https://get.pulumi.com")
SECONDS_TO_ANSWER = 3
_COMPLETE = ".complete"


def cache_dir() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("GPUFLEET_CACHE") or user_cache / "gpufleet").resolve()


@contextmanager
def lock_file(folder: Path) -> Iterator[int]:
    """Opens the file that guards a folder of the cache. This is the first write of any command."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(f"{folder}.lock", os.O_WRONLY | os.O_CREAT, 0o600)
    except OSError as error:
        raise FailedError(
            f"The sandbox cannot write to {cache_dir()}: {error.strerror}. "
            "Set GPUFLEET_CACHE to a folder that you can write to, with 2 GB free."
        ) from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def offline() -> bool:
    return os.environ.get("GPUFLEET_OFFLINE", "") not in ("", "0")


@cache
def is_reachable(url: str) -> bool:
    """Whether a server answers soon. Helm and Pulumi would wait and retry for minutes."""
    answered = threading.Event()

    def ask() -> None:
        with suppress(OSError, HTTPException):
            with suppress(urllib.error.HTTPError):  # a 404 is an answer too
                request = urllib.request.Request(url, method="HEAD")
                urllib.request.urlopen(request, timeout=SECONDS_TO_ANSWER).close()
            answered.set()

    # In a thread, because the socket's timeout does not cover the lookup of the name.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(SECONDS_TO_ANSWER)
    return answered.is_set()


def program(name: str) -> Path:
    """Returns the path of one of the sandbox's programs, and installs it on first use."""
    if name == "pulumi" and (on_path := shutil.which(name)):
        return Path(on_path)
    if name == KUBERNETES_PROVIDER:
        return ready_made_provider() or _built_provider()
    return conda_environment(CONDA_PACKAGES) / "bin" / name


def check_programs() -> None:
    """Fails with the fix if an installed program is missing, does not start or crashes."""
    prefix, provider = _prefix(CONDA_PACKAGES), _provider_path()
    programs = {prefix / "bin" / name: prefix for name in (*CONTROL_PLANE, *_CLIENTS)}
    for path, folder in (programs | {provider: provider.parent}).items():
        if (folder / _COMPLETE).exists() and not _starts(path):
            # A program is a hard link to its download, so that is broken too.
            removal = shlex.join(map(str, ("rm", "-rf", folder, cache_dir() / "downloads")))
            raise FailedError(
                f"The cached program {path} is broken. Run this, and the sandbox will install it "
                f"again:\n{removal}"
            )


def _starts(path: Path) -> bool:
    try:
        status = subprocess.run([path, "--help"], capture_output=True, timeout=60).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
    return 0 <= status < 126  # below is a signal, and above is the loader's failure


def _prefix(packages: Sequence[str]) -> Path:
    return cache_dir() / "tools" / hashlib.sha256(" ".join(packages).encode()).hexdigest()[:10]


def conda_environment(packages: Sequence[str]) -> Path:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise FailedError(
            f"The sandbox needs Linux on x86-64, and this is {platform.system()} on "
            f"{platform.machine()}. `gpufleet plan` and `gpufleet render` work anywhere."
        )
    prefix = _prefix(packages)
    with _installing(prefix) as missing:
        if missing:
            with step(f"Installing from conda-forge: {', '.join(packages)}") as update:
                asyncio.run(_install(packages, prefix, update))
    return prefix


async def _install(packages: Sequence[str], prefix: Path, update: Update) -> None:
    import rattler

    downloads = cache_dir() / "downloads"
    try:
        records = await rattler.solve(
            ["conda-forge"],
            packages,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        install = asyncio.ensure_future(
            rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
        )
        while not install.done():
            update("packages", len(list(prefix.glob("conda-meta/*.json"))), len(records))
            await asyncio.wait([install], timeout=0.5)
        install.result()
    except Exception as error:  # rattler's errors share no base class
        raise FailedError(
            f"The sandbox needs packages from https://conda.anaconda.org/conda-forge: {error}"
        ) from error


def _provider_version() -> str:
    return metadata.version("pulumi-kubernetes")


def _provider_path() -> Path:
    folder = cache_dir() / "tools" / f"kubernetes-provider-{_provider_version()}"
    return folder / KUBERNETES_PROVIDER


def ready_made_provider() -> Path | None:
    """Returns the real Kubernetes provider if it is cached or can be downloaded."""
    binary = _provider_path()
    if (binary.parent / _COMPLETE).exists():
        return binary
    if offline() or not any(map(is_reachable, RELEASE_HOSTS)):
        return None
    pulumi, version = program("pulumi"), _provider_version()
    try:
        with _installing(binary.parent) as missing, tempfile.TemporaryDirectory() as home:
            if missing:
                with step(f"Downloading the Kubernetes provider {version}") as update:
                    run(
                        [pulumi, "plugin", "install", "resource", "kubernetes", version],
                        os.environ | {"PULUMI_HOME": home, "PULUMI_SKIP_UPDATE_CHECK": "true"},
                        tick=update,
                        timeout=300,
                    )
                shutil.move(f"{home}/plugins/resource-kubernetes-v{version}/{binary.name}", binary)
    except FailedError as error:
        say(str(error))
        return None
    return binary


def _built_provider() -> Path:
    binary = _provider_path()
    with _installing(binary.parent) as missing:
        if missing:
            _build_provider(binary)
    return binary


def _build_provider(binary: Path) -> None:
    go, scratch = conda_environment([GO_PACKAGE]) / "bin" / "go", cache_dir() / "downloads" / "go"
    source = Path(__file__).parent / "kubernetes_provider"
    environment = {key: value for key, value in os.environ.items() if key != "GOROOT"} | {
        "CGO_ENABLED": "0",
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "-buildvcs=false -modcacherw",
        "GOCACHE": str(scratch / "build"),
        "GOMODCACHE": str(scratch / "modules"),
    }
    with step("Downloading the Kubernetes provider's Go modules") as update:
        listing = run([go, "list", "-deps", "."], environment, source, tick=update)
    total = sum(not line.startswith("go: ") for line in listing.splitlines())
    # Unoptimised code compiles much sooner, and the provider mostly waits on the API server.
    flags = ["-gcflags=all=-N -l -dwarf=false"]
    flags += [f"-ldflags=-s -w -X main.version={_provider_version()}"]
    with (
        step("Building the Kubernetes provider. This takes minutes, once.") as update,
        started([go, "build", "-v", *flags, "-o", binary, "."], environment, source) as build,
    ):
        lines = []
        for line in build.stdout or ():
            lines.append(line)
            update("packages", len(lines), total)
        if build.wait():
            raise FailedError("go build failed:\n" + "".join(lines[-30:]))
    shutil.rmtree(scratch)  # several GB


@contextmanager
def _installing(folder: Path) -> Iterator[bool]:
    """Yields whether the folder must be filled, so that a cut-off install is done again."""
    complete = folder / _COMPLETE
    if complete.exists():
        yield False
        return
    with lock_file(folder) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        yield not complete.exists()
        complete.touch()
