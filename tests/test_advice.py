"""Each kind of advice, on records built to need it and on their healthy twins."""

import io
import json
import subprocess
import sys

import fastavro
import pytest
from grambench.advice.explain import explain_job, explain_record
from grambench.advice.facts import Facts, Phases
from grambench.cli import build_parser, main
from grambench.formats.records import (
    Answer,
    Input,
    Job,
    Machine,
    Record,
    Task,
    read_record,
    write_record,
)
from grambench.hadoop.job.client_log import task_span_s

MB = 1_000_000
TUNED = {
    "job": "ngrams",
    "pack": True,
    "split_bytes": 128 << 20,
    "combiner": True,
    "in_mapper_combiner": True,
    "partition": "sampled",
    "settings": {},
}
BARE = {"combiner": False, "in_mapper_combiner": False}


def maps(count=2, seconds=60.0, size=200 * MB):
    """Two at a time, from the tenth second on."""
    return [
        Task(
            attempt=f"m_{n}_0",
            kind="map",
            status="succeeded",
            start_s=10 + n // 2 * seconds,
            end_s=10 + (n // 2 + 1) * seconds,
            input_bytes=size // count,
        )
        for n in range(count)
    ]


def job(mapping=None, loads=(20, 20), emitted=4e6, keys=3e6, handed_on=None, spills=1, **fields):
    """A reducer shuffles for 2 s, and then takes a second for each MB of its load."""
    mapping = mapping or maps()
    at = mapping[-1].end_s
    reducers = [
        Task(
            attempt=f"r_{n}_0",
            kind="reduce",
            status="succeeded",
            start_s=at,
            shuffle_end_s=at + 2,
            end_s=at + 2 + load,
            input_bytes=int(load * MB),
        )
        for n, load in enumerate(loads)
    ]
    counters = {
        "Map output records": emitted,
        "Map output bytes": 20 * emitted,
        "Combine input records": emitted if handed_on else 0,
        "Reduce input records": handed_on or emitted,
        "Reduce input groups": keys,
        "Reduce output records": keys,
        "Spilled Records": (spills + 1) * (handed_on or emitted),
    }
    usual = {
        "name": "count",
        "wall_s": at + 3 + max(loads),
        "splits": len(mapping),
        "reducers": len(loads),
        "counters": {"Framework": counters},
        "map_counters": {"Framework": {"Spilled Records": spills * (handed_on or emitted)}},
        "tasks": mapping + reducers,
        "queue_s": 3,
    }
    return Job(**usual | fields)


def untimed(**fields):
    return job(**fields, tasks=None, map_counters=None, queue_s=None)


def record(*jobs, options=None, size=200 * MB, files=60, parts=(MB, MB), **fields):
    usual = {
        "engine": "hadoop",
        "cluster": "managed" if jobs and jobs[0].tasks else "embedded",
        "options": TUNED | (options or {}),
        "status": "ok",
        "wall_s": sum(job.wall_s for job in jobs),
        "jobs": jobs,
        "input": Input(name="books", files=files, bytes=size),
        "answer": Answer(digest="0", rows=1, part_bytes=parts),
        "started": "2026-01-01T00:00:00",
        "machine": Machine(cpu="any", cores=2, memory_bytes=16 << 30),
        "versions": {},
    }
    return Record(**usual | fields)


def advised(subject):
    explain = explain_job if isinstance(subject, Job) else explain_record
    return [(advice.kind, " ".join(advice.options)) for advice in explain(subject).advice]


def test_the_phases_add_up_and_the_longest_comes_first():
    assert Facts(job()).phases == Phases(3, 8, 60, 2, 20)
    assert explain_job(job()).account[0] == (
        "Job count took 93 s: map 60 s (65%), reduce 20 s (22%), start-up 8 s (9%), "
        "waiting 3 s (3%), shuffle 2 s (2%)."
    )


@pytest.mark.parametrize("healthy", [job(), record(job()), record(untimed())])
def test_a_healthy_run_draws_no_advice(healthy):
    assert advised(healthy) == []


@pytest.mark.parametrize(
    ("options", "files", "remedy"),
    [
        ({"pack": False}, 60, "--pack"),
        ({"split_bytes": 400_000}, 60, "--split-size 12MiB"),
        ({"pack": False, "split_bytes": 400_000}, 60, "--pack --split-size 12MiB"),
        ({"pack": False, "split_bytes": 400_000}, 1, "--split-size 12MiB"),
    ],
)
def test_tiny_splits_get_only_the_flags_that_are_missing(options, files, remedy):
    slow = job(maps(60, 4, 24 * MB))
    run = record(slow, options=options, size=24 * MB, files=files)
    assert advised(run) == [("tiny-splits", remedy)]
    assert explain_record(run).advice[0].saves_s == pytest.approx(120 * 0.95 * 58 / 60)


def test_a_foreign_job_gets_hadoops_keys_unless_its_small_maps_are_busy():
    ((kind, remedy),) = advised(job(maps(60, 4, 24 * MB)))
    assert kind == "tiny-splits"
    assert "CombineTextInputFormat" in remedy
    assert advised(job(maps(60, 90, 24 * MB))) == []


def test_tiny_maps_that_only_wait_for_a_core_are_not_taken_for_busy_ones():
    crowded = [task for task in maps(16, 32, 2 * MB) for _ in range(4)]  # eight at a time
    run = record(job(crowded), options={"pack": False}, size=8 * MB)
    assert advised(run)[0] == ("tiny-splits", "--pack")


def test_the_second_letter_job_has_a_split_for_each_reducer_of_the_first():
    second = job(maps(26, 3, 2600), loads=[0.001], emitted=26, keys=26)
    assert advised(record(job(), second, options={"job": "letters"})) == [("tiny-splits", "-r 1")]


def test_repeated_spills_get_a_buffer_that_holds_a_maps_output():
    spilling = {"emitted": 20e6, "keys": 18e6, "spills": 4}
    buffer = "-D mapreduce.task.io.sort.mb=481"
    assert advised(record(untimed(**spilling))) == [("repeated-spills", buffer)]
    assert advised(record(job(**spilling))) == [
        ("repeated-spills", f"{buffer} -D mapreduce.map.memory.mb=2048")
    ]


def test_one_merge_is_worth_no_advice_unless_each_spill_starts_a_combiner():
    small = {"mapreduce.task.io.sort.mb": "1"}
    assert advised(record(job(spills=2, settings=small))) == []
    combining = record(job(spills=2, handed_on=4e6, settings=small))
    assert advised(combining) == [("repeated-spills", "-D mapreduce.task.io.sort.mb=97")]


def test_output_beyond_any_buffer_gets_smaller_splits():
    settings = {"mapreduce.task.io.sort.mb": "1024"}
    huge = job(emitted=100e6, keys=90e6, spills=2, settings=settings)
    assert advised(record(huge)) == [("repeated-spills", "--split-size 40MiB")]


def test_the_reducers_spills_do_not_count_against_the_maps():
    settings = {"mapreduce.task.io.sort.mb": "600"}
    assert advised(record(untimed(emitted=20e6, keys=18e6, spills=4, settings=settings))) == []


def test_a_missing_combiner_outranks_the_spills_that_it_causes():
    letters = job(emitted=40e6, keys=26, spills=3, loads=(30, 5))
    first, second = advised(record(letters, options={**BARE, "job": "letters", "partition": None}))
    assert first == ("missing-combiner", "--in-mapper-combiner --combiner")
    assert second[0] == "repeated-spills"


def test_with_a_combiner_only_the_mappers_table_is_left_to_advise():
    letters = job(emitted=40e6, keys=26, handed_on=260, spills=2)
    run = record(letters, options={"in_mapper_combiner": False})
    assert advised(run) == [("no-in-mapper-combiner", "--in-mapper-combiner")]
    assert advised(letters) == [("no-in-mapper-combiner", "")]  # by a change of its code


def test_grams_that_hardly_repeat_need_no_combiner_but_native_blocks_still_help():
    five_grams = job(emitted=40e6, keys=38e6)
    assert advised(record(five_grams, options=BARE)) == []
    assert advised(record(five_grams, options=BARE, engine="hadoop-native")) == [
        ("no-in-mapper-combiner", "--in-mapper-combiner")
    ]


def test_native_blocks_need_no_combiner():
    blocks = job(emitted=5000, keys=900)
    assert advised(record(blocks, options={"combiner": False}, engine="hadoop-native")) == []


def test_a_foreign_job_is_told_of_a_combiner_only_if_it_sums_up():
    summing = job(emitted=40e6, keys=1e5)
    assert advised(summing) == [("missing-combiner", "-D mapreduce.job.combine.class=CLASS")]
    summing.counters["Framework"]["Reduce output records"] = 40_000_000
    assert advised(summing) == []


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"program": "mrjob"}, "A `combiner` method could save"),
        ({"program": "mrjob", "combiner": False}, "Leaving out `--no-combiner`"),
        ({"program": "scripts"}, "`--combiner COMMAND` could save"),
        ({}, "`-D mapreduce.job.combine.class=CLASS` could save"),
    ],
)
def test_the_users_own_job_is_told_what_the_job_command_takes(options, remedy):
    slow = job(maps(60, 3), loads=(90,), emitted=40e6, keys=1e4)
    run = record(slow, engine="mine.py", machine=Machine(cpu="any", cores=4, memory_bytes=1 << 34))
    run.options = {"job": "own", **options}
    found = explain_record(run)
    assert remedy in " ".join(found.lines())
    words = [word for advice in found.advice for one in advice.options for word in one.split()]
    parsed = build_parser(["job"]).parse_args(["job", "-i", "books", *words])
    assert parsed.pack and parsed.reducers > 1


