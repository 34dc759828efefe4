"""Bytes to text, with errors that name the file."""

import codecs
import itertools
from collections.abc import Iterator
from typing import IO

import webencodings

from grambench.corpus.walk import unreadable
from grambench.errors import GrambenchError, UsageError

BLOCK_BYTES = 1 << 20
HEAD_CHARACTERS = 1024  # a NUL among these means that the file is no text
MIXED = (
    "To convert only the files that need it, run `grambench corpus prepare BOOKS -o NEW`, "
    "and then the same with `--add --encoding windows-1252`."
)


class WrongEncoding(GrambenchError):
    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"{problem} {advice}\nThat flag applies to every file. {MIXED}")
        self.problem, self.advice = problem, advice


def codec_name(encoding: str) -> str:
    """The standard name of a text encoding."""
    try:
        "a".encode(encoding)  # unlike a lookup, this refuses codecs that are not for text
    except (LookupError, UnicodeError, ValueError):
        raise UsageError(
            f"No encoding called {encoding!r}. Common ones: utf-8, windows-1252, utf-16-le."
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8" if name == "utf-8-sig" else name


class Text:
    """A stream's text in blocks, decoded strictly. Making one reads and checks only its start.

    A byte order mark is dropped, and overrules the `encoding`.
    """

    def __init__(self, stream: IO[bytes], name: str, encoding: str) -> None:
        self._stream, self._name, self._offset = stream, name, 0
        self._asked = codec = codec_name(encoding)
        named = webencodings.Encoding(codec, codecs.lookup(codec))
        self._decoder = webencodings.IncrementalDecoder(named, errors="strict")
        self._decode = self._decoder.decode
        if codec.startswith("utf-32"):  # the web knows no UTF-32, whose mark starts as UTF-16's
            self._decode = codecs.getincrementaldecoder(codec)().decode
        self._head = self._read(4 * HEAD_CHARACTERS + 4) or ""
        if codec in ("utf-32-le", "utf-32-be"):
            self._head = self._head.removeprefix("\ufeff")
        if "\0" in self._head[:HEAD_CHARACTERS]:
            raise self._no_text()

    @property
    def encoding(self) -> str:
        found = self._decoder.encoding
        return found.codec_info.name if found else self._asked

    def __iter__(self) -> Iterator[str]:
        return filter(None, itertools.chain([self._head], iter(self._read, None)))

    def _read(self, size: int = BLOCK_BYTES) -> str | None:
        """The next block, or None after the last."""
        try:
            data = self._stream.read(size)
        except Exception as error:  # each unpacking library has errors of its own
            raise GrambenchError(f"{self._name} {unreadable(error)}.") from None
        first, self._offset = not self._offset, self._offset + len(data)
        try:
            text: str = self._decode(data, len(data) < size)
        except UnicodeError as error:
            binary = first and self.encoding == "utf-8" and 0 in data[:HEAD_CHARACTERS]
            raise self._no_text() if binary else self._invalid(error) from None
        return text if data or text else None

    def _no_text(self) -> GrambenchError:
        return GrambenchError(
            f"{self._name} has NUL characters near its start. Either it is no text, or it is "
            "UTF-16 without a byte order mark, which needs --encoding utf-16-le or utf-16-be."
        )

    def _invalid(self, error: UnicodeError) -> GrambenchError:
        offset = 0  # for a missing byte order mark
        if isinstance(error, UnicodeDecodeError):
            offset = self._offset - len(error.object) + error.start
        example = "utf-16-le or utf-16-be" if self.encoding == "utf-16" else "windows-1252"
        advice = f"Name its encoding with --encoding, such as {example}."
        problem = f"{self._name} is not valid {self.encoding.upper()} at byte offset {offset}."
        if self.encoding != self._asked:
            return GrambenchError(
                f"{problem} Its byte order mark says that it should be, so it is damaged."
            )
        if self.encoding == "cp1252":
            advice = "Name another encoding with --encoding."
        return WrongEncoding(problem, advice)


def is_misread(text: str, encoding: str) -> bool:
    """Whether the text was UTF-8, which this encoding reads without an error but garbles."""
    try:
        as_utf8 = text.encode(encoding).decode()
    except UnicodeError:
        return False
    return as_utf8 != text and "\0" not in as_utf8
