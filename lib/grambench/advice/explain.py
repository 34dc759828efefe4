"""Where a run's time went, and what would help. docs/tune.md is the manual."""

from dataclasses import dataclass, field, replace

from grambench.advice.code import counting_in_the_mapper, idle_combiner, json_protocol
from grambench.advice.facts import EMBEDDED_START_S, YARN_START_S, Advice, Facts
from grambench.advice.maps import missing_combiner, repeated_spills, tiny_splits
from grambench.advice.reducers import single_reducer, skewed_reducers
from grambench.formats.disks import in_full
from grambench.formats.records import OWN_COMMAND, Job, Record, task_seconds
from grambench.units import format_seconds, so_many

RULES = (
    tiny_splits,
    repeated_spills,
    missing_combiner,
    skewed_reducers,
    single_reducer,
    counting_in_the_mapper,
    json_protocol,
    idle_combiner,
)
# Advice that saves less than either of these would be lost in the noise between runs.
LEAST_SAVING_S = 1.0
LEAST_SAVING_SHARE = 0.05
MOST_OF_WORK = 0.9  # an estimate from counters alone must leave some work to be done
UBER_MOST_MAPS = 9  # Hadoop's own limit
ONE_MACHINE_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Explanation:
    account: list[str]  # sentences on where the time went
    advice: list[Advice] = field(default_factory=list)  # the largest saving first

    def lines(self) -> list[str]:
        ranked = [f"{rank}. {_sentences(item)}" for rank, item in enumerate(self.advice, 1)]
        if not ranked:
            return list(self.account)
        return [*self.account, "", *ranked]


def explain_record(record: Record) -> Explanation:
    # A user's own command takes Hadoop's keys and none of our options, as any job's history does.
    ours = None if record.options.get("program") == OWN_COMMAND else record
    jobs = [Facts(job, ours) for job in record.jobs]
    account = [line for facts in jobs for line in _account(facts)]
    if slowed := in_full(record):
        account.insert(0, slowed)
    if record.status != "ok":
        what = {"failed": "failed", "wrong": "gave a wrong answer", "skipped": "was skipped"}
        ending = f": {record.reason}" if record.reason else "."
        return Explanation(
            [f"This run {what[record.status]}, so it gets no advice{ending}", *account]
        )
    wall_s = record.wall_s or sum(job.wall_s for job in record.jobs)
    took = f"This {record.engine} run took {format_seconds(wall_s)}"
    if not jobs:
        cpu = f" and {format_seconds(record.cpu_s)} of CPU time" if record.cpu_s else ""
        no_job = "It had no Hadoop job, so it has no counters to read."
        return Explanation([f"{took}{cpu}. {no_job}", *account])
    where = f"on the {record.cluster} cluster"
    if any(job.warm for job in record.jobs):
        where += ", in a warm JVM that had started already"
    return _advise([f"{took} {where}.", *account], jobs, wall_s)


def explain_job(job: Job) -> Explanation:
    """For any MapReduce job, as its history tells it."""
    facts = Facts(job)
    if not job.counters:  # only the history of a job that succeeded has them
        return Explanation(
            ["This job failed or was killed, so it gets no advice.", *_account(facts)]
        )
    return _advise(_account(facts), [facts], job.wall_s)


def _advise(account: list[str], jobs: list[Facts], wall_s: float) -> Explanation:
    found = [
        replace(advice, saves_s=min(advice.saves_s, facts.work_s * MOST_OF_WORK))
        for facts in jobs
        for rule in RULES
        if (advice := rule(facts))
    ]
    found += filter(None, [_start_up(jobs)])
    least_s = max(LEAST_SAVING_S, LEAST_SAVING_SHARE * wall_s)
    worthwhile = [one for one in found if (one.options or one.change) and one.saves_s >= least_s]
    if not worthwhile:
        return Explanation([*account, "Nothing in the counters calls for another option."])
    return Explanation(account, sorted(worthwhile, key=lambda advice: -advice.saves_s))


def _start_up(jobs: list[Facts]) -> Advice | None:
    """One piece of advice for the whole run, since its remedy moves every job."""
    first = jobs[0]
    start_s, work_s = sum(f.start_up_s for f in jobs), sum(f.work_s for f in jobs)
    if start_s <= work_s or first.input_bytes > ONE_MACHINE_BYTES:
        return None
    if first.record and "disk" in first.record.options:  # the embedded runner has no such disks
        return None
    if all(facts.timed for facts in jobs):
        evidence = (
            f"Start-up outweighs the work: {format_seconds(start_s)} went to starting and ending "
            f"jobs, and {format_seconds(work_s)} to their tasks."
        )
    else:
        evidence = (
            f"Start-up probably outweighs the work: {so_many(len(jobs), 'job')} took only "
            f"{format_seconds(start_s + work_s)}, and starting one usually takes about "
            f"{format_seconds(EMBEDDED_START_S if first.embedded else YARN_START_S)}."
        )
    if first.embedded:
        options = ("--engine native",) if first.options else ()
        return Advice("start-up", start_s, evidence, options, "Leave Hadoop's options out with it.")
    job = first.job
    small = (job.splits or 0) <= UBER_MOST_MAPS and (job.reducers or 0) <= 1
    if not first.record and small and not job.uber:
        saves = first.task_start_s * (1 + (job.reducers or 0))  # a wave of maps, then the reducer
        caveat = "The tasks then run inside the master, whose memory must be no less than theirs."
        return Advice(
            "start-up", saves, evidence, ("-D mapreduce.job.ubertask.enable=true",), caveat
        )
    option = "--cluster embedded" if first.record else "-D mapreduce.framework.name=local"
    return Advice("start-up", start_s - EMBEDDED_START_S * len(jobs), evidence, (option,))


def _account(facts: Facts) -> list[str]:
    job, phases = facts.job, facts.phases
    took = f"Job {job.name} took {format_seconds(job.wall_s)}"
    if not phases:
        if not job.counters:
            return [f"{took}."]
        if job.splits and job.reducers is not None:
            took += f" for {so_many(job.splits, 'map task')} and {so_many(job.reducers, 'reducer')}"
        if not facts.timed:
            return [f"{took}. Its tasks were not timed."]
        return [
            f"{took}: start-up {format_seconds(facts.start_up_s)}, "
            f"tasks {format_seconds(facts.work_s)}."
        ]
    parts = {
        "waiting": phases.waiting_s,
        "start-up": phases.start_up_s,
        "map": phases.map_s,
        "shuffle": phases.shuffle_s,
        "reduce": phases.reduce_s,
    }
    whole_s = sum(parts.values())
    shares = [
        f"{name} {format_seconds(seconds)} ({seconds / whole_s:.0%})"
        for name, seconds in sorted(parts.items(), key=lambda part: -part[1])
        if seconds > 0
    ]
    lines = [f"{took}: {', '.join(shares)}."]
    lost = [t for t in job.tasks or [] if t.status != "succeeded" and task_seconds(t) > 0]
    if lost:
        failed = sum(task.status == "failed" for task in lost)
        lines.append(
            f"{so_many(len(lost), 'attempt')} did not finish ({failed} failed, "
            f"{len(lost) - failed} killed), after "
            f"{format_seconds(sum(map(task_seconds, lost)))} of task time in all."
        )
    return lines


def _sentences(advice: Advice) -> str:
    saving = format_seconds(float(f"{advice.saves_s:.2g}"))
    remedy = advice.change or f"`{' '.join(advice.options)}`"
    return f"{advice.evidence} {remedy} could save about {saving}. {advice.caveat}".rstrip()