def test_skew():
    skewed, by_letter = job(loads=(50, 10)), {"partition": "letter"}
    remedy = [("skewed-reducers", "--partition sampled -r 2")]
    assert advised(record(skewed, options=by_letter)) == remedy
    assert explain_job(skewed).advice[0].saves_s == 20
    assert advised(record(skewed)) == []  # sampled already
    assert advised(record(job(loads=(22, 18)), options=by_letter)) == []
    parts = (90 * MB, 10 * MB)
    assert advised(record(untimed(), options=by_letter, parts=parts)) == remedy
    assert advised(record(untimed(), options={**by_letter, "top": 5}, parts=parts)) == []


def test_one_busy_reducer():
    eight = Machine(cpu="any", cores=8, memory_bytes=16 << 30)
    assert advised(record(job(loads=[40]), machine=eight)) == [("single-reducer", "-r 4")]
    assert advised(record(job(loads=[4]), machine=eight)) == []
    assert advised(record(job(loads=[40]))) == []  # its JVM and its program use both cores
    assert advised(job(loads=[40])) == [("single-reducer", "-D mapreduce.job.reduces=2")]


def test_start_up():
    brief = job(maps(1, 2, MB), loads=[0.1], emitted=100, keys=90)
    assert advised(record(brief, size=MB)) == [("start-up", "--cluster embedded")]
    assert advised(brief) == [("start-up", "-D mapreduce.job.ubertask.enable=true")]
    brief.uber = True
    assert advised(brief) == [("start-up", "-D mapreduce.framework.name=local")]
    small = untimed(wall_s=9, task_span_s=2, emitted=100, keys=90, splits=1, reducers=1)
    assert advised(record(small, size=1000)) == [("start-up", "--engine native")]


