"""A study's inputs, made from its corpus or from synthetic text, once and outside the timer."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from grambench.corpus.decode import MIXED, WrongEncoding
from grambench.corpus.generate import SMALLEST_FILE, generate
from grambench.corpus.inputs import Source, display_name, find_files, plain_files
from grambench.corpus.languages import CODES
from grambench.corpus.sized import concatenate, tokenise
from grambench.corpus.walk import is_skipped
from grambench.errors import GrambenchError
from grambench.formats.experiments import Configuration
from grambench.system.workspace import Workspace

BOOK_BYTES = 438_000  # a synthetic book is as long as the mean Gutenberg book
SYNTHETIC_BOOKS = 1000  # what `books: all` is where there is no folder
SYNTHETIC = ("english", "italian", "spanish")
_books = cache(find_files)


@dataclass(frozen=True)
class InputSpec:
    language: str
    size: int | None
    books: int | None
    text: str | None
    repeat: bool
    tokens: str | None  # if the books are to be tokenised
    keep_case: bool
    synthetic: bool = False
    text_only: bool = False  # whether documents and pictures are left out


class Corpus:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.shelves: dict[str, Path | None] = dict.fromkeys(SYNTHETIC)
        _books.cache_clear()
        if folder:
            if not folder.is_dir():
                raise GrambenchError(f"The corpus {folder} is not a folder.")
            known = (path for path in sorted(folder.iterdir()) if path.name.lower() in CODES)
            self.shelves = {path.name.lower(): path for path in known if path.is_dir()}
            self.shelves = self.shelves or {display_name(folder).lower(): folder}
        self.main = "english" if "english" in self.shelves else next(iter(self.shelves))

    def notes(self) -> list[str]:
        """What the folder holds beside its languages' folders, and no run will read."""
        if not self.folder or self.folder in self.shelves.values():
            return []
        inside = sorted(path for path in self.folder.iterdir() if not is_skipped(path.name))
        others = [path.name for path in inside if path not in self.shelves.values()]
        if not others:
            return []
        more = f" and {len(others) - 3:,} more" if others[3:] else ""
        return [
            f"Of the corpus, only the folders named after a language are read: "
            f"{', '.join(self.shelves)}. That leaves out {', '.join(others[:3])}{more}."
        ]

    def spec(self, configuration: Configuration, scale: float) -> InputSpec:
        size, books = configuration.size, configuration.books
        synthetic = configuration.synthetic or not self.folder
        if books == "all":  # no scale shrinks a folder that was asked for whole
            books = SYNTHETIC_BOOKS if synthetic else None
        count, main = configuration.count(), SYNTHETIC[0] if synthetic else self.main
        return InputSpec(
            language=main if configuration.language == "main" else configuration.language,
            size=size and max(SMALLEST_FILE, round(size * scale)),
            books=books and max(1, round(books * scale)),
            text=configuration.text,
            # Repeated text has too few distinct n-grams, and might mislead a job of the user's.
            repeat=bool(count.kind.columns) and not count.kind.large,
            tokens=(count["tokens"] or "words") if configuration.tokenised else None,
            keep_case=configuration.tokenised and bool(count["keep_case"]),
            synthetic=synthetic,
            text_only=bool(count.kind.columns) and not synthetic,
        )

    def has(self, spec: InputSpec) -> bool:
        return spec.language in (CODES if spec.synthetic else self.shelves)

    def books(self, spec: InputSpec) -> list[Path]:
        """All the books in the input's language. Synthetic text has none."""
        shelf = self.shelves.get(spec.language)
        return _books(shelf) if shelf and not spec.synthetic else []

    def expected_bytes(self, spec: InputSpec) -> int:
        """The size of an input, near enough, without making it."""
        if spec.text is not None:
            return len(spec.text.encode())
        if not (books := self.books(spec)):
            return spec.size or (spec.books or 0) * BOOK_BYTES
        held = sum(path.stat().st_size for path in books[: spec.books])
        return held if spec.size is None else spec.size if spec.repeat else min(held, spec.size)

    def source(self, spec: InputSpec, workspace: Workspace) -> Source:
        def make() -> str:
            try:
                source = self._make(spec, workspace.subfolder("input"))
                source.validate()
            except WrongEncoding as error:
                raise GrambenchError(f"{error.problem} A study reads UTF-8. {MIXED}") from None
            return json.dumps(asdict(source), default=str)

        key = hashlib.sha256(repr((self.folder and self.folder.resolve(), spec)).encode())
        fields = json.loads(workspace.once(f"input-{key.hexdigest()}", make))
        return Source(**fields | {"files": [Path(name) for name in fields["files"]]})

    def _make(self, spec: InputSpec, scratch: Path) -> Source:
        source = Source(spec.language, [], language=spec.language, synthetic=spec.synthetic)
        if spec.text is not None:
            (scratch / "text").write_text(spec.text, encoding="utf-8")
            source = Source("text", [scratch / "text"])
        elif books := self.books(spec):
            source.files = _plain_books(books, spec, scratch)
            if spec.size:
                Source(spec.language, source.files).validate()  # while errors can name a book
                source.repeated = concatenate(source.files, spec.size, spec.repeat, scratch / "all")
                source.files = [scratch / "all"]
        else:
            size, files = self.expected_bytes(spec), spec.books or 1
            source.files = generate(
                scratch / "made", size=size, language=spec.language, files=files
            )
        source.joined = spec.size is not None or spec.text is not None
        if spec.tokens:
            Source(spec.language, source.files).validate()
            source.files = [
                tokenise(path, spec.tokens, scratch / f"tokens-{number}", spec.keep_case)
                for number, path in enumerate(source.files)
            ]
        return source


def _plain_books(books: list[Path], spec: InputSpec, scratch: Path) -> list[Path]:
    """The first of the books, as many as are needed. An archive may hold several."""
    plain: list[Path] = []
    held = 0
    for text in plain_files(books, "utf-8", scratch, text_only=spec.text_only):
        plain.append(text.absolute())
        held += plain[-1].stat().st_size - 3  # which may be a byte order mark
        if len(plain) == spec.books or (spec.size and held >= spec.size):
            break
    if not plain:
        raise GrambenchError(f"The corpus holds no plain text in {spec.language}.")
    return plain


class GivenInput(Corpus):
    """In the place of a corpus: the input of a command, which every configuration reads whole."""

    def __init__(self, source: Source, path: Path) -> None:
        super().__init__(None)
        self.folder, self._source = path, source

    def notes(self) -> list[str]:
        return []

    def source(self, spec: InputSpec, workspace: Workspace) -> Source:
        return self._source
