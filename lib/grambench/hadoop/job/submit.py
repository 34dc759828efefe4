"""Running one job on any cluster, and collecting what it reports."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from grambench.errors import GrambenchError
from grambench.formats.records import Job
from grambench.hadoop.cluster import Cluster, Submission
from grambench.hadoop.job import client_log
from grambench.hadoop.job.outcome import failed_jobs, untold_endings
from grambench.hadoop.job.reports import failure, from_history
from grambench.hadoop.job.words import own_lines, show_words
from grambench.hadoop.keys import REDUCERS_KEY, TRIAL_JAR
from grambench.system.console import warn
from grambench.system.logs import KEPT_BYTES, keep_log, progress_line, read_ends
from grambench.system.measure import Usage, require_time, run_measured
from grambench.system.workspace import Workspace

HEALTH_INTERVAL_S = 3
PRINTED = "stdout"  # a driver's standard output, beside its log


class Jvm(Protocol):
    def run(self, words: Sequence[str], log: Path, watch: Callable[[], None]) -> tuple[int, Usage]:
        """Run a Streaming job on the embedded runner."""


class Run(Protocol):
    """What a job needs to know of the run that it is part of."""

    workspace: Workspace
    logs: Path
    measured: bool
    progress: bool
    jobs: list[Job]
    jvm: Jvm | None


def run_job(
    cluster: Cluster, job: Submission, run: Run, deadline: float | None, users: bool = False
) -> Usage:
    """Run the job, and add its records to `run.jobs`, also when it fails.

    If it is the `users`, what it prints is shown.
    """
    log = run.workspace.log_file("job")
    try:
        code, usage, text, endings = _run_to_the_end(cluster, job, run, log, deadline)
    except GrambenchError as error:
        if users:
            _show(job, log, "", run.logs)
        raise GrambenchError(f"Job {job.name}: {error} {keep_log(log, run.logs)}") from None
    pieces = [
        piece + "".join(endings.get(job_id, "") for job_id in client_log.job_ids(piece))
        for piece in client_log.split_by_job(text)
    ]
    if not pieces and code == 0 and not job.folder:
        pieces = [""]  # the log is silent, but only a user's driver may end well without a job
    records = _job_records(cluster, job, pieces, usage, run.measured, log.parent)
    run.jobs += records
    failed = failed_jobs(cluster, text + "".join(endings.values()))
    if code != 0 or failed:
        if users and job.jar:  # a Streaming task's last words are in the failure's own message
            _show(job, log, "", run.logs)
        raise _failure(cluster, job, code, failed, "".join(endings.values()), log, run.logs)
    if users:
        tasks = ""
        with suppress(GrambenchError):  # a job that succeeded must not fail for want of its logs
            tasks = "".join(cluster.task_errors(one, []) for one in client_log.job_ids(text))
        _show(job, log, tasks, run.logs)
    _check_reducers(job, records)
    if not all(record.counters for record in records):
        warn(
            f"The counters of job {job.name} are missing: Hadoop's client did not log them. "
            "That takes INFO logging, and a main that calls waitForCompletion(true)."
        )
    return usage


def _run_to_the_end(
    cluster: Cluster, job: Submission, run: Run, log: Path, deadline: float | None
) -> tuple[int, Usage, str, dict[str, str]]:
    """The client's exit code, usage and log, and the endings that this log does not tell."""
    command, killer = cluster.submit_command(job), cluster.kill_command(job, log)
    note = run.workspace.run_later(killer, f"kill the job {job.name}") if killer else None

    checked = time.monotonic()

    def watch() -> None:
        nonlocal checked
        if time.monotonic() - checked > HEALTH_INTERVAL_S:
            checked = time.monotonic()
            cluster.check_health()
        require_time(deadline)

    try:
        code, usage = _run_client(cluster, command, job, run, log, watch)
        text = log.read_text(errors="replace")
        endings = untold_endings(cluster, text, watch) if code == 0 else {}
    except GrambenchError:
        if note:
            run.workspace.undo(note)
        raise
    if note and (code != 0 or not cluster.on_yarn):
        run.workspace.undo(note)  # a client that died may have left its jobs running
    elif note:
        note.unlink()
    return code, usage, text, endings


