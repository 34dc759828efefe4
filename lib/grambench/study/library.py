"""Finding experiments and notebooks: the user's own come before those that we ship."""

from pathlib import Path

from grambench.engines.base import PACKAGE
from grambench.errors import UsageError

QUICK = ("letters", "baselines", "sizes", "languages", "ngrams")
ENDINGS = {"experiments": ".yml", "notebooks": ".ipynb"}


def shipped(kind: str) -> Path:
    """The folder of `experiments` or `notebooks`, in the installed package or in its checkout."""
    return PACKAGE / kind if (PACKAGE / kind).is_dir() else PACKAGE.parent.parent / kind


def find(kind: str, name: str, *also: Path) -> Path:
    if name.endswith((ENDINGS[kind], ".yaml")):
        if not Path(name).is_file():
            raise UsageError(f"There is no file {name}.")
        return Path(name)
    folders = [*reversed(also), shipped(kind), Path(kind)]
    known = {path.stem: path for folder in folders for path in folder.glob(f"*{ENDINGS[kind]}")}
    if name not in known:
        raise UsageError(
            f"No {kind[:-1]} called {name!r}. Choose from: {', '.join(sorted(known))}."
        )
    return known[name]
