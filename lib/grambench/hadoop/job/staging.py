"""Getting the input to where Hadoop reads it rightly, outside the timer.

Hadoop skips some names, splits others at commas, globs brackets and picks a codec by the ending.
So local files go up into one folder, under names that it takes, and so do files on the cluster with
such names. A job may read its file's name, so that changes as little as it can.
"""

import hashlib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from grambench.corpus.decode import HEAD_CHARACTERS, Text
from grambench.corpus.inputs import (
    PACKED,
    RemoteFile,
    Source,
    file_name,
    plain_files,
    report_skipped,
)
from grambench.corpus.walk import NOT_TEXT, document_kind
from grambench.errors import GrambenchError
from grambench.hadoop.cluster import Cluster

INPUT_FOLDER = "grambench-input"  # how the name of the folder with the user's files begins
SAMPLED_REMOTE_FILES = 8
LONGEST_NAME_BYTES = 200
_CODEC_ENDINGS = (*PACKED, ".deflate", ".snappy", ".lz4", ".lzo", ".lzo_deflate")
_READABLE = re.compile(r"\w+://[\w.:-]*(/[\w.=-]+)*/[A-Za-z0-9][\w.=-]*", re.ASCII)


@dataclass
class Staged:
    paths: list[str]  # for Hadoop's -input
    local: list[Path]  # the files that we can read here
    in_place: list[RemoteFile] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(p.stat().st_size for p in self.local) + sum(f.size for f in self.in_place)

    @property
    def file_count(self) -> int:
        return len(self.local) + len(self.in_place)


def find_remote(cluster: Cluster, source: Source) -> list[RemoteFile]:
    files = []
    for uri in source.remote:
        found = cluster.list_files(uri)
        report_skipped([file.uri for file in found if file.skipped])
        if all(file.skipped for file in found):
            raise GrambenchError(f"No file matches {uri!r}.")
        files += [file for file in found if not file.skipped]
    if not source.text_only:
        return files
    report_skipped([file.uri for file in files if document_kind(file.uri)], NOT_TEXT)
    texts = [file for file in dict.fromkeys(files) if not document_kind(file.uri)]
    if not texts and not source.files:
        raise GrambenchError(f"{source.name} holds no files to count.")
    return texts


def fetch_checked(
    cluster: Cluster, file: RemoteFile, encoding: str, text_only: bool = False
) -> list[Path]:
    """A plain, valid copy of each text in a file on the cluster."""
    folder = cluster.workspace.subfolder("fetched")
    copy = folder / "as-stored"
    cluster.download(file.uri, copy)  # to a name that neither Hadoop nor gcloud misreads
    copy = copy.rename(folder / file_name(file.uri.rpartition("/")[2]))
    texts = list(plain_files([copy], encoding, folder, text_only, name=file.uri))
    copy.unlink()
    return texts


def _read_in_place(cluster: Cluster, source: Source) -> list[RemoteFile]:
    """The files on the cluster that Hadoop reads rightly as they are."""
    files = [
        file
        for file in source.on_cluster
        if _READABLE.fullmatch(file.uri) and not file.uri.lower().endswith(_CODEC_ENDINGS)
    ]
    return files if files and is_utf8(cluster, files, source.encoding) else []


def is_utf8(cluster: Cluster, files: Iterable[RemoteFile], encoding: str) -> bool:
    """Each look starts a JVM, so the largest file stands for all."""
    if encoding != "utf-8":
        return False
    uri = max(files, key=lambda file: file.size).uri
    head = io.BytesIO(cluster.head(uri, 8 * HEAD_CHARACTERS))
    return Text(head, uri, "utf-8").encoding == "utf-8"


def _safe_name(name: str, ascii_only: bool) -> str:
    if ascii_only:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
        name = re.sub(r"[^ -~]", "_", bare)
    name = re.sub(r"[:\\*?\[\]{}#%\x00-\x1f\ud800-\udfff]", "_", name)
    name = name.encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore")
    if name.startswith((".", "_")):
        name = f"x{name}"
    return f"{name}.txt" if name.endswith(_CODEC_ENDINGS) else name


def staged_names(names: Iterable[str], ascii_only: bool) -> list[str]:
    """Names that Hadoop takes. They differ even on a disk that ignores case and accents' forms."""
    taken: dict[str, str] = {}
    numbers = itertools.count(2)
    for name in names:
        safe = own = _safe_name(name, ascii_only)
        while (key := unicodedata.normalize("NFD", own).casefold()) in taken:
            own = f"{next(numbers)}-{safe}"
        taken[key] = own
    return list(taken.values())


def stage(cluster: Cluster, source: Source) -> Staged:
    in_place = _read_in_place(cluster, source)
    left = set(in_place)
    fetched = [
        text
        for file in source.on_cluster
        if file not in left
        for text in fetch_checked(cluster, file, source.encoding, source.text_only)
    ]
    local = Source(source.name, source.files + fetched) if fetched else source
    paths = [file.uri for file in in_place]
    if local.files:
        # A Java whose locale lacks a character passes over the file without a word.
        names = staged_names((p.name for p in local.files), ascii_only=not cluster.on_this_machine)
        digest = hashlib.sha256("/".join([local.validate(), *names]).encode()).hexdigest()[:16]
        files = dict(zip(names, local.files, strict=True))
        uri = cluster.workspace.once(
            f"{cluster.name}-input-{digest}", lambda: _upload(cluster, files)
        )
        # HDFS lists a folder with its files' blocks in one call. To list a local folder, Hadoop
        # would start `ls` for each file.
        paths.append(uri if cluster.on_yarn else f"{uri}/*")
    return Staged(paths, local.files, in_place)


def _upload(cluster: Cluster, files: dict[str, Path]) -> str:
    links = cluster.workspace.subfolder(INPUT_FOLDER)
    for name, path in files.items():
        (links / name).symlink_to(path.absolute())
    uri = f"{cluster.work}/{links.name}"  # an upload that was cut short is never reused
    cluster.upload(links, uri)
    return uri


def sample_files(cluster: Cluster, staged: Staged) -> list[Path]:
    """Local text that stands for the input: the files that are here, and the starts of others."""
    spread = staged.in_place[:: len(staged.in_place) // SAMPLED_REMOTE_FILES + 1]
    folder = cluster.workspace.subfolder("heads")
    for number, file in enumerate(spread):
        (folder / str(number)).write_bytes(cluster.head(file.uri, 1 << 20))
    return [*staged.local, *sorted(folder.iterdir())]
