"""A stack's configuration in the form in which the Pulumi engine hands it to a program."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gpufleet.problems import Problem

NAMESPACE = "gpufleet"
UNREADABLE_IMPORTS = "unreadable_imports"


@dataclass(frozen=True)
class StackConfig:
    stack: str
    # By `namespace:key`. Maps and lists are JSON.
    values: Mapping[str, str]
    secret_keys: frozenset[str] = frozenset()

    # All but `project` are known only where the configuration was read from a file.
    path: Path | None = None
    project: str = NAMESPACE
    project_dir: Path | None = None
    warnings: tuple[Problem, ...] = ()

    @property
    def unreadable_imports(self) -> list[Problem]:
        """The warnings of settings that we cannot read. The cause of a refusal may lie there."""
        return [note for note in self.warnings if note.code == UNREADABLE_IMPORTS]