def test_the_embedded_runners_start_up_is_what_its_tasks_leave():
    packed = untimed(wall_s=36.4, task_span_s=33, emitted=100, keys=90, splits=1, reducers=1)
    found = explain_record(record(packed, size=MB))
    assert found.account[1].endswith("1 reducer: start-up 3.4 s, tasks 33 s.")
    assert found.advice == []


def test_a_record_without_times_of_tasks_is_told_no_start_up():
    packed = untimed(wall_s=36.4, emitted=100, keys=90, splits=1, reducers=1)
    found = explain_record(record(packed, size=MB))
    assert found.account[1].endswith("1 reducer. Its tasks were not timed.")
    assert found.advice == []
    packed.wall_s = 4
    (advice,) = explain_record(record(packed, size=MB)).advice
    assert advice.evidence == (
        "Start-up probably outweighs the work: 1 job took only 4 s, "
        "and starting one usually takes about 2.5 s."
    )


def test_the_log_tells_how_long_the_tasks_ran_even_over_midnight():
    lines = [
        "2026-01-01 23:59:50,000 INFO mapreduce.Job: Running job: job_local1_0001",
        "2026-01-01 23:59:58,500 INFO mapred.LocalJobRunner: Starting task: attempt_m_0",
        "2026-01-01 23:59:59,000 INFO mapred.LocalJobRunner: Finishing task: attempt_m_0",
        "2026-01-02 00:00:01,000 INFO mapred.LocalJobRunner: Starting task: attempt_r_0",
        "2026-01-02 00:00:02,000 INFO mapred.LocalJobRunner: Finishing task: attempt_r_0",
        "2026-01-02 00:00:09,000 INFO mapreduce.Job: Job job_local1_0001 completed successfully",
    ]
    assert task_span_s("\n".join(lines)) == 3.5
    assert task_span_s("\n".join(lines[:4])) is None  # a task never ended
    assert task_span_s(lines[0]) is None


