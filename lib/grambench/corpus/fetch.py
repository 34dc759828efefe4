"""Downloading Project Gutenberg books into a folder that is a corpus as it stands."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from grambench.corpus import manifest
from grambench.corpus.boilerplate import strip_gutenberg
from grambench.corpus.catalog import Book
from grambench.corpus.download import Downloader, DownloadFailed, Refused
from grambench.corpus.lines import split_lines
from grambench.corpus.mirror import NoText, download_book
from grambench.errors import GrambenchError, UsageError

COLUMNS = ("id", "status", "file", "bytes", "sha256", "url", "title", "note")
_STRIPPED = "without header and licence"
_FAILURES_IN_A_ROW = 3
_MISSING_BEFORE_ANY = 20


@dataclass
class Fetched:
    """What became of each book, by id."""

    downloaded: list[int] = field(default_factory=list)
    present: list[int] = field(default_factory=list)
    missing: list[int] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    stopped: str = ""  # why the rest was not tried

    @property
    def in_hand(self) -> int:
        return len(self.downloaded) + len(self.present)


class Shelf:
    """A folder of fetched books, with its manifest."""

    def __init__(self, folder: Path, keep_licence: bool) -> None:
        self.folder, self.keep_licence = folder, keep_licence
        self._rows = {row["id"]: row for row in manifest.read(folder, COLUMNS)}
        kept = {row["note"] != _STRIPPED for row in self._rows.values() if row["status"] == "ok"}
        if kept - {keep_licence}:
            have, remedy = ("lack", "Leave out") if keep_licence else ("have", "Add")
            raise UsageError(
                f"The books in {folder} {have} Gutenberg's licence. "
                f"{remedy} --keep-licence, or name a new folder."
            )
        self.tidy()

    def tidy(self) -> None:
        """Leave one row a book in the manifest, in order of id."""
        rows = sorted(self._rows.values(), key=lambda row: row["id"].zfill(9))
        manifest.write(self.folder, COLUMNS, rows)

    def path(self, book: Book) -> Path:
        return self.folder / f"{book.id}.txt"

    def holds(self, book: Book) -> bool:
        path, row = self.path(book), self._rows.get(str(book.id), {})
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == row.get("sha256")

    def set_aside(self, book: Book) -> Path:
        """Hide a file that is not as we wrote it: it may hold the user's edits."""
        path = self.path(book)
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        return path.replace(self.folder / f".{path.name}.changed-{digest[:8]}")

    def add(self, book: Book, url: str, text: bytes) -> None:
        partial, path = self.folder / ".download.partial", self.path(book)
        partial.write_bytes(text)
        # The row goes first: after a crash, a row with no file only means a second download.
        digest = hashlib.sha256(text).hexdigest()
        size, note = str(len(text)), "" if self.keep_licence else _STRIPPED
        self.record(book, "ok", file=path.name, bytes=size, sha256=digest, url=url, note=note)
        partial.replace(path)

    def record(self, book: Book, status: str, **details: str) -> None:
        row = {"id": str(book.id), "status": status, "title": book.title, **details}
        self._rows[row["id"]] = row
        manifest.append(self.folder, COLUMNS, row)


@contextmanager
def open_shelf(folder: Path, keep_licence: bool = False) -> Iterator[Shelf]:
    """Start a new folder or resume an earlier one, keeping other fetches out of it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / manifest.NAME).exists() and any(folder.glob("[!.]*")):
            raise GrambenchError(f"{folder} holds files that were not fetched. Name a new folder.")
        manifest.read(folder, COLUMNS)  # refuses another command's folder before we touch it
        with filelock.FileLock(folder / ".lock", timeout=0):
            shelf = Shelf(folder, keep_licence)
            yield shelf
            shelf.tidy()
    except filelock.Timeout as error:
        raise GrambenchError(f"Another fetch is writing to {folder}. Wait for it.") from error
    except OSError as error:
        raise GrambenchError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def fetch(
    shelf: Shelf,
    books: Sequence[Book],
    *,
    mirror: str,
    downloader: Downloader,
    count: int | None = None,
    warn: Callable[[str], object] = lambda message: None,
    progress: Callable[[], object] = lambda: None,
) -> Fetched:
    """Get the first `count` of `books` that the mirror has, or all of them."""
    result, failures = Fetched(), 0
    for book in books:
        # A failed download keeps its place, so that a second run ends with the same books.
        if count is not None and result.in_hand + len(result.failed) >= count:
            break
        try:
            is_new = _obtain(shelf, book, mirror, downloader, warn)
            (result.downloaded if is_new else result.present).append(book.id)
            failures = 0
            progress()
        except NoText as error:
            result.missing.append(book.id)
            shelf.record(book, "missing", note=str(error))
            warn(f"Book {book.id} is left out: {error}.")
        except DownloadFailed as error:
            result.failed.append(book.id)
            failures += 1
            shelf.record(book, "failed", note=str(error))
            warn(f"Book {book.id} failed: {error}")
        except Refused as error:
            result.stopped = str(error)
        if failures >= _FAILURES_IN_A_ROW:
            result.stopped = f"{failures} books in a row failed; check the network and --mirror."
        if len(result.missing) >= _MISSING_BEFORE_ANY and not result.in_hand:
            result.stopped = f"{mirror} has none of the first books; check --mirror."
        if result.stopped:
            break
    return result


def _obtain(
    shelf: Shelf, book: Book, mirror: str, downloader: Downloader, warn: Callable[[str], object]
) -> bool:
    """Put a book on the shelf; False if it was there already."""
    if shelf.holds(book):
        return False
    if shelf.path(book).exists():
        kept = shelf.set_aside(book)
        warn(f"{shelf.path(book)} does not match the manifest; it is kept as {kept.name}.")
    url, text = download_book(book.id, mirror, downloader)
    if not shelf.keep_licence:
        lines = split_lines([text.decode("utf-8-sig")])
        lines = strip_gutenberg(lines, lambda words: warn(f"Book {book.id} {words}."))
        text = "".join(f"{line}\n" for line in lines).encode()
    shelf.add(book, url, text)
    return True
