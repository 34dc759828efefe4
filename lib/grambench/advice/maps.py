"""Advice on the map side: splits, spills and combining."""

import math

from grambench.advice.facts import OLD_API, Advice, Facts
from grambench.formats.records import Record, task_seconds
from grambench.units import MIB, format_size

TINY_SPLIT_BYTES = 16 * MIB
GOOD_SPLIT_BYTES = 128 * MIB
LONG_MAP_S = 30.0  # a map that takes this long is at work, however little it reads
SLOW_MAP_BYTES_PER_S = 2e6

LEAST_SPILL_RATIO = 1.5  # records written to the maps' disks, over those that they hand on
RECORD_INDEX_BYTES = 16  # what the sort buffer holds for a record besides its bytes
BUFFER_MARGIN = 1.4  # for the part that Hadoop leaves free, and for maps that differ
MOST_BUFFER_MB = 1024
SPILL_AT = 0.8  # of the buffer
MERGE_BYTES_PER_S = 100e6
COMBINER_START_S = {"hadoop": 0.1, "hadoop-native": 0.02}  # Streaming starts a process

LEAST_COMBINING = 3.0  # records now, over records after combining
RECORD_S = 1.5e-6  # to pipe, sort and spill one record of map output

SORT_MB = "mapreduce.task.io.sort.mb"
MAP_MB = "mapreduce.map.memory.mb"
MAX_SPLIT = "mapreduce.input.fileinputformat.split.maxsize"
PACKED_FORMAT = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat"
OLD_PACKED_FORMAT = "org.apache.hadoop.mapred.lib.CombineTextInputFormat"
# Drivers on the old API mostly set their format themselves, which would undo a -D key.
OLD_PACKING = f"`conf.setInputFormat({OLD_PACKED_FORMAT}.class)` in the driver"
STREAMING_PACKING = f"`-D stream.map.input.ignoreKey=true -inputformat {OLD_PACKED_FORMAT}`"
NEW_COMBINER = "mapreduce.job.combine.class"
OLD_COMBINER = "mapred.combiner.class"


def tiny_splits(facts: Facts) -> Advice | None:
    splits, size = facts.job.splits or 0, facts.input_bytes
    enough = max(facts.map_slots, math.ceil(size / GOOD_SPLIT_BYTES))
    # A job that reads nothing, such as a generator, uses its splits to share out other work.
    if not size or splits <= enough or size / splits >= TINY_SPLIT_BYTES:
        return None
    if facts.phases and (maps := facts.succeeded("map")):
        # Where YARN runs more maps at once than there are cores, each waits for most of its time.
        core_s = facts.phases.map_s * facts.map_slots
        mean_s = min(core_s, sum(map(task_seconds, maps))) / len(maps)
        if not 0 < mean_s < LONG_MAP_S:
            return None
        start_s = max(facts.task_start_s, mean_s - size / splits / SLOW_MAP_BYTES_PER_S)
        saves = facts.phases.map_s * min(1, start_s / mean_s) * (1 - enough / splits)
    else:
        saves = (splits - enough) * facts.task_start_s / facts.map_slots
    evidence = (
        f"Tiny splits: {splits:,} map tasks read {format_size(size / splits)} each on average, "
        f"and each had to be started; {enough:,} would do."
    )
    mib = math.ceil(size / enough / MIB)
    if not facts.record:
        keys = (f"-D mapreduce.job.inputformat.class={PACKED_FORMAT}", _split_size(facts, mib))
        caveat = (
            "That format is for text; others have their own. In place of the first key, "
            f"Streaming needs {STREAMING_PACKING}, and a jar on {OLD_API} needs {OLD_PACKING}."
        )
        return Advice("tiny-splits", saves, evidence, keys, caveat)
    options = _larger_splits(facts, facts.record, mib)
    if not (facts.program and "--pack" in options):
        return Advice("tiny-splits", saves, evidence, options)
    caveat = "That is right only if the job reads lines, and never asks which file they are from."
    old_remedy = f"{OLD_PACKING}, with `{_split_size(facts, mib)}`"
    if facts.program == "jar" and facts.api == "old":
        return Advice("tiny-splits", saves, evidence, (), caveat, f"{old_remedy},")
    if facts.api is None:
        caveat += f" A jar on {OLD_API} needs {old_remedy} instead."
    return Advice("tiny-splits", saves, evidence, options, caveat)


def _larger_splits(facts: Facts, record: Record, mib: int) -> tuple[str, ...]:
    if not facts.reads_input:
        return ("-r 1",)  # the splits are the part files of the job before
    options = []
    if not record.options.get("pack") and record.input and record.input.files > 1:
        options.append("--pack")
    if (record.options.get("split_bytes") or math.inf) < mib * MIB:
        options.append(_split_size(facts, mib))
    return tuple(options)


def _split_size(facts: Facts, mib: int) -> str:
    return f"--split-size {mib}MiB" if facts.record else f"-D {MAX_SPLIT}={mib * MIB}"


