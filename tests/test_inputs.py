"""Files as people really have them, and outputs that must never cost them an input."""

import gzip
import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import expected
import grambench as api
import pytest
import pyzstd
from clusters import fs
from conftest import GRAMBENCH
from grambench.catalog import request
from grambench.cli import main
from grambench.corpus.inputs import RemoteFile, Source
from grambench.count import single
from grambench.count.places import Places
from grambench.engines.python import PythonEngine
from grambench.formats.experiments import load_experiment
from grambench.study.corpus import Corpus
from grambench.system.workspace import open_workspace
from scratch import write
from test_corpus_prepare import contents, tarred, zipped

FOX, FOXES = b"red fox red", "fox\t1\nred\t2\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def words(capfd):
    """Count 1-grams in this process. Gives the exit code, the answer and the messages."""
    return lambda line: (main(["ngrams", "-n", "1", *line.split()]), *capfd.readouterr())


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-i b.txt --record b.txt", "--record b.txt would replace b.txt"),
        ("-i link --record b.txt", "would replace link"),
        ("-i . --record here/p/../b.txt", "would replace b.txt"),
        ("-i p -o p --force", "-o p would replace p/part-00000"),
        ("-i here/p/part-* -o p --force", "would replace here/p/part-00000"),
        ("-i b.txt -o o2 --record o2/run.json", "--record o2/run.json lies in -o o2"),
        ("-i b.txt -o r/out --record r", "-o r/out lies in --record r"),
        ("-i b.txt -o o2 -t o2/tmp", "-t o2/tmp lies in -o o2"),
        ("-i b.txt -o loop/x", "loop is not a folder"),
        ("-i b.txt -t loop", "loop is not a folder"),
        ("-i b.txt -o out --record b.txt/run.json", "b.txt is not a folder"),
        ("-i run-2.json -n 1-2 --record run.json", "would replace run-2.json"),
    ],
)
def test_an_output_that_would_destroy_something_is_refused_first(words, line, message):
    write({"b.txt": FOX, "p/part-00000": FOX, "run-2.json": FOX})
    for name, target in {"link": "b.txt", "here": ".", ".loop": ".loop"}.items():
        Path(name).symlink_to(target)
    before = everything()
    code, _, said = words(line.replace("loop", ".loop"))
    assert code and message in said and everything() == before


def test_a_record_does_not_replace_standard_input():
    write({"b.txt": FOX})
    with open("b.txt") as book:
        done = subprocess.run([GRAMBENCH, *["letters", "-i", "-", "--record", "b.txt"]], stdin=book)
    assert done.returncode == 2 and Path("b.txt").read_bytes() == FOX


def test_an_answer_inside_its_input_is_never_counted_as_text(words):
    write({"d/a.txt": FOX})
    assert words("-i d -o d/out -t d")[0] == 0
    assert words("-i d -o d/out --force")[0] == 0
    assert "would replace d/out/part-00000" in words("-i d/out -o d/out --force")[2]
    assert expected.answer_in(Path("d/out")) == FOXES


def test_an_answer_does_not_replace_its_input_on_a_cluster(monkeypatch):
    def list_files(uri):
        return [RemoteFile(f"{uri}/part-00000", 1, False)]

    cluster = SimpleNamespace(open_storage=list, qualify=str, exists=bool, list_files=list_files)
    monkeypatch.setattr(
        "grambench.hadoop.clusters.cluster_for", lambda _: SimpleNamespace(within=lambda _: cluster)
    )
    source = Source("p", [], remote=["hdfs://node:8020/user/me/p"])
    for output in ("p", "hdfs:///user/me/p"):
        with pytest.raises(api.GrambenchError, match="which is an input"):
            single._check_remote(source, [output], True, "existing", None)
    single._check_remote(source, ["hdfs:///user/you/p", "up"], True, "existing", None)


