"""What test_contract.py leaves open about Java tasks: their rules in detail, and their jar."""

import os
import random
import subprocess
import sys
import unicodedata
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import expected
import pytest
from clusters import as_existing, fs, read_record
from grambench.engines.hadoop_java import SOURCES
from grambench.errors import GrambenchError
from grambench.hadoop.clusters.embedded import EmbeddedCluster
from grambench.hadoop.runtime import javac
from grambench.hadoop.runtime.jars import get_runtime, write_conf
from grambench.system.files import PACKAGE
from test_dataproc import Cloud

JAVA = ["--engine", "hadoop-java"]
TEXTS = list(expected.FILES.values())
TOKENS = ("words", "chars", "whitespace")
TOO_NEW = "newer than this Java"


@pytest.fixture(scope="module")
def java_finds():
    """Gives (keys, line) pairs to the Java rules, all in one JVM, and returns a line for each."""
    runtime = get_runtime()
    sources = [*sorted(PACKAGE.glob(SOURCES)), Path(__file__).with_name("TryRules.java")]
    classpath = f"{runtime.classpath}:{javac.compiled_jar(sources)}"
    # In Turkish, Java's own lower case of I has no dot.
    command = [runtime.java, "-Duser.language=tr", "-cp", classpath, "grambench.TryRules"]

    def find(cases):
        lines = "".join(f"{keys}\n{line}\n" for keys, line in cases)
        said = subprocess.check_output(command, input=lines.encode(errors="surrogateescape"))
        return said.decode().split("\n")[:-1]

    return find


@pytest.fixture(scope="module")
def lines():
    """Random lines, and each character with a case or an effect on it beside letters and sigmas."""
    choose = random.Random(0)
    known = [
        c
        for c in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(c) not in ("Cn", "Co", "Cs")
        if c not in "\r\n\u1734\U0001171e"  # these marks changed category in Unicode 14 and 16
    ]
    special = [c for c in known if unicodedata.category(c) not in ("Lo", "So")]
    return [
        *(f"a{c}b Α{c}Σ {c}Σ ΑΣ{c} ΑΣ{c}Α" for c in special + choose.sample(known, 2000)),
        *("".join(choose.choices(expected.TRICKY, k=choose.randrange(30))) for _ in range(6000)),
        *(
            "".join(choose.choices(expected.TRICKY, k=100_000)) for _ in range(6)
        ),  # read in several pieces
    ]


def compared(cases, found):
    pairs = [pair for pair in zip(cases, found, strict=True) if pair[1] != TOO_NEW]
    assert len(pairs) > 0.9 * len(cases)
    return [(case, Counter(filter(None, said.split("\t")))) for case, said in pairs]


def test_grams_against_the_literal_reading(java_finds, lines):
    choose = random.Random(1)
    cases = [(line, 1, "words", False) for line in lines]
    cases += [
        (line, choose.randint(1, 5), choose.choice(TOKENS), choose.random() < 0.3) for line in lines
    ]
    found = java_finds((f"n={n} tokens={t} keep_case={keep}", line) for line, n, t, keep in cases)
    for (line, *options), grams in compared(cases, found):
        assert grams == expected.gram_counts([line], *options), (line, options)


def test_letters_against_the_literal_reading(java_finds, lines):
    cases = [(line, alphabet) for line in lines for alphabet in ("latin", "all")]
    found = java_finds((f"alphabet={alphabet}", line) for line, alphabet in cases)
    for (line, alphabet), letters in compared(cases, found):
        rows = (row.split("\t") for row in expected.letters([line], alphabet).splitlines())
        assert letters == {letter: int(count) for letter, count, _ in rows}, (line, alphabet)


def test_frequencies_round_as_in_python(java_finds):
    totals = (1024, 3072, 2 * 10**9, 10**12 + 1)  # all but the last have shares that end in a 5
    cases = [(count, total) for total in totals for count in (*range(1, 1000), total)]
    found = java_finds((f"total={total}", count) for count, total in cases)
    assert found == [f"{count / total:.9f}" for count, total in cases]


