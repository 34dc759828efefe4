"""Advice on a user's program that no option can follow: it takes a change of code."""

from grambench.advice.facts import Advice, Facts
from grambench.advice.maps import LEAST_COMBINING, RECORD_S

# For one record in an MRJob, as measured on word count.
JSON_S = 1.5e-6  # what JSON costs beyond plain text, to write it and to read it
MRJOB_RECORD_S = 4e-6  # the rest of writing and reading it
COMBINER_START_S = 0.1  # Streaming starts a program for each map and reducer
MOST_LEFT = 0.7  # a combiner that hands on more of its records than this saves too little


def _record_s(facts: Facts) -> float:
    """From one task's program, through Hadoop, into the next."""
    seconds = RECORD_S + (MRJOB_RECORD_S if facts.program == "mrjob" else 0)
    return seconds + (JSON_S if facts.job.protocol == "json" else 0)


def counting_in_the_mapper(facts: Facts) -> Advice | None:
    emitted, left = facts.count("Map output records"), facts.count("Reduce input records")
    if facts.options or not facts.count("Combine input records"):
        return None
    if emitted < LEAST_COMBINING * left:
        return None
    evidence = f"The maps put out {emitted:,} records, and the combiner left {left:,} of them."
    end = {"mrjob": "`mapper_final`", "jar": "`cleanup`"}.get(str(facts.program), "its last lines")
    change = f"Adding up in a table inside the mapper, which it writes in {end},"
    saves = (emitted - left) * _record_s(facts) / facts.map_slots
    return Advice(
        "no-in-mapper-combiner", saves, evidence, (), "The table must fit in memory.", change
    )


def json_protocol(facts: Facts) -> Advice | None:
    records = facts.count("Map output records") + facts.count("Combine output records")
    if facts.job.protocol != "json" or not facts.count("Reduce input records"):
        return None
    evidence = f"mrjob wrote {records:,} records as JSON, and read them back."
    change = "`INTERNAL_PROTOCOL = TextProtocol`, from mrjob.protocol,"
    caveat = "Keys and values must then be text: yield str(count), and read it with int."
    return Advice("json-protocol", records * JSON_S / facts.map_slots, evidence, (), caveat, change)


def idle_combiner(facts: Facts) -> Advice | None:
    taken, left = facts.count("Combine input records"), facts.count("Combine output records")
    if facts.options or not taken or left < MOST_LEFT * taken:
        return None
    seconds = 2 * left * _record_s(facts)  # a call for each key, and one more trip for its record
    if facts.streams:
        seconds += (facts.job.splits or 1) * (facts.job.reducers or 1) * COMBINER_START_S
    evidence = f"The combiner costs more than it saves: of {taken:,} records it left {left:,}."
    saves = seconds / facts.map_slots - (taken - left) * _record_s(facts)
    if facts.program in ("mrjob", "scripts"):
        return Advice("idle-combiner", saves, evidence, ("--no-combiner",))
    return Advice("idle-combiner", saves, evidence, (), "", "Taking the combiner out of the job")
