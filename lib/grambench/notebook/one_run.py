"""One run for a caller in Python: of a job on files, or of a configuration in its study."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from grambench.catalog import JOBS, request
from grambench.corpus.generate import generate
from grambench.count.places import Places
from grambench.count.single import counted
from grambench.engines import get_engine
from grambench.engines.base import Engine
from grambench.engines.peer import hadoop_peer, named_program
from grambench.errors import UsageError
from grambench.formats.experiments import HADOOPS_JAR, Peer
from grambench.formats.library import locate
from grambench.formats.records import read_record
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


def _plain_text(folder: Path) -> str:
    """Made-up English in ASCII, where a textbook's idea of a word is the same as ours."""
    generate(text := folder / "english", size=SYNTHETIC_BYTES, files=SYNTHETIC_FILES)
    for path in text.glob("*.txt"):
        path.write_bytes(re.sub(rb"\S*[\x80-\xff]\S*", b"", path.read_bytes()))
    return str(text)


def _own_engine(
    job: object, arguments: Sequence[str], files: Sequence[str], folder: Path
) -> Engine:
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
    **given: Any,
) -> JobRun:
    ours = job if isinstance(job, str) and job in JOBS else None
    if ours and (arguments or files):
        raise UsageError(f"arguments and files are for a job of your own, not for {ours}.")
    if engine and not ours:
        raise UsageError(f"A job of your own runs on Hadoop; engine is for {' and '.join(JOBS)}.")
    count, options = request(ours, given)
    timeout_s = None if timeout is None else STUDY_OPTIONS["timeout"].read(timeout)
    with open_workspace() as space, status_line() as write:
        folder = space.subfolder("job")
        chosen = (
            get_engine(engine or "hadoop") if ours else _own_engine(job, arguments, files, folder)
        )
        asked = [
            f"{key}={value!r}"
            for key, value in {"engine": engine, **given}.items()
            if value is not None
        ]
        name = str(label or ", ".join([ours or chosen.name, *asked]))
        write(f"Running {name}…")
        synthetic = paths == [SYNTHETIC] and not locate(SYNTHETIC).exists()
        inputs = (
            [_plain_text(space.subfolder("text"))] if synthetic else [str(locate(p)) for p in paths]
        )
        places = Places(inputs, encoding, record=space.subfolder("record") / "run.json")
        with counted(count, chosen, options, places, timeout_s=timeout_s) as output:
            assert output and places.record
            if ours:
                answer = answer_table(output, count)
            else:
                answer = pd.DataFrame(list(chosen.pairs(output)), columns=["key", "value"])
        record = read_record(places.record)
    if record.input:
        record.input.synthetic = synthetic
    return JobRun(name, record, answer)
