"""Where a count reads and writes, and the one check that it will destroy nothing."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from grambench.corpus.inputs import is_remote
from grambench.corpus.walk import is_skipped
from grambench.errors import GrambenchError, UsageError
from grambench.formats import answers, spreadsheet


@dataclass(frozen=True)
class Places:
    inputs: Sequence[str]
    encoding: str = "utf-8"
    output: str | None = None
    tmp: str | None = None
    force: bool = False
    record: Path | None = None
    programs: Sequence[Path] = ()  # the files of a user's own job, which are inputs too
    strip_gutenberg: bool = False
    unwrap: bool = False

    @property
    def remote_input(self) -> bool:
        return any(map(is_remote, self.inputs))

    @property
    def remote_output(self) -> str | None:
        """Where the answer stays on a cluster, if it does."""
        if self.remote_input:
            return self.output or "output"
        return self.output if self.output and is_remote(self.output) else None

    @property
    def remote_tmp(self) -> str | None:
        if self.remote_input:
            return self.tmp or "tmp"
        return self.tmp if self.tmp and is_remote(self.tmp) else None


def check_places(places: Places, files: Sequence[Path | None], records: Sequence[Path]) -> None:
    """Refuse an output that overlaps an input or another output, or that cannot be written."""
    outputs = [("--record", path) for path in records]
    if places.output and not places.remote_output:
        outputs.append(("-o", Path(places.output)))
    scratch = [("-t", Path(places.tmp))] if places.tmp and not places.remote_tmp else []
    for flag, path in outputs + scratch:
        _require_writable(path if flag == "-t" else path.parent, f"{flag} {path}")
    for (flag, path), (other, inner) in permutations(outputs + scratch, 2):
        if flag != "-t" and _holds(path, inner):  # the scratch folder is a new one inside -t
            raise UsageError(f"{other} {inner} lies in {flag} {path}. Put it elsewhere.")
    for flag, path in (output for output in outputs if os.path.lexists(output[1])):
        if flag == "-o":
            check_output(path, places.force)
        elif path.is_dir():
            raise GrambenchError(f"{path} is a folder; --record takes a file's name.")
        for file in [*files, *places.programs]:
            if _holds(path, file) if file else _is_standard_input(path):
                raise UsageError(
                    f"{flag} {path} would replace {file or 'standard input'}, which is an input. "
                    "Put the output outside the input."
                )
        if flag == "--record":
            _require_a_record(path)
    for flag, path in outputs:
        if flag == "--record" or spreadsheet.is_named(path):
            _require_outside(f"{flag} {path}", path, places.inputs)


def _require_a_record(path: Path) -> None:
    from grambench.formats.records import read_record

    if path.is_file() and path.stat().st_size:
        try:
            read_record(path)
        except GrambenchError:
            raise UsageError(
                f"--record would replace {path}, which is not a run record. Name another file."
            ) from None


def _require_outside(what: str, file: Path, inputs: Sequence[str]) -> None:
    real = Path(os.path.realpath(file))
    for name in inputs:
        given = os.path.realpath(name)
        if os.path.isdir(name) and real.is_relative_to(given):
            inside = not any(map(is_skipped, real.relative_to(given).parts))
        else:
            # A glob's last step must match the file, or a folder above it.
            pattern = given.replace("/**/", "/")
            inside = not is_skipped(real.name) and any(
                p.match(pattern) for p in (real, *real.parents)
            )
        if inside:
            raise UsageError(
                f"{what} lies in the input {name}, so the next count would read it. "
                "Put it outside the input."
            )


def _holds(outer: Path, inner: Path) -> bool:
    """Whether `inner`, or the file that it links to, is `outer` or lies below it."""
    link = Path(os.path.realpath(inner.parent), inner.name) if inner.is_symlink() else None
    real = os.path.realpath(outer)
    return any(p and Path(p).is_relative_to(real) for p in (link, os.path.realpath(inner)))


def _is_standard_input(path: Path) -> bool:
    return path.exists() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))


def _require_writable(folder: Path, what: str) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not os.path.isdir(nearest):
        raise GrambenchError(f"{what} cannot be written: {nearest} is not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise GrambenchError(f"{what} cannot be written: you may not write in {nearest}.")


def check_output(folder: Path, force: bool) -> None:
    if not os.path.lexists(folder):
        return
    problem = _not_an_answer(folder)
    if not force:
        remedy = "Name another." if problem else "Name another, or replace it with --force."
        raise GrambenchError(f"{folder} exists already. {remedy}")
    if problem:
        raise GrambenchError(f"--force will not replace {folder}: {problem}.")


def _not_an_answer(folder: Path) -> str | None:
    if not folder.is_dir():
        return None if spreadsheet.is_an_answer(folder) else "it is not an answer"
    listing = folder / answers.LISTING
    written = answers.listed(listing.read_bytes()) if listing.is_file() else set()
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.is_symlink():
            inside = {str(p.relative_to(folder)) for p in path.rglob("*") if not p.is_dir()}
            if inside and inside <= written:
                continue
            if path.name.isdecimal():  # from -n 1-5
                if problem := _not_an_answer(path):
                    return f"in {path.name}, {problem}"
                continue
        elif path.is_file() and (answers.OUTPUT_NAME.fullmatch(path.name) or path.name in written):
            continue
        return f"{path.name} is not an answer"
    return None
