"""What a record says before its run: the request, the input, the machine and the versions."""

import platform
from datetime import UTC, datetime
from functools import cache

from grambench import __version__
from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.engines.base import Engine, Unavailable
from grambench.formats.records import Input, Machine, Record
from grambench.options import Options
from grambench.system.machine import (
    core_count,
    cpu_fact,
    cpu_model,
    memory_bytes,
    vector_instructions,
)
from grambench.text import RULES

NOT_INSTALLED = "not installed"


@cache
def this_machine() -> Machine:
    # To the nearest GiB, since a kernel update shifts the exact figure.
    memory = round(memory_bytes() / (1 << 30)) << 30
    return Machine(
        cpu=cpu_model(),
        cores=core_count(),
        memory_bytes=memory,
        cpu_family=cpu_fact("cpu family", "CPU implementer"),
        cpu_model=cpu_fact("model", "CPU part"),
        vector_instructions=vector_instructions(),
    )


def describe_input(source: Source) -> Input:
    return Input(
        name=source.name,
        files=len(source.files) + len(source.on_cluster),
        bytes=source.size,
        digest=None if source.remote else source.validate(),
        language=source.language,
        synthetic=source.synthetic,
        repeated=source.repeated,
    )


def engine_version(engine: Engine) -> str:
    try:
        return engine.version()
    except Unavailable:
        return NOT_INSTALLED


def new_record(engine: Engine, count: Count, options: Options, text: Input) -> Record:
    """The record of a run that has not happened yet."""
    versions = {"grambench": __version__, "python": platform.python_version(), "rules": str(RULES)}
    versions |= {"engine": engine_version(engine), **engine.runs_on(options)}
    return Record(
        engine=engine.name,
        cluster=options.get("cluster"),
        options={**count.options(), **{k: v for k, v in options.items() if k != "cluster"}},
        status="skipped",
        input=text,
        started=now(),
        machine=this_machine(),
        versions=versions,
    )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
