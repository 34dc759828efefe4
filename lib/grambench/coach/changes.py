"""The changes that `tune` tries, as far as they apply to a job and its cluster."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from grambench.advice.explain import UBER_MOST_MAPS, explain_record
from grambench.advice.facts import Facts
from grambench.advice.maps import GOOD_SPLIT_BYTES, SORT_MB, repeated_spills
from grambench.formats.records import Record
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.clusters import cluster_for
from grambench.options import Options
from grambench.units import so_many

PACK = "pack the files"
COMPRESS = "mapreduce.map.output.compress"
SNAPPY = {COMPRESS: "true", f"{COMPRESS}.codec": "org.apache.hadoop.io.compress.SnappyCodec"}
SLOW_START = "mapreduce.job.reduce.slowstart.completedmaps"
# Each JVM's key, and its value where the site sets none.
JVMS = {
    "mapreduce.map.java.opts": "",
    "mapreduce.reduce.java.opts": "",
    "yarn.app.mapreduce.am.command-opts": "-Xmx1024m",
}
SMALL_SHUFFLE = 1_000_000  # bytes, which are not worth sharing out or compressing
QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
CLASS_SHARING = "${grambench.class-sharing}"


@dataclass(frozen=True)
class Change:
    name: str
    label: str
    options: Options
    advised_as: str = ""  # the kind of `explain`'s advice that calls for it

    def on_top_of(self, options: Options) -> Options:
        settings = options.get("settings", {}) | self.options.get("settings", {})
        return options | self.options | ({"settings": settings} if settings else {})


def changes_for(run: Record, asked: Options, may_pack: bool) -> list[Change]:
    """What could speed up this run, first what its counters suggest. `asked` are its options."""
    facts = Facts(run.jobs[0], run)
    cluster = cluster_for({"cluster": run.cluster})
    starting, shuffling = _of_starting(facts, cluster), _of_the_shuffle(facts, run)
    later = [*starting, *shuffling] if cluster.on_yarn else [*shuffling, *starting]
    found = [*_of_splits(facts, run, may_pack), *later]
    ran = {**run.options, "settings": run.options.get("settings", {})}
    new = [one for one in found if one.on_top_of(ran) != ran and one.on_top_of(asked) != asked]
    advised = [advice.kind for advice in explain_record(run).advice]
    return sorted(new, key=lambda one: [*advised, one.advised_as].index(one.advised_as))


def _of_splits(facts: Facts, run: Record, may_pack: bool) -> Iterator[Change]:
    size, files = facts.input_bytes, run.input.files if run.input else 1
    waves = math.ceil(size / facts.slots / GOOD_SPLIT_BYTES) or 1
    maps = waves * facts.slots
    even = {"split_bytes": size // maps + 1}
    if facts.job.splits == maps:
        return
    if files > maps and may_pack and not run.options.get("pack"):
        yield Change("pack", PACK, {"pack": True, **even}, "tiny-splits")
    elif files <= maps or run.options.get("pack"):
        yield Change("splits", f"cut the input into {so_many(maps, 'split')}", even, "tiny-splits")


def _of_the_shuffle(facts: Facts, run: Record) -> Iterator[Change]:
    if not any(job.reducers for job in run.jobs):
        return
    if "combiner" in run.options:  # a jar's is out of our reach
        on = not run.options["combiner"]
        label = "use the combiner" if on else "leave the combiner out"
        yield Change(
            "combiner", label, {"combiner": on}, "missing-combiner" if on else "idle-combiner"
        )
    if any(repeated_spills(Facts(job, run)) for job in run.jobs):
        keys = {"settings": {SORT_MB: "400"}}
        yield Change("buffer", "a sort buffer of 400 MB", keys, "repeated-spills")
    if sum(job.counter("Reduce shuffle bytes") or 0 for job in run.jobs) < SMALL_SHUFFLE:
        return
    if facts.job.reducers != facts.slots:
        label = so_many(facts.slots, "reducer")
        yield Change("reducers", label, {"reducers": facts.slots}, "single-reducer")
    if facts.job.settings.get(COMPRESS) == "true":
        yield Change("compress", "no compression", {"settings": {COMPRESS: "false"}})
    else:
        yield Change("compress", "compress the shuffle", {"settings": SNAPPY})


def _of_starting(facts: Facts, cluster: Cluster) -> Iterator[Change]:
    job, polling = facts.job, {"mapreduce.client.progressmonitor.pollinterval": "100"}
    if cluster.on_yarn:
        polling["yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms"] = "100"
        flags = f"{CLASS_SHARING} {QUICK_JVM}" if cluster.name == "managed" else QUICK_JVM
        set_now = JVMS | cluster.site_settings() | job.settings
        if not any("-XX:" in value for value in job.settings.values()):  # collectors would clash
            keys = {key: f"{set_now[key]} {flags}".strip() for key in JVMS}
            yield Change("jvm", "JVMs that start quickly", {"settings": keys}, "start-up")
        if (job.splits or 0) <= UBER_MOST_MAPS and (job.reducers or 0) <= 1:
            keys = {"mapreduce.job.ubertask.enable": "true"}
            yield Change("uber", "uber mode", {"settings": keys}, "start-up")
    yield Change("polling", "ask more often whether it is done", {"settings": polling}, "start-up")
    if cluster.on_yarn and (job.splits or 0) > 1 and job.reducers and not job.uber:
        keys = {SLOW_START: "1.0"}
        yield Change("slow-start", "reducers start after the maps", {"settings": keys})
