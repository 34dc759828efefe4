"""Books as Gutenberg gives them, in folders as people keep them, and answers for a spreadsheet."""

import csv
import gzip
import io
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import grambench as api
import pytest
import pyzstd
from conftest import GRAMBENCH
from grambench.cli import main
from grambench.formats.folder import StudyFolder
from scratch import write
from test_corpus_prepare import tarred, zipped

STORY = "red fox\r\nred hen\r\n\r\n" * 50
BOOK = (
    "Title: Foxes\r\n*** START OF THE PROJECT GUTENBERG EBOOK FOXES ***\r\n"
    f"{STORY}*** END OF THE PROJECT GUTENBERG EBOOK FOXES ***\r\nthe licence\r\n"
)
FOX, FOXES = b"red fox red", "fox\t1\nred\t2\n"
DOCUMENTS = {"a.html": b"<!doctype html>", "b.RTF": rb"{\fonttbl}", "c.png": b"\x89PNG\0"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def words(capfd):
    """Count 1-grams in this process. Gives the exit code, the answer and the messages."""
    return lambda line: (main(["ngrams", "-n", "1", *line.split()]), *capfd.readouterr())


def test_a_count_names_the_flag_that_removes_the_licence(words):
    write({"d/1.txt": BOOK.encode("utf-8-sig")})
    _, answer, said = words("-i d")
    assert "licence\t1" in answer and said.count("\n") == 1 and "--strip-gutenberg" in said
    assert words("-i d --strip-gutenberg") == (0, "fox\t50\nhen\t50\nred\t100\n", "")
    assert "fox red" not in words("-i d --strip-gutenberg -n 2")[1]
    grams = api.count_ngrams("d", 2, strip_gutenberg=True, unwrap=True)
    assert grams.values.tolist() == [["fox red", 50], ["red fox", 50], ["red hen", 50]]


def test_prepare_removes_the_licence_unless_told_to_keep_it(words):
    write({"d/1.txt": BOOK.encode()})
    assert main(["corpus", "prepare", "d", "-o", "clean"]) == 0
    assert main(["corpus", "prepare", "d", "-o", "raw", "--keep-licence"]) == 0
    assert "licence\t1" in words("-i raw")[1]
    assert words("-i clean") == (0, "fox\t50\nhen\t50\nred\t100\n", "")


def test_documents_among_the_books_are_skipped_and_refused_by_name(words):
    write({f"d/{name}": data for name, data in DOCUMENTS.items()})
    write({"d/e.zip": zipped(DOCUMENTS | {"fox.txt": FOX}), "d/f.htm.gz": gzip.compress(b"html")})
    code, answer, said = words("-i d")
    assert (code, answer) == (0, FOXES)
    assert "Skipped (not plain text): d/a.html, d/b.RTF, d/c.png and 4 more." in said
    code, _, said = words("-i d/c.png")
    assert code == 1 and "d/c.png is a .png file, not plain text" in said


def test_a_job_of_the_users_may_read_web_pages(grambench):
    write({"d/a.html": b"doctype"})
    assert "doctype" in grambench("job", "examples/word_count.py", "-i", "d").stdout


def test_a_study_skips_documents_too():
    write({"books/a.png": DOCUMENTS["c.png"], "books/b.txt": FOX})
    one = "{name: a, engine: native, job: letters, books: 1}"
    write({"mine.yml": f"question: Which?\nconfigurations: [{one}]"})
    assert main(["run", "mine.yml/a", "--corpus", "books"]) == 0
    assert StudyFolder("quick").records()[0].input.bytes == len(FOX)


def test_an_earlier_answer_among_the_books_is_not_counted(words):
    write({"d/a.txt": FOX})
    assert words("-i d -o d/out -n 1-2")[0] == 0
    code, answer, said = words("-i d")
    assert (code, answer) == (0, FOXES) and "(an earlier answer): d/out/1, d/out/2." in said
    assert words("-i d/*")[1] == words("-i d/**/*")[1] == FOXES
    assert words(f"-i {shutil.make_archive('e', 'zip', '.', 'd')}")[1] == FOXES
    assert main(["corpus", "prepare", "d", "e.zip", "-o", "clean"]) == 0
    assert words("-i clean")[1] == "fox\t2\nred\t4\n"
    assert "fox\t3" in words("-i d/out")[1] and "fox\t1" in words("-i d/out/1")[1]


@pytest.mark.parametrize("output", ["--record d/r.json", "-o d/top.csv"])
@pytest.mark.parametrize("given", ["d", "d/*", "d/**/*", "*"])
def test_a_file_that_the_next_count_would_read_is_refused(words, given, output):
    write({"d/a.txt": FOX})
    code, _, said = words(f"-i {given} {output}")
    assert code == 2 and "the next count would read it" in said and os.listdir("d") == ["a.txt"]
    assert words(f"-i d/*.txt {output}")[0] == 0


def test_a_record_replaces_only_a_record(words):
    write({"a": FOX, "thesis.txt": b"mine", "notes.json": b"{}"})
    for name in ("thesis.txt", "notes.json"):
        code, _, said = words(f"-i a --record {name}")
        assert code == 2 and "not a run record" in said
    assert Path("thesis.txt").read_text() == "mine"
    assert words("-i a --record r.json")[0] == words("-i a --record r.json")[0] == 0


def test_a_file_that_two_inputs_hold_counts_once(words):
    write({"d/a.txt": FOX})
    os.symlink("d/a.txt", "link")
    code, answer, said = words("-i d -i d/a.txt -i link")
    assert (code, answer) == (0, FOXES) and "(reached twice): link" in said


def test_the_advice_on_mixed_encodings_garbles_nothing(words):
    write({"d/new.txt": "café don’t".encode(), "d/old.txt": "café don’t".encode("cp1252")})
    assert "--add --encoding windows-1252" in words("-i d")[2]
    assert "looks like UTF-8" in words("-i d --encoding windows-1252")[2]
    assert "looks like UTF-8" not in words("-i d/old.txt --encoding windows-1252")[2]
    prepare = ["corpus", "prepare", "d", "-o", "new"]
    assert (main(prepare), main([*prepare, "--add", "--encoding", "windows-1252"])) == (1, 0)
    assert words("-i new")[1] == "café\t2\ndon't\t2\n"


def test_joined_archives_and_long_windows(words):
    joined = tarred([("a", b"red fox")]) + tarred([("b", b"red")])
    long = pyzstd.ZstdCompressor({pyzstd.CParameter.windowLog: 31})
    write({"c.tar": joined, "a.zst": long.compress(FOX) + long.flush()})
    assert words("-i c.tar")[:2] == words("-i a.zst")[:2] == (0, FOXES)
    write({"cut.tar": joined[: len(joined) // 2 + 1024]})
    assert "damaged" in words("-i cut.tar")[2]


def test_a_zip_with_a_password(words):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", FOX)
        archive.infolist()[0].flag_bits |= 1
    write({"a.zip": data.getvalue()})
    assert "a.zip has a password" in words("-i a.zip")[2]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_is_named():
    write({"a": FOX})
    with open("/dev/full", "w") as full:
        command = [GRAMBENCH, "letters", "-i", "a"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "error: Standard output cannot be written: No space left on device.\n"


@pytest.mark.parametrize("engine", ["native", "python", "hadoop-java"])
def test_a_byte_order_mark_inside_a_file_is_no_part_of_a_token(words, engine):
    write({"joined": "\ufeffred fox\n\ufeffred".encode()})
    assert words(f"-i joined --tokens whitespace --engine {engine}")[:2] == (0, FOXES)


def table(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_an_answer_for_a_spreadsheet(words):
    write({"a": 'café =1+1 007 true a,"b b2'.encode(), "b": FOX, "mine.csv": b"gram,count\n"})
    assert words("-i a --tokens whitespace -o top.csv") == (0, "", "")
    assert Path("top.csv").read_bytes().startswith(b"\xef\xbb\xbfgram,count\r\n")
    grams = [row[0] for row in table("top.csv")[1:]]
    assert grams == ["'007", "'=1+1", 'a,"b', "b2", "café", "'true"]
    assert "replace it with --force" in words("-i b -o top.csv")[2]
    assert words("-i b -o top.csv --force -n 1-2 --top 1")[0] == 0
    assert table("top.csv") == [["gram", "count", "n"], ["red", "2", "1"], ["fox red", "1", "2"]]
    assert main(["letters", "-i", "b", "-o", "top.csv", "--force"]) == 0
    assert table("top.csv")[:2] == [["letter", "count", "frequency"], ["d", "2", "0.222222222"]]
    assert "will not replace mine.csv" in words("-i b -o mine.csv --force")[2]
    assert sorted(os.listdir()) == ["a", "b", "mine.csv", "top.csv"]
