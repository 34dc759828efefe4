"""A `hadoop jar` on any cluster, whose jobs are recorded like ours."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from grambench.catalog import Count
from grambench.engines.base import Run
from grambench.engines.own.java.driver_input import INPUT, stage_for_driver
from grambench.engines.own.java.main_class import Call, call_of_jar, plain_call
from grambench.engines.own.on_hadoop import HadoopPeer, existing
from grambench.engines.own.outside import files_below, fill, named_files, values_of
from grambench.engines.pipeline.delivery import temporary
from grambench.errors import UsageError
from grambench.formats.library import locate
from grambench.formats.programs import HADOOPS_JAR
from grambench.hadoop.cluster import SHIPPING_FLAGS, Cluster, Submission
from grambench.hadoop.clusters import cluster_for
from grambench.hadoop.keys import REDUCERS_KEY, split_keys
from grambench.options import Options, taken_by
from grambench.system.measure import Usage

FORMAT_KEY = "mapreduce.job.inputformat.class"
PACKED_FORMAT = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat"
READ_SUBFOLDERS = "mapreduce.input.fileinputformat.input.dir.recursive"
ASKS_FOR_ITS_FILE = rb"getInputSplit|map\.input\.file"
OWN_FORMAT = rb"InputFormatClass|MultipleInputs"
OLD_API = rb"hadoop/mapred/JobConf"
NEW_API = rb"hadoop/mapreduce/Job\b"
# No shell reads a jar's words, so a path may be part of one, as in {output}/first.
PATH = re.compile(rf"\{{(output|tmp|{INPUT.pattern})\}}")


class JarEngine(HadoopPeer):
    accepts = taken_by("jar")
    places = frozenset({"input", "output", "tmp"})

    @property
    def words(self) -> list[str]:
        return self.peer.command or ["{input}", "{output}"]

    @property
    def _is_hadoops(self) -> bool:
        return self.peer.jar == HADOOPS_JAR

    def check(self, count: Count, options: Options) -> None:
        super().check(count, options)
        self.check_placeholders([w for w in self.words if not PATH.search(w)], count, options)

    def require(self, options: Options) -> None:
        cluster_for(options).require()  # before anything is compiled against it
        self.call(options)
        super().require(options)
        for path in map(existing, self.peer.files):
            here = self.folder / path.name
            if not cluster_for(options).on_yarn and here.exists() and not here.samefile(path):
                raise UsageError(
                    f"The embedded runner's tasks work in your folder, where {here} would hide "
                    f"{path}. Rename one of them, or use --cluster managed."
                )

    def jar(self, options: Options) -> str:
        if self._is_hadoops:
            return HADOOPS_JAR
        (name,) = self.peer.java
        if not zipfile.is_zipfile(path := existing(name)):
            raise UsageError(f"{name} is not a jar, or it is damaged.")
        return str(path)

    def call(self, options: Options) -> Call:
        if self._is_hadoops:
            return plain_call(self.words)
        return call_of_jar(self.name, self.jar(options), self.words)

    def sources(self) -> Iterable[Path]:
        jars = [str(locate(name).absolute()) for name in self.peer.java]
        named = named_files([*self.peer.command, *jars], self.folder)
        return [*named, *(file for name in self.peer.files for file in files_below(locate(name)))]

    def _mentions(self, pattern: bytes, options: Options) -> bool:
        with zipfile.ZipFile(self.jar(options)) as jar:
            classes = (jar.read(name) for name in jar.namelist() if name.endswith(".class"))
            return any(re.search(pattern, code) for code in classes)

    def asks_for_its_file(self, options: Options) -> bool:
        return not self._is_hadoops and self._mentions(ASKS_FOR_ITS_FILE, options)

    def may_pack(self, options: Options) -> bool:
        unfit = b"|".join([ASKS_FOR_ITS_FILE, OWN_FORMAT, OLD_API])
        return not (self._is_hadoops or self._mentions(unfit, options))

    def has_users_java(self) -> bool:
        return not self._is_hadoops

    def _api(self, options: Options) -> Literal["old", "new"] | None:
        if self._is_hadoops:
            return None  # it has programs of both kinds
        old, new = self._mentions(OLD_API, options), self._mentions(NEW_API, options)
        if old == new:
            return None
        return "old" if old else "new"

    def run(self, run: Run) -> Usage:
        api = self._api(run.options)
        usage = super().run(run)
        for job in run.jobs:
            job.api = api
        return usage

    @contextmanager
    def submissions(
        self, cluster: Cluster, run: Run, folder: str, output: str
    ) -> Iterator[list[Submission]]:
        program, words = self.call(run.options)
        used = {found[1] for word in words for found in PATH.finditer(word)}
        with temporary(cluster, run, cluster.work) as copies:
            staged = stage_for_driver(cluster, run.source, used, copies)
            paths = staged.paths | {"output": output, "tmp": f"{folder}/tmp"}
            values = values_of(run.count, run.options)
            arguments = [_filled(word, paths, values) for word in _anchored(words)]
            settings = _settings(cluster, run, staged.nested)
            files, jar = list(map(existing, self.peer.files)), self.jar(run.options)
            home = self.folder.resolve()
            yield [Submission(self.name, settings, arguments, files, jar, program, home)]


def _filled(word: str, paths: Mapping[str, str], values: Mapping[str, list[str]]) -> str:
    if PATH.search(word):
        return PATH.sub(lambda found: paths[found[1]], word)
    return fill([word], values)[0]


def _settings(cluster: Cluster, run: Run, nested: bool) -> dict[str, str]:
    options, packed = run.options, bool(run.options.get("pack"))
    settings = split_keys(options.get("split_bytes"), packed, run.source.size, cluster.on_yarn)
    if packed:
        settings[FORMAT_KEY] = PACKED_FORMAT
    if "reducers" in options:
        settings[REDUCERS_KEY] = str(options["reducers"])
    if nested:
        settings[READ_SUBFOLDERS] = "true"
    return settings | dict(options["settings"])


def _anchored(words: list[str]) -> Iterator[str]:
    """The words, with URIs for the files to ship. A cluster elsewhere uploads those."""
    for flag, word in zip(["", *words], words, strict=False):
        yield ",".join(map(_full_uri, word.split(","))) if flag in SHIPPING_FLAGS else word


def _full_uri(word: str) -> str:
    name, mark, alias = word.partition("#")
    path = locate(name)
    return path.absolute().as_uri() + mark + alias if name and path.exists() else word
