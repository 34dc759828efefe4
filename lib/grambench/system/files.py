"""Writing files: whole or not at all, and without filling the disk."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from grambench.errors import GrambenchError
from grambench.units import format_size

PACKAGE = Path(__file__).parent.parent
SPARE_BYTES = 256_000_000  # left free for the rest of the system, or a fiftieth of a small disk


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_program(path: Path, script: str) -> Path:
    path.write_text(script)
    path.chmod(0o755)
    return path


def require_room(folder: Path, size: int, what: str) -> None:
    disk = shutil.disk_usage(folder)
    if size > (free := max(0, disk.free - min(SPARE_BYTES, disk.total // 50))):
        raise GrambenchError(
            f"{what} would fill the disk that holds {os.path.realpath(folder)}: "
            f"it needs at least {format_size(size)} more, and {format_size(free)} is free."
        )


def write_blocks(blocks: Iterable[bytes], file: IO[bytes], folder: Path, what: str) -> None:
    """Write a stream of unknown length into a file in `folder`, while there is room."""
    for block in blocks:
        require_room(folder, len(block), what)
        file.write(block)


def file_state(path: Path) -> tuple[int, int, int] | None:
    """What a change to a file changes."""
    status = path.stat() if path.is_file() else None
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)


@contextmanager
def unchanged(paths: Iterable[Path]) -> Iterator[None]:
    """A count of a file that changes meanwhile would be of neither its old nor its new state."""
    before = {path: file_state(path) for path in paths}
    yield
    for path, state in before.items():
        if file_state(path) != state:
            raise GrambenchError(f"{path} changed while it was being read. Count it again.")


def source_digest(*patterns: str) -> str:
    """A digest of this package's files that match the patterns."""
    import hashlib

    paths = sorted(path for pattern in patterns for path in PACKAGE.glob(pattern))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()[:12]