@pytest.mark.parametrize("name", ["d/**/*.txt", "d/**", "**/*.txt", "d/*", "d", "*/**/**/a.txt"])
def test_a_file_counts_once_whatever_links_lead_to_it(words, name):
    write({"d/a.txt": b"red fox", "d/inner/a.txt": b"red"})
    for link, target in {"self": ".", "inner/up": "..", "b.txt": "a.txt"}.items():
        Path("d", link).symlink_to(target)
    assert words(f"-i {name}")[:2] == (0, FOXES)


MEMBERS = [("../../a.txt", b"red fox"), ("/b/c.txt", b"red"), ("._a.txt", b"\0"), ("l", "/etc")]
SAVED = {
    "a.tar": tarred(MEMBERS),
    "a.tar.gz": tarred(MEMBERS, "gz"),
    "a.TGZ": tarred(MEMBERS, "gz"),
    "a.tar.zst": pyzstd.compress(tarred(MEMBERS)),
    "a.ZIP": zipped({"a.gz": gzip.compress(FOX), "__MACOSX/a": b"\0", "x/Thumbs.db": b"\0"}),
    "a.zst": pyzstd.compress(b"red fox") + pyzstd.compress(b" red"),
    "a.GZ": gzip.compress("\ufeffred fox red".encode("utf-16-be")),
    "little": "\ufeffred fox red".encode("utf-16-le"),
    "big.xml": "\ufeffred fox red".encode("utf-16-be"),
}


