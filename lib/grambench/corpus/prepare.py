"""Turning downloads into a corpus: plain UTF-8 files with LF line ends."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from grambench.corpus import manifest
from grambench.corpus.cleaning import Options, clean
from grambench.corpus.decode import WrongEncoding
from grambench.corpus.staging import require_unused, staged
from grambench.corpus.unpack import Found, unpack
from grambench.corpus.walk import (
    AN_ANSWER,
    NOT_TEXT,
    Omitted,
    Place,
    document_kind,
    earlier_answers,
    walk,
)
from grambench.errors import GrambenchError, UsageError
from grambench.system.files import require_room

COLUMNS = ("source", "status", "file", "bytes", "sha256", "format", "encoding", "note")
_OTHER_PACKING = re.compile(r"\.(7z|rar|lz4|lz|lzma|z)$")


@dataclass(frozen=True)
class Outcome:
    """What became of one source file."""

    label: str
    source: str
    status: str  # ok, skipped, failed, or present from an earlier run
    file: str = ""
    bytes: int = 0
    sha256: str = ""
    format: str = ""
    encoding: str = ""
    note: str = ""  # why it was skipped or failed, or the warnings about it


def prepare(
    inputs: Sequence[Path],
    folder: Path,
    options: Options,
    *,
    add: bool = False,
    progress: Callable[[int], object] = lambda written: None,
) -> list[Outcome]:
    """Write one text file for each in `inputs`. A file that fails costs only itself.

    With `add`, `folder` may be an earlier result, and the sources it holds are passed over.
    """
    _check_paths(inputs, folder)
    if not (add and (folder / manifest.NAME).exists()):
        require_unused(folder, "Name a new folder, or use --add if an earlier prepare made it.")
    earlier = manifest.read(folder, COLUMNS)
    kept = [row for row in earlier if row["status"] == "ok" and (folder / row["file"]).exists()]
    present = {row["source"] for row in kept}
    taken = {_folded(path.relative_to(folder).as_posix()) for path in folder.rglob("*")}
    outcomes = []
    with staged(folder) as stage:
        keys: Counter[str] = Counter()
        for found in _texts(inputs, folder, stage):
            one = found if isinstance(found, Omitted) else found[1]
            keys[one.key] += 1  # an archive may hold one name twice
            key = one.key if keys[one.key] == 1 else f"{one.key} ({keys[one.key]})"
            if key in present:
                outcomes.append(Outcome(one.label, key, "present"))
            elif isinstance(found, Omitted):
                outcomes.append(Outcome(one.label, key, found.status, note=found.reason))
            else:
                outcome = _convert(*found, options, stage, taken, progress)
                outcomes.append(replace(outcome, source=key))
        outcomes = list(_without_answers(outcomes, inputs, stage))
        _require_text(outcomes)
        manifest.write(stage, COLUMNS, _rows(earlier, outcomes))
    return outcomes


def _texts(inputs: Sequence[Path], output: Path, scratch: Path) -> Found:
    """Every text in or below `inputs`, in a fixed order, whatever links lead to `output`."""
    seen = {os.path.realpath(output), os.path.realpath(scratch)}
    for path in inputs:
        place = Place.of(path)
        if path.is_dir() and len(inputs) == 1:  # several keep their names: `english italian`
            place = replace(place, parts=())
        for one in walk(path, place, seen):
            if isinstance(one, Omitted):
                yield one
            else:
                yield from unpack(one[1], partial(one[0].open, "rb"), scratch)


def _without_answers(
    outcomes: Sequence[Outcome], inputs: Sequence[Path], stage: Path
) -> Iterator[Outcome]:
    """Only when an archive has been read do we know whether its part files lie among books."""
    texts = [Path(one.label) for one in outcomes if one.status != "skipped"]
    answers = earlier_answers(texts, inputs)
    for one in outcomes:
        if one.status == "ok" and Path(one.label) in answers:
            (stage / one.file).unlink()
            yield Outcome(one.label, one.source, "skipped", note=AN_ANSWER)
        else:
            yield one


def _check_paths(inputs: Sequence[Path], folder: Path) -> None:
    output = Path(os.path.realpath(folder))
    for path in inputs:
        if not path.exists():
            raise GrambenchError(f"{path} does not exist.")
        if output.is_relative_to(path.resolve()):
            raise UsageError(f"The output {folder} is inside the input {path}. Put it elsewhere.")
        if path.resolve().is_relative_to(output):
            raise UsageError(f"The input {path} is inside the output {folder}. Name a new folder.")


def _convert(
    stream: IO[bytes],
    source: Place,
    options: Options,
    stage: Path,
    taken: set[str],
    progress: Callable[[int], object],
) -> Outcome:
    if document_kind(source.parts[-1]):
        return Outcome(source.label, source.key, "skipped", note=NOT_TEXT)
    if packed := _OTHER_PACKING.search(source.parts[-1].lower()):
        note = f"{source.label} is packed as {packed[0]}, which grambench cannot read; unpack it."
        return Outcome(source.label, source.key, "failed", note=note)
    warnings: list[str] = []
    draft = stage / ".partial"
    try:
        cleaned = clean(stream, source, options, warnings.append)
        if cleaned is None:
            return Outcome(source.label, source.key, "skipped", note="Leipzig table, not text")
        kind, lines = cleaned
        size, digest = _write(lines, draft, source.label, progress)
    except GrambenchError as error:
        draft.unlink(missing_ok=True)
        note = str(error)
        if isinstance(error, WrongEncoding):
            note = f"{error.problem} {error.advice}"
        return Outcome(source.label, source.key, "failed", note=note)
    name = _claim_name(source.parts, taken)
    (stage / name).parent.mkdir(parents=True, exist_ok=True)
    draft.rename(stage / name)
    note = "; ".join(dict.fromkeys(warnings))
    return Outcome(source.label, source.key, "ok", name, size, digest, kind, options.encoding, note)


def _write(
    lines: Iterator[str], path: Path, name: str, progress: Callable[[int], object]
) -> tuple[int, str]:
    digest, size = hashlib.sha256(), 0
    with path.open("wb") as out:
        for batch in _batches(lines):
            data = "\n".join([*batch, ""]).encode()
            require_room(path.parent, len(data), f"Preparing {name}")
            digest.update(data)
            size += out.write(data)
            progress(len(data))
    return size, digest.hexdigest()


def _batches(lines: Iterator[str]) -> Iterator[list[str]]:
    batch, length = [], 0
    for line in lines:
        batch.append(line)
        length += len(line) + 1
        if length > 1 << 16:
            yield batch
            batch, length = [], 0
    yield batch


def _claim_name(parts: Sequence[str], taken: set[str]) -> str:
    """A relative path that no other file has, even where case and accents do not count."""
    *folders, last = (_portable(part) for part in parts[-8:])
    # Only files end in .txt, so a file and a folder never want the same name.
    folders = [f"{name}_" if name.lower().endswith(".txt") else name for name in folders]
    stem = "/".join([*folders, last[:-4] if last.lower().endswith(".txt") else last])
    name, copies = f"{stem}.txt", 1
    while _folded(name) in taken:
        copies += 1
        name = f"{stem}~{copies}.txt"
    taken.add(_folded(name))
    return name


def _portable(part: str) -> str:
    """A name that is not hidden, and that any file system accepts."""
    safe = re.sub(r"^\.|^$|[\x00-\x1f:\\\ud800-\udfff]", "_", part)
    return safe.encode()[:100].decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _require_text(outcomes: list[Outcome]) -> None:
    if not any(outcome.status in ("ok", "present") for outcome in outcomes):
        failures = [outcome.note for outcome in outcomes if outcome.status == "failed"]
        skipped = [f"Skipped {each.label}: {each.note}." for each in outcomes[:10]]
        raise GrambenchError("\n".join(["No text could be prepared.", *(failures or skipped)]))


def _rows(earlier: list[manifest.Row], outcomes: list[Outcome]) -> list[manifest.Row]:
    new = [outcome for outcome in outcomes if outcome.status != "present"]
    redone = {outcome.source for outcome in new}
    return [row for row in earlier if row["source"] not in redone] + [
        {key: str(value) for key, value in asdict(outcome).items() if key in COLUMNS}
        for outcome in new
    ]
