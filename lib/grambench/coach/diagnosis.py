"""The likely fault behind an answer that a trial changed, in a student's words."""

from grambench.coach import trials
from grambench.coach.bench import Result
from grambench.coach.trials import Trial
from grambench.count.comparer import Difference

UNSTABLE = (
    "Two equal runs give different answers. The job may use random numbers, the time, the order of "
    "a Python set, or a file that an earlier run left behind."
)
NEEDS_COMBINER = (
    "The job works only if its combiner runs, and Hadoop may skip it. The mapper must emit what "
    "the reducer can read, and the combiner the same kind of value."
)
NOT_THE_MODELS = "Its answer is not the model's."
MAPPER_STATE = (
    "The mapper carries something from one line to the next, such as the line before, a header "
    "flag, a running number or the files that it has seen. On a cluster, each map task sees only "
    "its own piece of the input."
)
ORDER = (
    "The reducer relies on the order of its values, as when it takes the first or joins them as "
    "they come. Hadoop sorts the keys, but not the values. Sort them in the reducer."
)
LAST_KEY = (
    "Each reducer loses a key. It probably writes a result only when the key changes, and so never "
    "that of its last key. Write that one after the loop."
)
ONE_REDUCER = (
    "Each reducer writes a result of its own, as in a top ten or a grand total. If the job is "
    "meant for one reducer, set that in the job, or check it with one reducer (-r 1, or "
    "reducers=1 in Python)."
)
REDUCER_STATE = (
    "The reducer carries something from one key to the next, such as a sum that it never resets or "
    "a total that another key brings. Each reducer sees only some of the keys."
)
MEAN_OF_MEANS = (
    "The combiner changes the answer, as a mean of means does. Let it pass on a sum and a count, "
    "and divide only in the reducer."
)
COMBINER = (
    "The combiner changes the answer. It must emit the same kind of record as the mapper, and drop "
    "nothing. The reducer must add up its values, and not count them."
)
ONLY_ONCE = (
    "The combiner is right only if it runs once, as when it counts its values and does not add "
    "them up. Hadoop may run it again on its own output."
)
SHARED_STATE = (
    "A task relies on something outside its input, such as a static field or a file that another "
    "task or the driver wrote. On a cluster, tasks share neither, and one may run twice. Pass such "
    "values as records, or in the job's configuration."
)
BY_TRIAL = {
    trials.MANY_SPLITS: MAPPER_STATE,
    trials.OTHER_ORDER: ORDER,
    trials.COMBINER_ONCE: COMBINER,
    trials.COMBINER_AGAIN: ONLY_ONCE,
    trials.RETRY: SHARED_STATE,
}


def likely_fault(trial: Trial, result: Result, before: Result, first: Difference | None) -> str:
    """`first` is None where the job failed."""
    if trial is trials.COMBINER_ONCE and first and first.ours and first.theirs:
        value = first.ours[0].rpartition(b"\t")[2].strip()
        if b"." in value and value.lstrip(b"-").replace(b".", b"", 1).isdigit():
            return MEAN_OF_MEANS
    if trial is not trials.MANY_REDUCERS:
        return BY_TRIAL[trial]
    more_rows = sum(1 for _ in result.rows()) - sum(1 for _ in before.rows())
    if first and more_rows > 0:
        return ONE_REDUCER
    return LAST_KEY if first and -trials.REDUCERS < more_rows < 0 else REDUCER_STATE
