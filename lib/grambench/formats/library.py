"""Finding experiments and notebooks: the user's own come before those that we ship."""

import os
from pathlib import Path

from grambench.errors import UsageError, unknown
from grambench.system.files import PACKAGE

QUICK = ("letters", "baselines", "languages", "ngrams")
ENDINGS = {"experiments": ".yml", "notebooks": ".ipynb"}


def shipped(kind: str) -> Path:
    """Our `experiments`, `notebooks` or `examples`. In a checkout the package links to them."""
    return (PACKAGE / kind).resolve()


def is_file_name(name: str) -> bool:
    return name.lower().endswith((*ENDINGS.values(), ".yaml"))


def find(kind: str, name: str, *also: Path) -> Path:
    if is_file_name(name):
        if not locate(name).is_file():
            raise UsageError(f"There is no file {name}.")
        return locate(name)
    return _named(kind, name, [*also, shipped(kind), project_folder() / kind])


def find_base(name: str, extending: Path) -> Path:
    """The experiment that a file extends. One beside that file comes first."""
    folders = [shipped("experiments"), project_folder() / "experiments", extending.parent]
    return _named("experiments", name, folders)


def _named(kind: str, name: str, folders: list[Path]) -> Path:
    """Where several of the folders have the name, the last one wins."""
    endings = (".yaml", ".yml") if kind == "experiments" else (ENDINGS[kind],)
    known = {
        path.stem: path
        for folder in folders
        for ending in endings
        for path in folder.glob("[!.]*")
        if path.suffix.lower() == ending
    }
    if name not in known:
        raise unknown(kind[:-1], name, sorted(known))
    return known[name]


def locate(name: str | Path) -> Path:
    """A path as it is or else, from notebooks/, in the folder above. Of examples/, we have ours."""
    path = Path(name)
    places = [path, project_folder() / path]
    if len(path.parts) > 1 and path.parts[0] == "examples":
        places.append(shipped("examples").joinpath(*path.parts[1:]))
    return next(filter(os.path.exists, places), path)


def project_folder() -> Path:
    """The working folder, or the one above `notebooks/`: results belong beside `experiments/`."""
    if Path.cwd().name != "notebooks" or not Path("../experiments").is_dir():
        return Path()
    is_executed_copy = Path("../study.json").exists() and Path("../..").resolve().name == "results"
    return Path("../../.." if is_executed_copy else "..")
