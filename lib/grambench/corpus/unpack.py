"""The texts inside whatever people download: packed files, archives, and archives in archives.

The name alone says how a file is packed. Nothing is extracted by name: each text is a stream.
"""

import bz2
import gzip
import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

import pyzstd

from grambench.corpus.walk import Omitted, Place, is_skipped, unreadable
from grambench.errors import GrambenchError
from grambench.system.files import require_room, write_blocks

UNPACKERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(pyzstd.open, level_or_option={pyzstd.DParameter.windowLogMax: 31}),
}
# zipfile raises RuntimeError for a compression method that it lacks.
_READ_ERRORS = (
    *(OSError, EOFError, RuntimeError, UnicodeError),
    *(lzma.LZMAError, pyzstd.ZstdError, tarfile.TarError, zipfile.BadZipFile, zlib.error),
)
_SHORT_FORMS = {".tgz": ".tar.gz", ".tbz": ".tar.bz2", ".tbz2": ".tar.bz2", ".txz": ".tar.xz"}
_MOST_LAYERS = 8
_ENCRYPTED = 1  # a flag of a zip file's member

# A stream is to be read at once: it closes when the next one is asked for.
Found = Iterator[tuple[IO[bytes], Place] | Omitted]


def unpack(place: Place, opener: Callable[[], Any], scratch: Path, layers: int = 0) -> Found:
    """Take off the layers of packing, one by one."""
    name = PurePosixPath(place.parts[-1])
    if name.suffix.lower() in _SHORT_FORMS:
        name = PurePosixPath(name.stem + _SHORT_FORMS[name.suffix.lower()])
    suffix = name.suffix.lower()
    if layers > _MOST_LAYERS:
        yield place.failed(f"is packed more than {_MOST_LAYERS} times over; unpack it first")
        return
    try:
        with opener() as stream:
            if suffix in UNPACKERS:
                inner = replace(place, parts=(*place.parts[:-1], name.stem))
                yield from unpack(inner, partial(UNPACKERS[suffix], stream), scratch, layers + 1)
            elif suffix == ".tar":
                yield from _in_tar(place, stream, scratch, layers + 1)
            elif suffix == ".zip":
                yield from _in_zip(place, stream, scratch, layers + 1)
            else:
                yield stream, place
    except _READ_ERRORS as error:
        yield place.failed(unreadable(error))
    except GrambenchError as error:  # no room
        yield Omitted(place.label, place.key, "failed", str(error))


def _strict_header() -> type[tarfile.TarInfo]:
    """Makes an error of a damaged or missing header, which tarfile passes over.

    An archive ends with blocks of zeros. Another may follow it, as after `cat a.tar b.tar`.
    """
    ended = False

    class Header(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
            nonlocal ended
            try:
                header, ended = super().fromtarfile(archive), False
            except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
                ended = True
                raise
            except tarfile.HeaderError as error:
                if ended and isinstance(error, tarfile.EmptyHeaderError):  # type: ignore[attr-defined]
                    raise
                raise tarfile.ReadError(str(error)) from error
            return header

    return Header


def _in_tar(place: Place, stream: IO[bytes], scratch: Path, layers: int) -> Found:
    header = _strict_header()
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=header, ignore_zeros=True) as archive:
        for member in archive:
            require_room(scratch, member.size, f"Unpacking {place.label}")
            if not member.isdir():
                opener = partial(archive.extractfile, member) if member.isreg() else None
                yield from _member(place, member.name, opener, scratch, layers)


def _in_zip(place: Place, stream: IO[bytes], scratch: Path, layers: int) -> Found:
    with tempfile.TemporaryFile(dir=scratch) as copy:
        if layers > 1:  # a zip file is read from its end, and a packed stream cannot seek
            blocks = iter(partial(stream.read, 1 << 20), b"")
            write_blocks(blocks, copy, scratch, f"Unpacking {place.label}")
        with zipfile.ZipFile(copy if layers > 1 else stream) as archive:
            if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
                yield place.failed("has a password; unpack it first")
                return
            size = sum(member.file_size for member in archive.infolist())
            require_room(scratch, size, f"Unpacking {place.label}")
            for member in archive.infolist():
                if not member.filename.endswith(("/", "\\")):
                    is_link = stat.S_ISLNK(member.external_attr >> 16)
                    opener = None if is_link else partial(archive.open, member)
                    yield from _member(place, member.filename, opener, scratch, layers)


def _member(
    archive: Place, name: str, opener: Callable[[], Any] | None, scratch: Path, layers: int
) -> Found:
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    place = archive.below(name, (*archive.parts[:-1], *(parts or ["unnamed"])))
    if any(map(is_skipped, parts)):
        yield place.skipped("hidden or system file")
    elif opener is None:
        yield place.skipped("link or special file")
    else:
        yield from unpack(place, opener, scratch, layers)
