"""Drives one real provider with OpenTofu."""

import json
import re
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

from gpufleet.sandbox.processes import wait_until
from tests.providers.terraform import ADDRESS

PACKAGES = (
    "opentofu==1.11.5",
    "terraform-provider-google==7.33.0",
    "terraform-provider-aws==6.46.0",
)
_LOG_LEVELS = ("TF_LOG", "TF_LOG_SDK", "TF_LOG_PROVIDER_AWS", "TF_LOG_PROVIDER_GOOGLE")


class Planned(NamedTuple):
    """What the provider would do to one resource."""

    actions: list[str]
    # The dotted paths of the attributes that get another value.
    paths: set[str]


def _changed(before, after, unknown, path=""):
    if unknown is True:
        # An ID or an ARN is merely recomputed, but a new version of a template is a change.
        yield from [path] if path == "launch_template.version" else []
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            inner = unknown.get(key) if isinstance(unknown, dict) else None
            yield from _changed(before.get(key), after.get(key), inner, f"{path}.{key}".lstrip("."))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after) == 1:
        yield from _changed(before[0], after[0], unknown and unknown[0], path)
    elif before != after and (before or after):
        yield path


class Tofu:
    """A working directory. Errors come back by the address of their resource."""

    def __init__(self, tools, provider, folder, proxy):
        self._tofu, self._folder, self._provider = tools / "bin" / "tofu", folder, provider
        self._source = f"registry.terraform.io/hashicorp/{provider}"
        (self._plugin,) = tools.glob(f"plugins/{self._source}/*/*/terraform-provider-*")
        self.settings = {}
        # No credential of the user's is passed on, and the proxy refuses every other host.
        self._environment = {
            "HOME": str(folder),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "GCE_METADATA_HOST": proxy.removeprefix("http://"),
            "HTTP_PROXY": proxy,
            "HTTPS_PROXY": proxy,
        }

    @contextmanager
    def running(self):
        """Keeps one provider up. OpenTofu would start it several times for each command."""
        log = self._folder / "provider.log"

        def announcement():
            return re.search(r"TF_REATTACH_PROVIDERS='(.*)'", log.read_text())

        with log.open("w") as output:
            environment = self._environment | dict.fromkeys(_LOG_LEVELS, "ERROR")
            process = subprocess.Popen(
                [self._plugin, "-debug"], env=environment, stdout=output, stderr=output
            )
        with process:
            try:
                wait_until(announcement, f"the provider, whose log is {log}")
                (connection,) = json.loads(announcement()[1]).values()
                self._environment["TF_REATTACH_PROVIDERS"] = json.dumps({self._source: connection})
                self._write({})
                shown = json.loads(self._run("providers", "schema", "-json").stdout)
                self.schema = shown["provider_schemas"][self._source]
                yield self
            finally:
                process.kill()

    def _write(self, bodies):
        document = {"terraform": {"required_providers": {self._provider: {"source": self._source}}}}
        if self.settings:
            document["provider"] = {self._provider: self.settings}
        for address, body in bodies.items():
            kind, label = address.split(".")
            document.setdefault("resource", {}).setdefault(kind, {})[label] = body
        # One file for all would be quoted whole in each error, were it a single line.
        (self._folder / "main.tf.json").write_text(json.dumps(document, indent=0))

    def _run(self, *words):
        options = {"cwd": self._folder, "env": self._environment, "timeout": 900}
        return subprocess.run([self._tofu, *words], text=True, capture_output=True, **options)

    def _errors(self, *words):
        done = self._run(words[0], "-json", *words[1:])
        if words[0] == "validate":
            found = json.loads(done.stdout)["diagnostics"]
        else:
            lines = map(json.loads, done.stdout.splitlines())
            found = [line["diagnostic"] for line in lines if "diagnostic" in line]
        errors = {
            each.get("address", ""): f"{each['summary']} {each['detail']}"
            for each in found
            if each["severity"] == "error"
        }
        assert "" not in errors and bool(errors) == bool(done.returncode), (errors, done.stderr)
        return errors

    def validate(self, bodies):
        self._write(bodies)
        return self._errors("validate")

    def apply(self, bodies):
        self._write(bodies)
        return self._errors("apply", "-auto-approve", "-parallelism=50")

    def plan(self, bodies, *flags):
        """Returns the errors, and each resource that would change."""
        self._write(bodies)
        (self._folder / "plan").unlink(missing_ok=True)
        errors = self._errors("plan", "-out=plan", *flags)
        shown = self._run("show", "-json", "plan")
        assert shown.stdout, errors
        changes = {c["address"]: c["change"] for c in json.loads(shown.stdout)["resource_changes"]}
        return errors, {
            address: Planned(
                c["actions"], set(_changed(c["before"], c["after"], c["after_unknown"]))
            )
            for address, c in changes.items()
            if c["actions"] != ["no-op"]
        }

    def try_out(self, applied, trials, send=False):
        """Plans many edits of what is applied. Returns, for each, its errors and its changes.

        A command takes seconds, so they share one plan, in which each has its own copy of the
        resources that it touches. With `send` the plan is applied, and its state thrown away.
        """
        state = json.loads((self._folder / "terraform.tfstate").read_text())
        recorded = {f"{r['type']}.{r['name']}": r for r in state["resources"]}
        bodies, names = {}, []
        for number, trial in enumerate(trials):
            names.append(copies := {a: f"{a}--{number}" for a in _touched(applied, trial)})
            bodies |= {copy: _renamed(trial[address], copies) for address, copy in copies.items()}
        while needed := {a for body in bodies.values() for a in _references(body)} - bodies.keys():
            bodies |= {address: applied[address] for address in needed}
        state["resources"] = [
            recorded[original] | {"name": address.split(".")[1]}
            for address in bodies
            if (original := re.sub(r"--\d+$", "", address)) in recorded
        ]
        (self._folder / "trials.tfstate").write_text(json.dumps(state))
        results = self.plan(bodies, "-refresh=false", "-state=trials.tfstate")
        if send:
            assert not self._errors("apply", "-state=trials.tfstate", "plan")
        return [
            tuple(
                {a: found[copy] for a, copy in copies.items() if copy in found} for found in results
            )
            for copies in names
        ]


def _references(body):
    return set(ADDRESS.findall(json.dumps(body)))


def _renamed(body, names):
    return json.loads(ADDRESS.sub(lambda found: names.get(found[0], found[0]), json.dumps(body)))


def _touched(applied, trial):
    """Returns the addresses that differ, and those that refer to one."""
    found = {address for address, body in trial.items() if body != applied.get(address)}
    while more := {a for a in trial.keys() - found if _references(trial[a]) & found}:
        found |= more
    return found
