"""Measurements and their circumstances, in words."""

from collections.abc import Iterable, Sequence

from grambench.analysis.stats import Sample, number
from grambench.formats.disks import limit_words, slowed_words
from grambench.formats.metrics import split_metric
from grambench.formats.records import Machine, Record, Setting
from grambench.system.console import columns
from grambench.units import format_seconds, format_size, format_sizes

METRICS = {
    "wall_s": "wall time",
    "cpu_s": "processor time",
    "peak_rss_bytes": "real peak of memory",
    "shuffle_bytes": "bytes shuffled to the reducers",
    "physical_bytes": "physical counter",
    "virtual_bytes": "virtual counter",
    "map_physical_bytes": "maps' physical counter",
    "map_virtual_bytes": "maps' virtual counter",
    "reduce_physical_bytes": "reducers' physical counter",
    "reduce_virtual_bytes": "reducers' virtual counter",
    "input_bytes": "size of the input",
    "memory_limit_bytes": "limit of memory",
}

LANGUAGES = ("english", "italian", "spanish")  # any other name is that of a user's folder
ENGINES = {
    "hadoop": "Hadoop with Python tasks",
    "hadoop-java": "Hadoop with Java tasks",
    "hadoop-native": "Hadoop with native tasks",
    "python": "one Python core",
}


def engine_words(engine: str, on_cluster: bool) -> str:
    return ENGINES.get(engine, engine if on_cluster else f"one {engine} core")


def metric_words(metric: str) -> str:
    job, name = split_metric(metric)
    words = METRICS.get(name, name.replace("_", " "))
    return f"Job {job}: {words}" if job else words.capitalize()


def setting_words(setting: Setting, clusters: Iterable[str | None] | None = None) -> str:
    """Such as "the corpus books at scale 1, on the managed cluster".

    `clusters` are those of the runs: one that needs YARN starts it, whatever the study's own is.
    """
    words = f"the corpus {setting.corpus}" if setting.corpus else "synthetic text"
    if setting.scale:
        words += f" at scale {setting.scale:g}"
    used = sorted(set(filter(None, [setting.cluster] if clusters is None else clusters)))
    words += f", on the {' and the '.join(used)} cluster" if used else ", without Hadoop"
    if setting.engine:
        words += f", with the engine {setting.engine}"
    if setting.settings:
        words += ", with " + " and ".join(map("=".join, sorted(setting.settings.items())))
    return words


def quantity(value: float | None, metric: str, beside_a_ratio: bool = False) -> str:
    if value is None:
        return "not measured"
    if metric == "answer":
        return f"digest {int(value):012x}"
    if metric.endswith("_s"):
        # Whole minutes would not divide to the ratio.
        return f"{number(value)} s" if beside_a_ratio and value >= 60 else format_seconds(value)
    return format_size(value) if metric.endswith("_bytes") else number(value)


def with_range(sample: Sample | None, metric: str) -> str:
    if sample is None:
        return "not measured"
    middle, low, high = (quantity(v, metric) for v in (sample.mean, sample.low, sample.high))
    if sample.estimated:
        return f"{middle} (estimated)"
    if sample.exact and low == high:
        return middle
    return f"{middle} (single run)" if len(sample.values) == 1 else f"{middle} ({low} to {high})"


def machine_words(machine: Machine) -> str:
    kind = (
        f" (family {machine.cpu_family}, model {machine.cpu_model})" if machine.cpu_family else ""
    )
    return f"{machine.cpu}{kind}, {machine.cores} cores, {machine.memory_bytes / 2**30:.0f} GiB"


def input_words(runs: Iterable[Record]) -> str:
    """Such as "1 MB to 12 MB of English (synthetic text)"."""
    runs = list(runs)
    inputs = [run.input for run in runs if run.input]
    if not inputs:
        return "an input that was not recorded"
    sizes = format_sizes([one.bytes for one in inputs])
    names = ", ".join(sorted({i.name.title() if i.name in LANGUAGES else i.name for i in inputs}))
    notes = []
    if any(one.synthetic for one in inputs):
        notes.append("synthetic text")
    if all(one.repeated for one in inputs):
        notes.append("repeated to reach the size")
    elif any(one.repeated for one in inputs):
        notes.append("some repeated to reach the size")
    if slowed := slowed_words(runs):
        notes.append(slowed)
    return f"{sizes} of {names}" + "".join(f" ({n})" for n in notes)


def job_words(run: Record) -> str:
    if n := run.options.get("n"):
        return f"{n}-grams"
    return "letters" if run.options.get("job") == "letters" else "your job"


def work_words(runs: Sequence[Record]) -> str:
    """Such as "3-grams in 12 MB of English"."""
    jobs = " and ".join(sorted(set(map(job_words, runs))))
    return f"{jobs} {'on' if jobs == 'your job' else 'in'} {input_words(runs)}"


def row_changes(pairs: Iterable[tuple[str, str]], left: str, right: str) -> list[str]:
    """Rows of two answers, side by side. They are a program's, and must not steer a terminal."""

    def shown(row: str) -> str:
        return "".join(c if c.isprintable() else " " for c in row[:60]) or "(no such row)"

    table = [(left, right), *((shown(a), shown(b)) for a, b in pairs)]
    return [f"  {line}" for line in columns(table, left=2)]


def first_question(text: str) -> str:
    return "".join(text.partition("?")[:2])


def versions(runs: Sequence[Record]) -> str:
    known = sorted({pair for run in runs for pair in run.versions.items()})
    return ", ".join(f"{k.title()} {v}" for k, v in known if k in ("hadoop", "java", "python"))


def circumstances(runs: Iterable[Record]) -> str:
    if not (runs := list(runs)):
        return ""
    machines = sorted({machine_words(run.machine) for run in runs})
    text = f"Input: {input_words(runs)}. " if any(run.input for run in runs) else ""
    if held := limit_words(runs):
        text += f"{held} "
    if clusters := sorted({run.cluster for run in runs if run.cluster}):
        text += f"Cluster: {', '.join(clusters)}. "
    if len(machines) > 1:
        return f"{text}Different machines, so not like for like: {'; '.join(machines)}."
    return f"{text}Machine: {''.join(machines)}."