def advice_for_a_jar(api, **options):
    """The words for a job that has tiny splits, no combiner and skewed reducers."""
    ailing = job(maps(60, 3), loads=(90, 10), emitted=40e6, keys=1e4, api=api)
    run = record(ailing, engine="mine.jar")
    run.options = {"job": "own", **options}
    return " ".join(explain_record(run).lines())


NEW_KEYS = ["mapreduce.job.combine.class", "mapreduce.job.partitioner.class"]
OLD_REMEDIES = ["conf.setInputFormat(", "mapred.combiner.class", "mapred.partitioner.class"]


@pytest.mark.parametrize(
    ("api", "options", "remedies"),
    [
        ("new", {}, ["--pack", *NEW_KEYS]),
        ("old", {}, OLD_REMEDIES),
        (None, {}, ["--pack", *NEW_KEYS, *OLD_REMEDIES]),
        (None, {"program": "command"}, [*NEW_KEYS, *OLD_REMEDIES, "-inputformat", "`-combiner"]),
    ],
)
def test_the_remedies_are_those_of_each_api_that_the_job_may_use(api, options, remedies):
    words = advice_for_a_jar(api, **options)
    every = ["--pack", *NEW_KEYS, *OLD_REMEDIES, "-inputformat", "`-combiner"]
    assert [remedy for remedy in every if remedy in words] == remedies


OLD_DRIVER = """
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapred.lib.*;

public class Old {
  public static void main(String[] paths) throws Exception {
    JobConf conf = new JobConf(Old.class);
    conf.setInputFormat(org.apache.hadoop.mapred.lib.CombineTextInputFormat.class);
    conf.setMapperClass(TokenCountMapper.class);
    conf.setReducerClass(LongSumReducer.class);
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(LongWritable.class);
    FileInputFormat.setInputPaths(conf, new Path(paths[0]));
    FileOutputFormat.setOutputPath(conf, new Path(paths[1]));
    JobClient.runJob(conf);
  }

  public static class AllToFirst extends HashPartitioner<Text, LongWritable> {
    public int getPartition(Text key, LongWritable value, int reducers) {
      return 0;
    }
  }
}
"""


def test_the_remedies_for_the_old_api_work_on_hadoop(grambench, tmp_path):
    (tmp_path / "Old.java").write_text(OLD_DRIVER)
    (tmp_path / "books").mkdir()
    for name in "abc":
        (tmp_path / "books" / name).write_text("w x y z w\n")
    remedies = ["--split-size", "12MiB", "-D", "mapred.partitioner.class=Old$AllToFirst"]
    remedies += ["-D", "mapred.combiner.class=org.apache.hadoop.mapred.lib.LongSumReducer"]
    grambench("job", "Old.java", "-i", "books", "-r", 2, *remedies, "--record", "r.json")
    run = read_record(tmp_path / "r.json")
    (ran,) = run.jobs
    assert (ran.api, ran.splits, ran.counter("Combine input records")) == ("old", 1, 15)
    assert run.answer.part_bytes == [16, 0]
    assert ran.task_span_s is not None


def test_waiting_in_the_queue_is_not_start_up():
    late = maps()
    for task in late:
        task.start_s, task.end_s = 500, 560
    assert advised(job(late, queue_s=495)) == []