def test_invalid_bytes_are_never_replaced(java_finds):
    # Latin-1, a character cut short, an overlong one, a surrogate, and one beyond Unicode.
    invalid = [b"caf\xe9 noir", b"a \xe6\x97", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
    texts = [data.decode(errors="surrogateescape") for data in invalid]
    found = java_finds((keys, text) for keys in ("n=1", "alphabet=all") for text in texts)
    assert found == ["the input holds invalid UTF-8"] * 10


def test_the_default_is_a_record_for_each_occurrence_and_a_combiner(grambench, tmp_path):
    done = grambench("ngrams", "-n", 2, "-i", "-", *JAVA, "--record", "r.json", input="a b a b a")
    assert done.stdout == "a b\t2\nb a\t2\n"
    counters = read_record(tmp_path / "r.json")["jobs"][0]["counters"]["Map-Reduce Framework"]
    assert (counters["Map output records"], counters["Reduce input records"]) == (4, 2)


def test_the_mappers_table_is_written_out_when_it_is_full(grambench, tmp_path):
    words = [f"{number:06}" for number in range(250_000)]
    text = " ".join(f"{word} {word}" for word in words) + "\n"
    (tmp_path / "text").write_text(text * 2)
    # So many maps share the heap that each has 64 MB.
    shared = f"mapreduce.local.map.tasks.maximum={EmbeddedCluster().heap_mb() // 64}"
    flags = ["--in-mapper-combiner", "--no-combiner", "--split-size", "1GB", "--record", "r.json"]
    flags += ["-D", shared, "-D", "mapreduce.task.io.sort.mb=2"]
    done = grambench("ngrams", "-n", 1, "-i", "text", *JAVA, *flags)
    assert done.stdout == "".join(f"{word}\t4\n" for word in words)
    counters = read_record(tmp_path / "r.json")["jobs"][0]["counters"]["Map-Reduce Framework"]
    assert len(words) < counters["Map output records"] < 3 * len(words)


def test_without_a_jdk_only_java_tasks_are_refused(grambench, tmp_path):
    # A Hadoop of the user's own, so that an empty cache needs no Maven.
    (tmp_path / "bin").mkdir()
    get_runtime().write_launcher(tmp_path / "bin/hadoop", tmp_path, [])
    env = {"GRAMBENCH_JAVAC": "none", "GRAMBENCH_CACHE": tmp_path, "HADOOP_HOME": tmp_path}
    flags = ["-i", "-", "--cluster", "existing"]
    refusal = grambench("letters", *flags, *JAVA, env=env, code=1).stderr
    assert "needs a JDK. Install with: " in refusal
    report = grambench("doctor", "--cluster", "embedded", env={"GRAMBENCH_JAVAC": "none"}).stdout
    assert f"optional  Java compiler: {refusal.removeprefix('error: ')}" in report
    assert "ok        embedded cluster" in report


def test_a_jar_is_for_java_8_and_is_compiled_once_for_each_source(tmp_path, monkeypatch, capfd):
    hadoop = EmbeddedCluster().hadoop_jars()
    monkeypatch.setenv("GRAMBENCH_CACHE", str(tmp_path / "my cache"))
    source = tmp_path / "my jöbs" / "Mine.java"
    source.parent.mkdir()
    source.write_text("class Mine extends org.apache.hadoop.io.Text {}")
    with ThreadPoolExecutor() as pool:
        (jar,) = set(pool.map(lambda _: javac.compiled_jar([source], hadoop), range(3)))
    assert capfd.readouterr().err.count("Compiling") == 1
    with zipfile.ZipFile(jar) as contents:
        assert contents.read("Mine.class")[6:8] == bytes([0, 52])

    source.write_text("class Mine extends Missing {}")
    with pytest.raises(GrambenchError, match=r"does not compile:\n.*Mine.java:1: error"):
        javac.compiled_jar([source], hadoop)
    assert [path.name for path in tmp_path.glob("my cache/java/*job*")] == [jar.name]


@pytest.mark.slow
def test_on_yarn_managed_and_existing(grambench, tmp_path, managed):
    expected.write_files(tmp_path / "in")
    done = grambench("letters", "-i", "in", *JAVA, "--cluster", "managed")
    assert done.stdout == expected.letters(TEXTS)

    env, folder = as_existing(managed, tmp_path), f"/{tmp_path.name}"
    files = {"a.txt": f"{expected.BOM}the cat sat\r\n", "b.txt": f"{expected.BOM}The cat ran"}
    fs(managed, "-put", "-f", expected.write_files(tmp_path / "theirs", files), folder)
    flags = ["-n", 2, "-i", f"hdfs://{folder}", "--tokens", "whitespace", "--cluster", "existing"]
    flags += ["-t", f"{folder}-tmp"]
    grambench("ngrams", *flags, *JAVA, "-r", 2, "-o", f"{folder}-out", env=env)
    assert (
        fs(managed, "-cat", f"{folder}-out/part-0000[01]") == "cat ran\t1\ncat sat\t1\nthe cat\t2\n"
    )
    assert not list((tmp_path / "cache").glob("hadoop-*"))  # it compiled against their Hadoop

    (tmp_path / "old.txt").write_bytes(b"caf\xe9 noir")
    fs(managed, "-put", tmp_path / "old.txt", folder)
    once = ["-D", "mapreduce.map.maxattempts=1"]
    done = grambench("ngrams", *flags, *JAVA, *once, env=env, code=1)
    assert f"{folder}/old.txt is not valid UTF-8" in done.stderr
    fs(managed, "-rm", "-r", "-skipTrash", folder, f"{folder}-out", f"{folder}-tmp")


@pytest.mark.slow
def test_on_a_stand_in_for_dataproc(grambench, tmp_path, tmp_path_factory):
    """Its master is the embedded runner, which takes the jar that was put into the bucket."""
    cloud, master = Cloud(tmp_path_factory.mktemp("cloud")), tmp_path / "master"
    conf = write_conf(tmp_path / "conf", {"core-site.xml": {"hadoop.tmp.dir": tmp_path / "tmp"}})
    hadoop = get_runtime().write_launcher(tmp_path / "hadoop", conf, [])
    master.write_text(f"""#!/bin/sh
case $1 in
  grambench.*) exec {hadoop} jar {cloud.bucket}/*/files/*/job.jar "$@" ;;
  *VersionInfo) exec {hadoop} "$@" ;;
esac
""")
    master.chmod(0o755)
    cloud.set(hadoop=str(master), history=[])
    env = {
        "PATH": f"{cloud.program.parent}{os.pathsep}{os.environ['PATH']}",
        "GRAMBENCH_DATAPROC_BUCKET": "shelf",
        "GRAMBENCH_DATAPROC_YES": 1,
    }
    expected.write_files(tmp_path / "in")
    flags = ["-n", 2, "-i", "in", "-r", 2, "--cluster", "dataproc"]
    assert grambench("ngrams", *flags, *JAVA, env=env).stdout == expected.ngrams(TEXTS, 2)
    assert "--class=grambench.NGrams" in cloud.calls("dataproc jobs submit")[-1]
    assert (cloud.clusters(), cloud.objects()) == ([], {})


def test_the_letter_matrix_can_be_given_to_java_tasks_but_blocks_cannot(grambench):
    assert "letters/20" in grambench("study", "letters", "--engine=hadoop-java", "--dry-run").stdout
    refusal = grambench("letters", "-i-", "--engine=hadoop-java", "--blocks", code=2).stderr
    assert "always read single lines" in refusal
