"""What verify found, and how it is shown."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gpufleet.live.kube import some_of
from gpufleet.problems import printable

OK, FAILED, WARNING, UNCHECKED = "ok", "failed", "warning", "unchecked"
# Not a refresh of everything, which on AKS draws the GPU pools into the cluster's own inputs.
REPAIR = "pulumi refresh --target '**$kubernetes:**' && pulumi up"


@dataclass(frozen=True)
class Finding:
    check: str
    status: str
    detail: str
    next_step: str = ""
    # Whether it is no failure, but `--wait` waits for it to pass.
    is_awaited: bool = False


@dataclass(frozen=True)
class Fault:
    """What is wrong on one node. Nodes with the same cause are reported together."""

    node: str
    cause: str
    next_step: str
    status: str = FAILED
    # Whether a healthy node shows it too while it starts.
    is_normal_at_start: bool = False


def summarise(check: str, faults: Iterable[Fault], when_fine: str) -> Iterator[Finding]:
    by_cause: dict[str, list[Fault]] = {}
    for fault in faults:
        by_cause.setdefault(fault.cause, []).append(fault)
    for cause, alike in by_cause.items():
        nodes = some_of([fault.node for fault in alike])
        yield Finding(check, alike[0].status, f"On {nodes}: {cause}", alike[0].next_step)
    if not by_cause:
        yield Finding(check, OK, when_fine)


def _worst(findings: list[Finding]) -> str:
    statuses = {finding.status for finding in findings}
    return next((status for status in (FAILED, UNCHECKED) if status in statuses), OK)


@dataclass(frozen=True)
class Report:
    cluster: list[Finding]
    pools: dict[str, list[Finding]] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return [found for section in (self.cluster, *self.pools.values()) for found in section]

    @property
    def passed(self) -> bool:
        return _worst(self.findings) != FAILED

    @property
    def awaited(self) -> list[Finding]:
        return [found for found in self.findings if found.status == FAILED or found.is_awaited]

    @property
    def settled(self) -> bool:
        """Whether it has passed, and no node is still starting."""
        return not self.awaited

    def lines(self) -> Iterator[tuple[str, str]]:
        """Yields each line of the report, and the status that it is about."""
        sections = {"cluster": self.cluster} | {f"pool {n}": f for n, f in self.pools.items()}
        for title, findings in sections.items():
            yield f"{title}: {_worst(findings)}", _worst(findings)
            for finding in findings:
                status = finding.status.upper() if finding.status == FAILED else finding.status
                yield f"  {status:<9} {finding.check:<24} {finding.detail}", finding.status
                if finding.next_step:
                    yield f"  {'':<9} {'':<24} Next: {finding.next_step}", OK

    def as_text(self) -> str:
        # The details quote the cluster.
        return "\n".join(printable(line) for line, _ in self.lines())

    def as_json(self) -> str:
        def section(findings: list[Finding]) -> dict[str, object]:
            checks = [
                {"check": f.check, "status": f.status, "detail": f.detail, "nextStep": f.next_step}
                for f in findings
            ]
            return {"status": _worst(findings), "checks": checks}

        pools = {name: section(findings) for name, findings in self.pools.items()}
        document = {"passed": self.passed, "cluster": section(self.cluster), "pools": pools}
        return json.dumps(document, indent=2)
