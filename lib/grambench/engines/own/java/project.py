"""Java as courses hand it out: one file, several, a folder of packages, or a Maven project."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grambench.engines.own.java.pom import Pom
from grambench.engines.own.java.source_file import SourceFile, nearby
from grambench.engines.own.outside import files_below
from grambench.errors import UsageError

# In a project's folder, these hold what a build made, and tests that would need more libraries.
NOT_SOURCES = ("target", "build", "out", "test", "src/test")


@dataclass
class Project:
    sources: list[SourceFile] = field(default_factory=list)
    nearby: list[SourceFile] = field(default_factory=list)  # compiled only if they are needed
    libraries: list[Path] = field(default_factory=list)  # those in lib/, without Maven's
    resources: dict[str, Path] = field(default_factory=dict)  # by their names in the jar
    pom: Pom | None = None

    def files(self) -> list[Path]:
        code = [source.path for source in (*self.sources, *self.nearby)]
        pom = [self.pom.path] if self.pom else []
        return [*code, *self.libraries, *self.resources.values(), *pom]


def read_project(paths: Sequence[Path]) -> Project:
    project, named = Project(), list[Path]()
    for path in paths:
        if path.is_dir() or path.name == "pom.xml":
            named += _read_folder(path if path.is_dir() else path.parent, project)
        elif path.suffix.lower() == ".java":
            named.append(path)
        else:
            raise UsageError(
                f"{path.name} is no .java file. Only Java sources can come as several."
            )
    project.sources = [SourceFile(path) for path in dict.fromkeys(named)]
    project.nearby = nearby(project.sources)
    return project


def _read_folder(folder: Path, project: Project) -> list[Path]:
    """Add its libraries and resources to the project, and give its sources."""
    roots: list[Path | None] = [folder / "src/main/java", folder]
    if (folder / "pom.xml").is_file():
        project.pom = Pom(folder / "pom.xml")
        roots.insert(0, project.pom.source_folder)
    project.libraries += sorted(folder.glob("lib/*.jar"))
    resources = folder / "src/main/resources"
    project.resources |= {str(p.relative_to(resources)): p for p in files_below(resources)}
    root = next(one for one in roots if one and one.is_dir())
    left_out = {folder / name for name in NOT_SOURCES}
    # A package may have such a name too, and then the folder holds the whole program.
    sources = sorted(_java_files(root, left_out)) or sorted(_java_files(root, set()))
    if not sources:
        raise UsageError(
            f"{folder.name} holds no .java file. For an MRJob, name its file; for scripts, "
            "use --mapper and --reducer."
        )
    return sources


def _java_files(root: Path, left_out: set[Path]) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        inner[:] = [n for n in inner if not n.startswith(".") and Path(folder, n) not in left_out]
        for name in names:
            if name.endswith(".java") and not name.startswith((".", "module-info.")):
                yield Path(folder, name)