@pytest.mark.parametrize("name", SAVED)
def test_counting_and_preparing_read_a_file_alike(words, name):
    write({f"deep/er/{name}": SAVED[name], "deep/er/Thumbs.db": b"\xff", "deep/Desktop.ini": b"x"})
    before = everything()
    code, answer, said = words("-i deep -t deep/er")
    assert (code, answer, everything()) == (0, FOXES, before)
    assert "Skipped (hidden or system file): deep/Desktop.ini, deep/er/Thumbs.db" in said
    if not name.endswith("html"):  # which `prepare` takes for no plain text
        assert main(["corpus", "prepare", "deep", "-o", "out"]) == 0
        assert " ".join(contents().values()).split() == ["red", "fox", "red"]


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-le", "utf-16", "utf-16-be", "utf-8"])
def test_a_named_encoding_with_its_mark(words, encoding):
    mark = "" if encoding in ("utf-32", "utf-16") else "\ufeff"
    write({"a": f"{mark}red fox red".encode(encoding)})
    assert words(f"-i a --tokens whitespace --encoding {encoding}")[:2] == (0, FOXES)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("wide", "red fox".encode("utf-16-le"), "no text, or it is UTF-16 without a byte order"),
        ("wide", "café".encode("utf-16-be"), "no text, or it is UTF-16 without a byte order"),
        ("packed.txt", gzip.compress(FOX), "no text"),
        ("odd", b"\xff\xfea\0b", "is not valid UTF-16-LE at byte offset 4"),
        ("cut.zst", pyzstd.compress(os.urandom(999).hex().encode())[:-9], "is damaged"),
        ("page.zip", b"<html>", "is damaged"),
        ("cut.tgz", tarred([("a", os.urandom(9999).hex().encode())], "gz")[:-999], "is damaged"),
        (
            "a.zip",
            zipped({"in.txt": b"caf\xe9"}),
            "a.zip/in.txt is not valid UTF-8 at byte offset 3",
        ),
        ("none.zip", zipped({}), "holds no files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(words, name, data, message):
    write({name: data})
    code, answer, said = words(f"-i {name}")
    assert (code, answer) == (1, "") and said.startswith(f"error: {name}") and message in said


def test_following_the_advice_on_an_encoding_gives_the_right_words(words):
    write({"old.txt": "Don’t touch the cœur".encode("cp1252")})
    advised = words("-i old.txt")[2].rpartition("such as ")[2].partition(".")[0]
    assert words(f"-i old.txt --encoding {advised}")[1] == "cœur\t1\ndon't\t1\nthe\t1\ntouch\t1\n"


@pytest.mark.parametrize("name", ["a.gz", "a.zip", "a.tar"])
@pytest.mark.parametrize("command", ["ngrams -i {} -t .", "corpus prepare {} -o out"])
def test_unpacking_stops_before_the_disk_is_full(monkeypatch, capfd, name, command):
    text = b"word\n" * 1_000_000
    packed = {"gz": gzip.compress(text), "zip": zipped({"a": text}), "tar": tarred([("a", text)])}
    write({name: packed[name[2:]]})
    before = sum(map(len, everything().values()))

    def small_disk(folder):
        used = sum(path.stat().st_size for path in Path().rglob("*") if path.is_file()) - before
        assert used < 2_000_000
        return SimpleNamespace(total=2_000_000, free=2_000_000 - used)

    monkeypatch.setattr("shutil.disk_usage", small_disk)
    assert main(command.format(name).split()) == 1
    assert f"{name} would fill the disk that holds {Path.cwd()}" in capfd.readouterr().err


def test_a_file_that_is_cut_short_while_it_is_counted():
    class Interrupted(PythonEngine):
        def run(self, run):
            os.truncate("b.txt", 3)
            return super().run(run)

    write({"b.txt": FOX})
    counting = single.counted(
        request("ngrams", {})[0], Interrupted(), {}, Places(["b.txt"], output="o")
    )
    with pytest.raises(api.GrambenchError, match="b.txt changed while it was being read"), counting:
        pass
    assert not Path("o").exists()


def test_a_word_that_a_soft_hyphen_cuts_at_the_end_of_a_line(words):
    write({"a.txt": "won\xad\r\nderful won\xadderful".encode()})
    assert main(["corpus", "prepare", "a.txt", "-o", "out", "--unwrap"]) == 0
    assert words("-i out")[1] == "wonderful\t2\n"


def test_a_script_without_spaces_gets_a_warning(words):
    write({"in/a": b"plain words " * 9000, "in/b": "我们今天去北京。".encode() * 2000})
    assert "--tokens chars" in words("-i in -n 3")[2]
    assert words("-i in/b -n 3 --tokens chars --top 1")[1:] == ("今 天 去\t2000\n", "")
    assert words("-i in/a")[2] == ""


def test_an_annotated_corpus_gives_its_words(words):
    rows = [("1", "Il"), ("2-3", "del"), ("2", "di"), ("3", "il"), ("3.1", "è"), ("4", "cane")]
    table = "".join(f"{n}\t{word}\tlemma\tS\tS\tnum=s\t0\tROOT\t_\t_\n" for n, word in rows)
    write(
        {"a.CoNLL.gz": gzip.compress(f'# nota\n<text id="1">\n{table}\n{table}</text>\n'.encode())}
    )
    assert "looks like a CoNLL table" in words("-i a.CoNLL.gz")[2]
    assert main(["corpus", "prepare", "a.CoNLL.gz", "-o", "out"]) == 0
    assert list(contents().values()) == ["Il del cane\nIl del cane\n"]


def test_each_size_of_a_range_in_turn(grambench):
    count = ["ngrams", "-i", "-", "--keep-case"]
    answers = [expected.ngrams(["a B a b"], n, keep_case=True) for n in range(1, 6)]
    assert grambench(*count, "-n", "2-3", input="a B a b").stdout == answers[1] + answers[2]
    grambench(*count, "-n", "1-5", "-o", "out", "--record", "r.json", input="a B a b")
    assert [expected.answer_in(path) for path in sorted(Path("out").iterdir())] == answers
    record = json.loads(Path("r-4.json").read_text())
    assert (record["options"]["n"], record["options"]["keep_case"]) == (4, True)
    assert record["versions"]["rules"] == "3"
    grambench(*count, "-n", "1-2", "-o", "out", "--force", input="a")
    assert sorted(os.listdir("out")) == ["1", "2"]
    for wrong in ("0-2", "3-1", "4-6"):
        assert "counting 3-grams" in grambench(*count, "-n", wrong, input="a").stderr


@pytest.mark.parametrize("sizes", ["1-2", range(1, 3), [1, 2]])
def test_a_range_from_python(sizes):
    write({"a": b"To be"})
    table = api.count_ngrams("a", sizes, keep_case=True, tokens="chars")
    assert table["gram"].tolist() == ["T", "b", "e", "o", "T o", "b e", "o b"]
    assert table["n"].tolist() == [1] * 4 + [2] * 3


def test_compare_says_why_two_answers_differ(words, capfd):
    write({"a": "ﬁnal Final".encode()})
    words("-i a --record new.json")
    words("-i a --record kept.json --keep-case")
    record = json.loads(Path("new.json").read_text())
    del record["versions"]["rules"]
    Path("old.json").write_text(json.dumps(record | {"answer": record["answer"] | {"digest": "0"}}))
    for other, cause in {"old": "counting rules is 3 in A and 1 in B", "kept": "keep_case"}.items():
        assert main(["compare", "new.json", f"{other}.json"]) == 0
        assert cause in capfd.readouterr().out.partition("the answers differ")[2]


@pytest.mark.parametrize(
    ("closing", "code", "answer", "said"),
    [
        ("-i - <&-", 1, "", "Standard input is closed"),
        ("-i in >&-", 1, "", "Standard output is closed"),
        ("-i in 2>&-", 0, FOXES, ""),  # the warning about Thumbs.db is not among the rows
    ],
)
def test_a_closed_stream(closing, code, answer, said):
    write({"in/b.txt": FOX, "in/Thumbs.db": b"\0"})
    command = ["sh", "-c", f'"$0" ngrams -n 1 {closing}', GRAMBENCH]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (code, answer)
    assert said in done.stderr and done.stderr.count("\n") == code


def experiment(text):
    Path("mine.yml").write_text(f"question: Why?\n{text}")
    return load_experiment(Path("mine.yml")).configurations


def test_a_range_in_an_experiment_is_a_grid():
    found = experiment(
        """
defaults: {job: ngrams, n: 1-2, engine: native, books: all}
configurations:
  - {name: a}
  - {name: b, like: a-n2}
  - {name: "c{n}", n: 4-5}
  - {name: "d{n}", grid: {n: 2-3}}
  - {name: e, n: 3}
"""
    )
    sizes = {"a-n1": 1, "a-n2": 2, "b": 2, "c4": 4, "c5": 5, "d2": 2, "d3": 3, "e": 3}
    assert {one.name: one.n for one in found} == sizes and found[0].swept == {"n": 1}


def test_a_study_takes_books_from_an_archive_and_keeps_their_case():
    write({"shelf/all.zip": zipped({"a": b"Red, FOX!", "b": b"Two", "c": b"three"})})
    (one,) = experiment(
        "configurations: [{name: a, job: ngrams, engine: native, books: 2, tokenised: true,"
        " keep_case: true}]"
    )
    corpus = Corpus(Path("shelf"))
    with open_workspace(None) as space:
        files = corpus.source(corpus.spec(one, 1), space).files
        assert [path.read_text() for path in files] == ["Red FOX\n", "Two\n"]


@pytest.mark.slow
def test_files_on_hdfs_are_read_as_local_ones(words, managed):
    write(
        {
            "up/two.tar.gz": tarred([("a", b"red fox"), ("b", b"red")], "gz"),
            "up/marked.txt": FOX.decode().encode("utf-16"),
            "bare.txt": FOX.decode().encode("utf-16-le"),
        }
    )
    folder = f"/{Path.cwd().name}-{os.getpid()}"
    fs(managed, "-mkdir", folder)
    fs(managed, "-put", *(path.as_uri() for path in Path.cwd().iterdir()), folder)
    flags = "--cluster managed --engine hadoop-native"
    assert words(f"-i hdfs://{folder}/up -o hdfs://{folder}/out -r 1 {flags}")[0] == 0
    assert fs(managed, "-cat", f"{folder}/out/part-00000") == "fox\t2\nred\t4\n"
    code, _, said = words(f"-i hdfs://{folder}/bare.txt {flags}")
    assert code == 1 and "UTF-16 without a byte order mark" in said
