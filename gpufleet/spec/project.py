"""Finds a Pulumi project and its stacks' files, by Pulumi's own rules."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from gpufleet.merging import Json
from gpufleet.problems import Problem, RefusedError, suggestion
from gpufleet.spec.config import NAMESPACE
from gpufleet.spec.engine_yaml import Document

STACK_FILE = re.compile(r"Pulumi\.(.+)\.(json|ya?ml)")
# In the order in which Pulumi tries them.
_PROJECT_FILES = ("Pulumi.json", "Pulumi.yaml", "Pulumi.yml")


def as_map(value: Any, key: str) -> Json:
    if not isinstance(value, dict | None):
        raise RefusedError(Problem(key, "must be a map, with gpufleet's keys under `config:`."))
    return value or {}


class Project(NamedTuple):
    file: Path
    data: Json

    @property
    def name(self) -> str:
        return str(self.data.get("name") or NAMESPACE)

    @property
    def stacks_folder(self) -> Path:
        # Older projects name the folder in `config`.
        named = (self.data.get("stackConfigDir"), self.data.get("config"))
        folder = next((text for text in named if isinstance(text, str)), "")
        return (
            Path(os.path.normpath(f"{self.file.parent}/{folder}")) if folder else self.file.parent
        )

    def file_of(self, stack: str) -> Path:
        """Returns the one file that Pulumi reads for a stack. It ends as the project's does."""
        return self.stacks_folder / f"Pulumi.{stack}{self.file.suffix}"


def project_in(*folders: Path) -> Project | None:
    """Returns the project of the first folder that has one."""
    candidates = (folder / name for folder in folders for name in _PROJECT_FILES)
    file = next(filter(os.path.isfile, candidates), None)
    return Project(file, as_map(Document(file).data, file.name)) if file else None


def current_project() -> Project | None:
    return project_in(Path.cwd(), *Path.cwd().parents)


def project_of(stack_file: Path) -> Project | None:
    """Returns the project beside a file, or the one that keeps its stacks in the file's folder."""
    folder = stack_file.parent
    if beside := project_in(folder):
        return beside
    for start in (folder, Path.cwd()):
        try:
            project = project_in(start, *start.parents)
        except RefusedError:
            continue  # the file may have nothing to do with that project
        if project and os.path.realpath(project.stacks_folder) == os.path.realpath(folder):
            return project
    return None


def stacks_of(project: Project | None) -> dict[str, Path]:
    """Returns each stack's file by the stack's name. With no project, those of this folder."""
    folder = project.stacks_folder if project else Path.cwd()
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("Pulumi.*")) if os.path.isdir(folder) else ():
        match = STACK_FILE.fullmatch(path.name)
        if match and (match[1] not in found or (project and path == project.file_of(match[1]))):
            found[match[1]] = path
    return found


def find_stack(stack: str) -> Path:
    """Returns the file of a stack, given its name, its full name or the file itself."""
    is_file = os.path.exists(stack) and not os.path.isdir(stack)
    if is_file and ("/" in stack or STACK_FILE.fullmatch(stack)):
        return Path(stack).absolute()
    stacks = stacks_of(current_project())
    # A full name is organisation/project/stack.
    if (name := stack.rpartition("/")[2]) in stacks:
        return stacks[name]
    if is_file:
        return Path(stack).absolute()
    hint = suggestion(stack, stacks) or f" Stacks here: {_listed(stacks)}."
    raise RefusedError(Problem(stack, "is neither a stack of this project nor a file.", hint))


def default_stack() -> str:
    """Returns the name of the stack that Pulumi has selected, or else of the project's only one."""
    project = current_project()
    stacks = stacks_of(project)
    if selected := os.environ.get("PULUMI_STACK") or (project and _selected_stack(project)):
        return selected
    if len(stacks) == 1:
        return next(iter(stacks))
    if not stacks:
        fix = "Name a stack file, or write a project with gpufleet init."
        raise RefusedError(Problem("STACK", "is required, as there is no stack here.", fix))
    fix = f"Name one of {_listed(stacks)}, or run pulumi stack select."
    raise RefusedError(Problem("STACK", "is required, as Pulumi has none selected.", fix))


def _selected_stack(project: Project) -> str | None:
    """Reads what `pulumi stack select` has saved. Asking Pulumi would need a login."""
    home = os.environ.get("PULUMI_HOME") or os.path.expanduser("~/.pulumi")
    path_hash = hashlib.sha1(os.fsencode(project.file), usedforsecurity=False).hexdigest()
    file = Path(home, "workspaces", f"{project.name}-{path_hash}-workspace.json")
    saved = as_map(Document(file).data, str(file)) if os.path.isfile(file) else {}
    # Newer engines save one for each backend, and we do not know which backend is in use.
    names = {*as_map(saved.get("stacks"), str(file)).values(), saved.get("stack")} - {None, ""}
    return str(names.pop()) if len(names) == 1 else None


def _listed(stacks: dict[str, Path]) -> str:
    return ", ".join(sorted(stacks)) or "none"