def test_the_time_of_a_map_that_died_with_its_worker_is_not_start_up():
    again = maps()
    for task in again:
        task.start_s, task.end_s = 40, 60
    died = Task(attempt="m_0_9", kind="map", status="killed", start_s=5, end_s=39)
    assert Facts(job([died, *again])).phases.map_s == 55


def test_retries_are_told():
    retried = job()
    retried.tasks.append(Task(attempt="m_0_9", kind="map", status="failed", start_s=10, end_s=17))
    retried.tasks.append(Task(attempt="r_0_1", kind="reduce", status="killed"))
    assert (
        "1 attempt did not finish (1 failed, 0 killed), after 7 s"
        in explain_job(retried).account[1]
    )


def test_a_run_that_failed_or_had_no_job_gets_no_advice():
    failed = record(job(loads=[40]), status="failed", reason="Out of disk.")
    assert explain_record(failed).lines()[0].endswith("no advice: Out of disk.")
    assert advised(failed) == []
    assert "failed or was killed" in explain_job(job(counters={})).lines()[0]
    (line,) = explain_record(record(engine="native", cluster=None, wall_s=2)).lines()
    assert line.startswith("This native run took 2 s. It had no Hadoop job")


def test_advice_needs_nothing_of_hadoop():
    code = "import sys, grambench.report.advice; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "grambench.hadoop" not in loaded
    assert "grambench.engines" not in loaded


def history_events():
    counts = [{"displayName": "Map input records", "value": 5}]
    counters = {"groups": [{"displayName": "Framework", "counts": counts}]}
    attempt = {"attemptId": "attempt_1_0001_m_000000_0"}
    totals = dict.fromkeys(["totalCounters", "mapCounters", "reduceCounters"], counters)
    return {
        "AM_STARTED": {"startTime": 3000},
        "JOB_SUBMITTED": {"jobName": "theirs", "submitTime": 1000},
        "JOB_INITED": {"totalMaps": 1, "totalReduces": 0, "launchTime": 8000, "uberized": False},
        "MAP_ATTEMPT_STARTED": {**attempt, "startTime": 11000},
        "MAP_ATTEMPT_FINISHED": {**attempt, "finishTime": 14000, "counters": counters},
        "JOB_FINISHED": {"finishTime": 15000, **totals},
    }


def schema_of(value, name):
    if isinstance(value, dict):
        fields = [{"name": k, "type": schema_of(v, f"{name}_{k}")} for k, v in value.items()]
        return {"type": "record", "name": name, "fields": fields}
    if isinstance(value, list):
        return {"type": "array", "items": schema_of(value[0], name)}
    return {str: "string", int: "long", bool: "boolean"}[type(value)]


@pytest.mark.parametrize("form", ["Json", "Binary"])
def test_the_command_reads_a_history_file(form, tmp_path, capsys):
    events = history_events()
    kinds = [schema_of(event, kind) for kind, event in events.items()]
    fields = [{"name": "type", "type": "string"}, {"name": "event", "type": kinds}]
    schema = {"type": "record", "name": "Event", "fields": fields}
    body = io.BytesIO()
    for kind, event in events.items():
        if form == "Json":
            body.write(json.dumps({"type": kind, "event": event}).encode() + b"\n")
        else:
            fastavro.schemaless_writer(body, schema, {"type": kind, "event": (kind, event)})
    path = tmp_path / "history"
    path.write_bytes(f"Avro-{form}\n{json.dumps(schema)}\n".encode() + body.getvalue())
    assert main(["explain", str(path)]) == 0
    account, _, advice = capsys.readouterr().out.splitlines()
    assert account == "Job theirs took 14 s: start-up 9 s (64%), map 3 s (21%), waiting 2 s (14%)."
    assert advice.startswith("1. Start-up outweighs the work: 9 s")


def test_the_command_reads_a_record_and_refuses_other_files(tmp_path, capsys):
    path = tmp_path / "run.json"
    write_record(record(job(loads=(50, 10)), options={"partition": "letter"}), path)
    assert main(["explain", str(path)]) == 0
    assert "`--partition sampled -r 2` could save about 20 s." in capsys.readouterr().out
    path.write_text("words")
    assert main(["explain", str(path)]) == 1
    assert "is not a run record" in capsys.readouterr().err
    assert main(["explain", str(tmp_path)]) == 2