def _run_client(
    cluster: Cluster,
    command: list[str],
    job: Submission,
    run: Run,
    log: Path,
    watch: Callable[[], None],
) -> tuple[int, Usage]:
    folder, env = job.folder, cluster.client_env()
    if env and TRIAL_JAR in job.settings:
        env["HADOOP_CLASSPATH"] = job.settings[TRIAL_JAR]
    with (
        open(log, "wb") as errors,
        open(log.with_name(PRINTED), "wb") as output,
        progress_line(log, r"map \d+% reduce \d+%", run.progress) as show,
    ):

        def show_and_watch() -> None:
            show()
            watch()

        if run.jvm and not (job.jar or cluster.on_yarn):
            return run.jvm.run(command[3:], log, show_and_watch)
        code, usage = run_measured(
            command,
            stdout=output if folder else errors,
            stderr=errors,
            cwd=folder or log.parent,  # the embedded runner links the shipped files into it
            env=env,
            sample=run.measured and cluster.on_this_machine,
            bystanders=cluster.containers() if run.measured else None,
            watch=show_and_watch,
        )
    # For a cluster elsewhere, the client's own CPU and memory say nothing of the job.
    return code, usage if cluster.on_this_machine else Usage(usage.wall_s)


def _printed(log: Path) -> str:
    return read_ends(log.with_name(PRINTED), KEPT_BYTES).decode(errors="replace")


def _show(job: Submission, log: Path, tasks: str, logs: Path) -> None:
    errors = read_ends(log, KEPT_BYTES).decode(errors="replace")
    lines = [*own_lines(errors), *own_lines(tasks), *_printed(log).splitlines()]
    show_words(job.name, lines, log.with_name("words"), logs)


def _job_records(
    cluster: Cluster,
    job: Submission,
    pieces: list[str],
    usage: Usage,
    with_history: bool,
    folder: Path,
) -> list[Job]:
    """One record, or several where a user's jar runs several jobs."""
    records: list[Job] = []
    for piece in pieces:
        record = None
        if with_history and cluster.on_yarn and client_log.accepted(piece):
            record = from_history(cluster, client_log.job_ids(piece)[0], folder)
        if record is None:
            logged_s = client_log.logged_seconds(piece)
            record = Job(name=job.name, wall_s=usage.wall_s if logged_s is None else logged_s)
            record.task_span_s = client_log.task_span_s(piece)
        record.name = job.name if len(pieces) == 1 else f"{job.name}-{len(records) + 1}"
        record.splits = client_log.splits(piece)
        record.counters = record.counters or client_log.counters(piece)
        record.settings = dict(job.settings)
        if record.reducers is None and "completed successfully" in piece:
            record.reducers = _counted_reducers(record)
        if record.reducers is not None and REDUCERS_KEY in job.settings:
            record.settings[REDUCERS_KEY] = str(record.reducers)
        records.append(record)
    if len(records) == 1:
        only = records[0]
        only.wall_s, only.cpu_s = usage.wall_s, usage.cpu_s
        only.peak_rss_bytes, only.warm = usage.peak_rss_bytes, usage.warm
    return records


def _counted_reducers(record: Job) -> int | None:
    """Each reducer fetches from each map, and Hadoop counts only the attempts that succeed."""
    if not (record.splits and record.counters):
        return None
    return (record.counter("Shuffled Maps ") or 0) // record.splits


def _check_reducers(job: Submission, records: list[Job]) -> None:
    ran = [str(record.reducers) for record in records if record.reducers is not None]
    asked = job.settings.get(REDUCERS_KEY)
    if asked and ran and asked not in ran:
        warn(
            f"Job {job.name} had its reducers set to {' and '.join(ran)}, not {asked}: "
            "the program sets the number itself."
        )


def _failure(
    cluster: Cluster,
    job: Submission,
    code: int,
    failed: list[str],
    endings: str,
    log: Path,
    logs: Path,
) -> GrambenchError:
    with suppress(OSError), open(log, "a", encoding="utf-8") as file:
        file.write(_printed(log) + endings)
    on_yarn = cluster.on_yarn and failed and client_log.accepted(log.read_text(errors="replace"))
    ending = f"its client exited with {code}" if code else f"its main ended before {failed[0]} did"
    return failure(cluster, job.name, failed[0] if on_yarn else None, log, logs, ending)
