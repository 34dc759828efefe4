"""The input formats that hand Streaming blocks of lines, held to Hadoop's own line reader."""

import base64
import bz2
import codecs
import gzip
import json
import math
import random
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from grambench.engines.pipeline import blocks
from grambench.hadoop.clusters.dataproc.cluster import DataprocCluster
from grambench.hadoop.clusters.embedded import EmbeddedCluster
from grambench.hadoop.runtime import javac
from grambench.hadoop.runtime.jars import SHORT_LIVED, get_runtime
from grambench.hadoop.settings.profiles import Situation, profile_options
from grambench.system.files import PACKAGE

PIECES = [b"\n", b"\r", b"\r\n", b"a", b"b c", b"\t", "日".encode(), codecs.BOM_UTF8, b"long " * 9]
NO_JDK = {"GRAMBENCH_JAVAC": "none"}


def read_both_ways(cases):
    """For each block size and split, the records of the line reader, ours, and our line count."""
    runtime = get_runtime()
    sources = [
        *sorted(PACKAGE.glob(blocks.BLOCK_SOURCES)),
        Path(__file__).parent / "TryBlocks.java",
    ]
    classpath = f"{runtime.classpath}:{javac.compiled_jar(sources)}"
    java = [runtime.java, *runtime.class_sharing, *SHORT_LIVED, "-cp", classpath]
    asked = [[size, *(word for piece in split for word in piece)] for size, split in cases]
    text = "".join("\t".join(map(str, words)) + "\n" for words in asked)
    said = subprocess.check_output([*java, "grambench.blocks.TryBlocks"], input=text.encode())
    answers = [line.split(b":") for line in said.splitlines()]
    records = [list(map(base64.b64decode, answer[1:])) for answer in answers]
    counts = [int(answer[0]) for answer in answers]
    return list(zip(records[::2], records[1::2], counts[1::2], strict=True))


def test_each_split_gets_the_lines_that_the_line_reader_gives_it(tmp_path):
    choose, pieces = random.Random(0), []
    for number in range(300):
        data = codecs.BOM_UTF8 * (number % 3 == 0)
        data += b"".join(choose.choices(PIECES, k=choose.randrange(40) * (number > 5)))
        (file := tmp_path / str(number)).write_bytes(data)
        cuts = choose.sample(range(1, len(data)), min(choose.randrange(12), len(data) // 2))
        edges = [0, *sorted(cuts), len(data)]
        pieces += [(file, start, end - start) for start, end in pairwise(edges)]
    for name, module in {"text.gz": gzip, "text.bz2": bz2}.items():
        size = (tmp_path / name).write_bytes(module.compress(b"packed\r\naway"))
        pieces.append((tmp_path / name, 0, size))
    splits = [[piece] for piece in pieces] + [choose.sample(pieces, 5) for _ in range(200)]
    cases = [(choose.choice([1, 2, 3, 7, 50, 4096]), split) for split in splits]
    (tmp_path / "many").write_bytes(b"123456789\n" * 1000)
    cases.append((95, [(tmp_path / "many", 0, 10_000)]))

    found = read_both_ways(cases)
    for case, (lines, ours, counted) in zip(cases, found, strict=True):
        piped = b"".join(block + b"\n" for block in ours)  # as Streaming hands them on
        assert list(filter(None, piped.splitlines())) == list(filter(None, lines)), case
        assert counted == len(lines), case
    assert found[len(pieces) - 1][1] == found[len(pieces) - 2][1] == [b"packed", b"away"]
    assert list(map(len, found[-1][:2])) == [1000, 100]


@pytest.mark.parametrize(("env", "records"), [({}, 2), (NO_JDK, 5)])
def test_mappers_read_blocks_where_they_can(grambench, tmp_path, env, records):
    (tmp_path / "a.txt").write_bytes(codecs.BOM_UTF8 + b"x y\r\nx y\rz")
    (tmp_path / "b.txt").write_bytes(b"w\nx y\n")
    arguments = ["-n", 2, "-i", "?.txt", "--engine", "hadoop-native", "--record", "r.json"]
    done = grambench("ngrams", *arguments, env=env)
    assert done.stdout == "x y\t3\n" and "warning" not in done.stderr
    record = json.loads((tmp_path / "r.json").read_text())
    assert record["options"]["blocks"] == (records == 2)
    assert record["jobs"][0]["counters"]["Map-Reduce Framework"]["Map input records"] == records
    if record["options"]["blocks"]:
        assert record["jobs"][0]["counters"]["grambench"]["Lines read"] == 5


def test_blocks_that_are_asked_for_and_cannot_be_had_draw_a_warning(capsys):
    assert not blocks.has_blocks.__wrapped__(DataprocCluster(), asked=False)
    assert not capsys.readouterr().err
    assert not blocks.has_blocks.__wrapped__(DataprocCluster(), asked=True)
    assert "single lines" in capsys.readouterr().err


def test_a_compiler_that_fails_costs_only_the_blocks(monkeypatch, tmp_path, capsys):
    (tmp_path / "Broken.java").write_text("class Broken {")
    monkeypatch.setattr(blocks, "PACKAGE", tmp_path)
    monkeypatch.setattr(blocks, "BLOCK_SOURCES", "*.java")
    assert not blocks.has_blocks.__wrapped__(EmbeddedCluster(), asked=False)
    assert "single lines" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cluster", "megabytes", "given", "split_bytes", "uber"),
    [
        ("managed", 100, [], 128 * 2**20, True),
        ("managed", 1211, [], 605_500_000, True),
        ("managed", 6000, [], 1_500_000_000, True),
        ("existing", 1211, [], 128 * 2**20, True),
        ("managed", 100, ["split_bytes"], 128 * 2**20, False),
    ],
)
def test_the_tuned_profile_shares_letters_among_the_cores(
    cluster, megabytes, given, split_bytes, uber
):
    situation = Situation("letters", "hadoop-native", cluster, True, megabytes * 10**6, 2, given)
    options = profile_options("tuned", situation)
    assert (options["reducers"], options["split_bytes"]) == (1, split_bytes)
    assert ("mapreduce.job.ubertask.enable" in options["settings"]) == uber
    assert options["blocks"] and "blocks" not in profile_options("stock", situation)


@pytest.mark.parametrize(
    ("n", "megabytes", "maps", "at_once"),
    [(3, 438, 2, None), (1, 4380, 2, "2"), (3, 4380, 10, "2"), (1, 20_000, 6, "2")],
)
def test_a_large_native_job_has_one_long_map_on_each_core(n, megabytes, maps, at_once):
    size = megabytes * 10**6
    situation = Situation("ngrams", "hadoop-native", "managed", True, size, 2, n=n)
    options = profile_options("tuned", situation)
    assert math.ceil(size / options["split_bytes"]) == maps
    assert options["settings"].get("mapreduce.job.running.map.limit") == at_once