def repeated_spills(facts: Facts) -> Advice | None:
    """A map that fills its buffer writes several files, then reads and writes them all again."""
    job, emitted = facts.job, facts.count("Map output records")
    handed_on = facts.count("Reduce input records")
    spilled = job.counter("Spilled Records", "map")
    if spilled is None:  # the total also holds the reducers' one pass to disk
        spilled = facts.count("Spilled Records") - handed_on
    if not (emitted and handed_on and job.splits) or spilled < LEAST_SPILL_RATIO * handed_on:
        return None
    output = facts.count("Map output bytes")
    each = (output + RECORD_INDEX_BYTES * emitted) / job.splits
    wanted_mb = math.ceil(each * BUFFER_MARGIN / MIB)
    now_mb = _setting(facts, SORT_MB, 100)
    if wanted_mb <= now_mb and job.map_counters is None:
        return None  # then it was the reducers that spilled
    wanted_mb = max(wanted_mb, math.ceil(now_mb * BUFFER_MARGIN))
    # A merge compares no more keys than one larger sort would, so only its bytes cost extra.
    rewriting_s = (spilled - handed_on) * output / emitted / MERGE_BYTES_PER_S
    spills = math.ceil(each / (SPILL_AT * now_mb * MIB))
    saves = (rewriting_s + _combining_again_s(facts, spills)) / facts.map_slots
    evidence = (
        f"Repeated spills: the maps wrote {spilled:,} records to disk to hand on {handed_on:,}; "
        f"each map's output needs about {format_size(each)} of sort buffer."
    )
    options = _larger_buffer(facts, now_mb, wanted_mb)
    caveat = "" if facts.options else "The heap, which -Xmx may fix, must hold the buffer."
    return Advice("repeated-spills", saves, evidence, options, caveat)


def _combining_again_s(facts: Facts, spills: int) -> float:
    """A combiner starts anew for each reducer's part of each spill, and for the merge."""
    job, combined = facts.job, facts.count("Combine input records")
    if not combined:
        return 0
    starts = spills * (job.splits or 1) * (job.reducers or 1)
    engine = facts.record.engine if facts.record and facts.options else "hadoop"
    start_s = COMBINER_START_S.get(engine, 0) if facts.streams else 0
    return starts * start_s + max(0, combined - facts.count("Map output records")) * RECORD_S


def _larger_buffer(facts: Facts, now_mb: int, wanted_mb: int) -> tuple[str, ...]:
    most_mb = MOST_BUFFER_MB
    if facts.embedded and facts.record:  # its maps share a heap of a quarter of the memory
        machine = facts.record.machine
        most_mb = min(most_mb, machine.memory_bytes // 8 // machine.cores // MIB)
    buffer_mb = max(now_mb, min(wanted_mb, most_mb))
    options = []
    if buffer_mb > now_mb:
        options.append(f"-D {SORT_MB}={buffer_mb}")
        container_mb = math.ceil(3 * buffer_mb / 1024) * 1024
        if not facts.embedded and container_mb > _setting(facts, MAP_MB, 1024):
            options.append(f"-D {MAP_MB}={container_mb}")
    if buffer_mb < wanted_mb:
        split_bytes = facts.input_bytes / (facts.job.splits or 1) * buffer_mb / wanted_mb
        options.append(_split_size(facts, max(1, int(split_bytes / MIB))))
    return tuple(options)


def _setting(facts: Facts, key: str, default: int) -> int:
    text = facts.job.settings.get(key, "")
    return int(text) if text.isdecimal() else default


def missing_combiner(facts: Facts) -> Advice | None:
    emitted, keys = facts.count("Map output records"), facts.count("Reduce input groups")
    combines = facts.count("Combine input records") > 0
    ours = facts.options
    if not keys or not facts.reads_input or ours.get("in_mapper_combiner"):
        return None
    if not ours and (combines or facts.count("Reduce output records") > keys):
        return None  # it has a combiner, or its reducer does something other than sum up
    # Each map sees only some of the keys. In text, their number grows about as a square root.
    left = min(emitted, keys * math.sqrt(facts.job.splits or 1))
    if combines:
        left = min(left, facts.count("Reduce input records"))
    # The native mapper also hands Hadoop whole blocks when it combines, however few grams repeat.
    engine = facts.record.engine if facts.record else None
    blocks = engine == "hadoop-native" and ours.get("job") == "ngrams"
    if not blocks and emitted < LEAST_COMBINING * left:
        return None
    saves = (emitted if blocks else emitted - left) * RECORD_S / facts.map_slots
    seen = f"the maps put out {emitted:,} records for {keys:,} keys"
    if combines or blocks:
        evidence = f"No adding up in the mapper: {seen}, and Hadoop sorted them one by one."
        return Advice("no-in-mapper-combiner", saves, evidence, ("--in-mapper-combiner",))
    evidence = f"No combiner: {seen}, and every one was sorted and shuffled."
    if ours:
        flags = ["--in-mapper-combiner"]
        if not ours.get("combiner"):
            flags.append("--combiner")
        return Advice("missing-combiner", saves, evidence, tuple(flags))
    caveat = "That is right only if partial results can be reduced again, as sums can."
    if facts.record and facts.record.options.get("combiner") is False:
        change = "Leaving out `--no-combiner`, if the job has one,"
        return Advice("missing-combiner", saves, evidence, (), caveat, change)
    if facts.program == "mrjob":
        return Advice("missing-combiner", saves, evidence, (), caveat, "A `combiner` method")
    if facts.program == "scripts":
        return Advice("missing-combiner", saves, evidence, ("--combiner COMMAND",), caveat)
    if facts.api is None:
        caveat += f" On {OLD_API}, the key is `{OLD_COMBINER}`."
    if not facts.record:
        caveat += " Streaming takes `-combiner COMMAND`."
    option = f"-D {OLD_COMBINER if facts.api == 'old' else NEW_COMBINER}=CLASS"
    return Advice("missing-combiner", saves, evidence, (option,), caveat)
