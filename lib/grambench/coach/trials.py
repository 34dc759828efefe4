"""The trials of `check`: each runs a job under one thing that Hadoop is free to do.

The classes in lib/java/embedded/ bring about what no key of Hadoop's can.
"""

from dataclasses import dataclass

from grambench.corpus.inputs import Source
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.errors import UsageError
from grambench.hadoop.clusters.warm import embedded_jar
from grambench.hadoop.keys import QUICK_POLLING, TRIAL_JAR, TRIAL_RETRY
from grambench.options import Options, setting_text
from grambench.units import MIB

WHOLE_INPUT = 1 << 36  # as the size of a split
SPLITS = 3
REDUCERS = 3
SORT_BUFFER_BYTES = 100 * MIB


@dataclass(frozen=True)
class Trial:
    name: str
    about: str
    against: str | None  # the trial from which it differs in one thing
    many_splits: bool = False
    reducers: int | None = None
    combiner: str = "never"
    descending: bool = False
    retry: bool = False


PLAIN = Trial("plain", "one split, one reducer, no combiner", None)
MANY_SPLITS = Trial("many-splits", "the input cut into several splits", "plain", many_splits=True)
OTHER_ORDER = Trial(
    "other-order", "the input reaches the reducer in another order", "plain", descending=True
)
MANY_REDUCERS = Trial("many-reducers", f"{REDUCERS} reducers", "plain", reducers=REDUCERS)
COMBINER_ONCE = Trial(
    "combiner-once", "the combiner runs once", "many-splits", many_splits=True, combiner="once"
)
COMBINER_AGAIN = Trial(
    "combiner-again", "it runs repeatedly, at the reducer too", "plain", combiner="repeatedly"
)
RETRY = Trial("retry", "a task is lost and runs again; tasks share nothing", "plain", retry=True)
TRIALS = {
    trial.name: trial
    for trial in (
        PLAIN,
        MANY_SPLITS,
        OTHER_ORDER,
        MANY_REDUCERS,
        COMBINER_ONCE,
        COMBINER_AGAIN,
        RETRY,
    )
}


def trial_options(trial: Trial, engine: HadoopPeer, given: Options, source: Source) -> Options:
    """The options that run a checked engine in this trial. Those that are `given` win."""
    if given.get("cluster", "embedded") != "embedded":
        raise UsageError("Trials run on the embedded runner; leave the cluster out.")
    packed = engine.may_pack(given)
    options: Options = {"pack": packed, "split_bytes": WHOLE_INPUT}
    if trial.many_splits and packed:
        options["split_bytes"] = source.size // SPLITS + 1
    elif trial.many_splits:  # each file is a split already
        largest = max(path.stat().st_size for path in source.files)
        options["split_bytes"] = min(source.size // SPLITS, largest // 2) + 1
    if trial.reducers:
        options["reducers"] = trial.reducers
    return options | given | {"settings": _keys(trial, source.size) | given.get("settings", {})}


def _keys(trial: Trial, input_bytes: int) -> dict[str, str]:
    keys = {
        TRIAL_JAR: str(embedded_jar()),
        "mapreduce.task.local.output.class": "embedded.TrialTask",
        "mapreduce.job.reduce.shuffle.consumer.plugin.class": "embedded.TrialShuffle",
        "grambench.trial.combiner": trial.combiner,
        "grambench.trial.descending": setting_text(trial.descending),
        "mapreduce.map.combine.minspills": "1000000",
        **QUICK_POLLING,
    }
    if trial.combiner == "repeatedly":  # on each of a few spills, and again as they are merged
        share = min(0.8, 2 * (input_bytes + 1) / SORT_BUFFER_BYTES)
        keys["mapreduce.map.sort.spill.percent"] = f"{share:.9f}"
        keys["mapreduce.map.combine.minspills"] = "1"
    if trial.retry:
        keys[TRIAL_RETRY] = "true"
    return keys
