"""One run for a caller in Python: of a job on files, or of a configuration in its study."""

import atexit
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from grambench.catalog import JOBS, request
from grambench.coach.bench import as_in_trial
from grambench.corpus.generate import generate
from grambench.count.places import Places
from grambench.count.single import counted
from grambench.engines import get_engine
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.engines.peer import hadoop_peer, named_program
from grambench.errors import GrambenchError, UsageError
from grambench.formats.library import locate
from grambench.formats.programs import HADOOPS_JAR, Peer
from grambench.formats.records import read_record
from grambench.hadoop.clusters.warm import WarmJvm, embedded_jar
from grambench.notebook.answers import answer_table
from grambench.notebook.job_from_class import job_class, write_job
from grambench.notebook.run import JobRun
from grambench.options import STUDY_OPTIONS
from grambench.study.study import SYNTHETIC, Study
from grambench.system.console import say
from grambench.system.kernel import status_line
from grambench.system.workspace import open_workspace

SYNTHETIC_FILES, SYNTHETIC_BYTES = 4, 400_000  # a few seconds of a textbook MRJob


def of_configuration(
    job: object, /, *, name: str = "quick", corpus: str | None = None, **options: Any
) -> JobRun:
    """As `grambench run` does it: with other options than the study's, the run is not kept."""
    experiment, _, configuration = job.rpartition("/") if isinstance(job, str) else ("", "", "")
    if not experiment or locate(str(job)).exists():
        raise UsageError(
            'Give the paths to read, or "synthetic". Only a configuration, such as "letters/06", '
            "has an input of its own."
        )
    if "repeats" in options:
        raise UsageError("run_job makes one run. For repeats, use a Measurement.")
    study = Study(str(name), corpus=corpus, **options)
    path, found = study.find(experiment)
    plan, notes = study.plan(found, [configuration])
    for note in notes:
        say(note)
    with study.opened([path], plan) as runner:
        (record,) = runner.add(1)
    if study.refusal:
        say(f"This run is not kept. {study.refusal}")
    return JobRun(plan[0].id, record)


@cache
def kernels_jvm() -> WarmJvm:
    """The JVM of this process, which ends with it."""
    atexit.register((jvm := WarmJvm()).close)
    return jvm


def _can_be_warm() -> bool:
    try:
        return bool(embedded_jar())
    except GrambenchError:  # it takes a JDK, where Streaming alone needs only Java
        return False


def is_synthetic(paths: list[str]) -> bool:
    return paths == [SYNTHETIC] and not locate(SYNTHETIC).exists()


def local_inputs(paths: list[str], folder: Path) -> list[str]:
    """Synthetic text is made-up English in ASCII, where a textbook's idea of a word is ours too."""
    if not is_synthetic(paths):
        return [str(locate(path)) for path in paths]
    generate(text := folder / "english", size=SYNTHETIC_BYTES, files=SYNTHETIC_FILES)
    for path in text.glob("*.txt"):
        path.write_bytes(re.sub(rb"\S*[\x80-\xff]\S*", b"", path.read_bytes()))
    return [str(text)]


def own_engine(
    job: object, arguments: Sequence[str], files: Sequence[str], folder: Path
) -> HadoopPeer:
    if isinstance(arguments, str) or isinstance(files, str | os.PathLike):
        raise UsageError('arguments and files are lists, such as ["-n", "2"] and ["stop.txt"].')
    words, shipped = list(map(str, arguments)), list(map(str, files))
    if not isinstance(job, str | os.PathLike | list | tuple) or job in ([], ()):
        script = write_job(job_class(job), folder)
        return hadoop_peer(script.stem, Peer(mrjob=str(script), arguments=words, files=shipped))
    if job == HADOOPS_JAR:
        return named_program([HADOOPS_JAR], words, shipped)
    paths = [str(name) for name in (job if isinstance(job, list | tuple) else [job])]
    for path in paths:
        if not locate(path).exists():
            raise UsageError(f"There is no file {path}. Our own jobs are {' and '.join(JOBS)}.")
    return named_program(paths, words, shipped)


def of_job(
    job: object,
    paths: list[str],
    /,
    *,
    engine: str | None = None,
    encoding: str = "utf-8",
    label: str | None = None,
    arguments: Sequence[str] = (),
    files: Sequence[str] = (),
    timeout: float | None = None,
    trial: str | None = None,
    warm: bool = True,
    **given: Any,
) -> JobRun:
    ours = job if isinstance(job, str) and job in JOBS else None
    if ours and (arguments or files or trial):
        raise UsageError(f"arguments, files and trial are for a job of your own, not for {ours}.")
    if engine and not ours:
        raise UsageError(f"A job of your own runs on Hadoop; engine is for {' and '.join(JOBS)}.")
    count, options = request(ours, given)
    timeout_s = None if timeout is None else STUDY_OPTIONS["timeout"].read(timeout)
    with open_workspace() as space, status_line() as write:
        folder = space.subfolder("job")
        chosen = (
            get_engine(engine or "hadoop") if ours else own_engine(job, arguments, files, folder)
        )
        asked = [
            f"{key}={value!r}"
            for key, value in {"engine": engine, "trial": trial, **given}.items()
            if value is not None
        ]
        name = str(label or ", ".join([ours or chosen.name, *asked]))
        write(f"Running {name}…")
        inputs = local_inputs(paths, space.subfolder("text"))
        places = Places(inputs, encoding, record=space.subfolder("record") / "run.json")
        if trial and isinstance(chosen, HadoopPeer):
            options = as_in_trial(trial, chosen, options, places)
        embedded = "cluster" in chosen.accepts and given.get("cluster") in (None, "embedded")
        jvm = kernels_jvm() if warm and embedded and _can_be_warm() else None
        with counted(count, chosen, options, places, timeout_s=timeout_s, jvm=jvm) as output:
            assert output and places.record
            if ours:
                answer = answer_table(output, count)
            else:
                answer = pd.DataFrame(list(chosen.pairs(output)), columns=["key", "value"])
        record = read_record(places.record)
    if record.input:
        record.input.synthetic = is_synthetic(paths)
    return JobRun(name, record, answer)
