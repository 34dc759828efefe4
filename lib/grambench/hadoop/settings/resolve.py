"""From the user's options and a profile to the options that a Hadoop run really has."""

from collections.abc import Mapping

from grambench.catalog import Count
from grambench.errors import UsageError
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.clusters import cluster_for
from grambench.hadoop.job.partition import LETTER_POINTS
from grambench.hadoop.keys import MAX_SPLIT, REDUCERS_KEY
from grambench.hadoop.settings.checks import check_sort_buffer, current_names, task_memory
from grambench.hadoop.settings.limits import fit_site
from grambench.hadoop.settings.profiles import Situation, profile_options
from grambench.options import Options
from grambench.units import MIB

MOST_REDUCERS = 10_000
LETTER_REFUSAL = "--partition letter sets the number of reducers itself; leave -r out."


def resolve_options(engine: str, count: Count, given: Options, input_bytes: int) -> Options:
    cluster = cluster_for(given)
    profile = given.get("profile", "tuned")
    own = current_names(given.get("settings", {}))
    chosen = [*given, "split_bytes"] if MAX_SPLIT in own else [*given]
    where = (cluster.name, cluster.on_yarn, input_bytes, cluster.cores())
    situation = Situation(count.job, engine, *where, chosen, count["n"], "disk" in cluster.shape())
    defaults = profile_options(profile, situation)
    options = {"cluster": cluster.name, **cluster.shape(), "profile": profile, **defaults, **given}
    if asked_reducers := REDUCERS_KEY in own:  # the split points must fit it
        options["reducers"] = _whole(REDUCERS_KEY, own.pop(REDUCERS_KEY))
    if MAX_SPLIT in own:  # Streaming's input format reads it only when it packs files
        options["split_bytes"] = _whole(MAX_SPLIT, own.pop(MAX_SPLIT))
    options["settings"] = defaults["settings"] | own
    if cluster.on_yarn and profile != "stock":  # which is the site as it comes
        options["settings"] = fit_site(cluster, defaults["settings"], own)
    if cluster.name != "managed":  # only it has the archive, and an experiment may run anywhere
        options["settings"] = {
            key: value.replace("${grambench.class-sharing}", "")
            for key, value in options["settings"].items()
        }
    if count.kind.large and options.setdefault("partition", "sampled") == "letter":
        if asked_reducers:
            raise UsageError(LETTER_REFUSAL)
        options["reducers"] = len(LETTER_POINTS) + 1
    if options["reducers"] > MOST_REDUCERS:
        raise UsageError(f"-r is {options['reducers']}; the most is {MOST_REDUCERS:,}.")
    check_sort_buffer(cluster, options["settings"])
    return options


def _whole(key: str, text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise UsageError(f"{key} is {text!r}; use a whole number from 1 up.")
    return int(text)


def table_bytes(cluster: Cluster, settings: Mapping[str, str]) -> int:
    """The memory for a mapper's table: most of what its container holds beside the JVM."""
    if not cluster.on_yarn:
        return 512 * MIB
    container_mb, heap_mb = task_memory(cluster, settings)
    return max(64, min(1024, (container_mb - heap_mb) * 2 // 3)) * MIB
