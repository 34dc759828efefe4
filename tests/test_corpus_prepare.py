"""`grambench corpus prepare`, on folders and archives as people download them."""

import gzip
import hashlib
import io
import random
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from grambench.cli import main
from grambench.corpus import manifest
from grambench.corpus.cleaning import Options
from grambench.corpus.prepare import COLUMNS, prepare
from scratch import write


@pytest.fixture(autouse=True)
def _work_in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members, compression=""):
    """Bytes make a file, and a string makes a link to that target."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in members:
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname = tarfile.SYMTYPE, data
                archive.addfile(info)
            else:
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def run(*arguments, output="out"):
    return main(["corpus", "prepare", *arguments, "-o", output])


def contents(folder="out"):
    paths = [path for path in Path(folder).rglob("[!.]*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def test_a_folder_becomes_utf8_with_lf_and_is_not_changed(capsys):
    files = {
        "in/english/a.txt": "\ufeffcafé\r\nau\rlait".encode(),
        "in/italian/b.txt.gz": gzip.compress(b"ciao\n"),
        "in/empty": b"",
        "in/cover.JPG": b"\xff\xd8",
        "in/.DS_Store": b"\xff",
    }
    write(files)
    assert run("in") == 0
    assert contents() == {
        "english/a.txt": "café\nau\nlait\n",
        "italian/b.txt": "ciao\n",
        "empty.txt": "",
    }
    assert {name: Path(name).read_bytes() for name in files} == files
    assert "Skipped 1 (not plain text): in/cover.JPG" in capsys.readouterr().err
    rows = {row["file"]: row for row in manifest.read(Path("out"), COLUMNS)}
    assert rows["italian/b.txt"]["sha256"] == hashlib.sha256(b"ciao\n").hexdigest()


@pytest.mark.parametrize("name", ["a.tar", "a.tar.gz", "a.TGZ", "a.tar.bz2", "a.tar.xz"])
def test_archives_within_archives(name):
    compression = {"tar": "", "TGZ": "gz"}.get(name.split(".")[-1], name.split(".")[-1])
    inner = zipped({"1.txt": b"one", "__MACOSX/._1.txt": b"\xff", "2.gz": gzip.compress(b"two")})
    write({name: tarred([("./b/inner.zip", inner), ("b/._inner.zip", b"\xff")], compression)})
    assert run(name) == 0
    assert contents() == {"b/1.txt": "one\n", "b/2.txt": "two\n"}


def test_member_names_cannot_leave_the_output_or_replace_each_other(tmp_path):
    members = [
        ("../../up.txt", b"1"),
        (f"{tmp_path}/absolute.txt", b"2"),
        ("door", str(tmp_path)),
        ("door/through.txt", b"3"),
        ("same.txt", b"4"),
        ("same.txt", b"5"),
        ("SAME.txt", b"6"),
        ("same.txt/below.txt", b"7"),
        ("x" * 300, b"8"),
    ]
    write({"a.tar": tarred(members), "b.zip": zipped({"..\\..\\back.txt": b"9"})})
    assert run("a.tar", "b.zip", output="deep/er/out") == 0
    found = contents("deep/er/out")
    assert sorted(found.values()) == [f"{number}\n" for number in range(1, 10)]
    assert len({name.lower() for name in found}) == 9
    assert len(list(tmp_path.rglob("[!.]*.txt"))) == 9
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


NOISE = random.Random(0).randbytes(3000).hex().encode()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cut.txt.gz", gzip.compress(NOISE)[:-20]),
        ("cut.tar.xz", tarred([("a.txt", NOISE)], "xz")[:2000]),
        ("cut.tar", tarred([("a.png", b"1"), ("b.txt", b"2")])[:1024]),
        ("checksum.tar.gz", tarred([("a.png", b"1")], "gz")[:-8] + b"\1" * 8),
        ("flipped.zip", zipped({"a.txt": b"hello"}).replace(b"hello", b"jello")),
        ("page.zip", b"<html>Not found</html>"),
        ("books.7z", b"7z"),
        ("wide.txt", "no mark".encode("utf-16-le")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_costs_only_itself(name, data, capsys):
    write({f"in/{name}": data, "in/z.txt": b"fine"})
    assert run("in") == 1
    assert contents() == {"z.txt": "fine\n"}
    assert f"  in/{name}" in capsys.readouterr().err


def test_books_in_another_encoding_are_named_then_added(capsys):
    write({"a.zip": zipped({"new.txt": "né".encode(), "old.txt": "più".encode("latin-1")})})
    assert run("a.zip") == 1
    assert "a.zip/old.txt is not valid UTF-8 at byte offset 2" in capsys.readouterr().err
    assert contents() == {"new.txt": "né\n"}
    assert run("a.zip", "--encoding", "latin-1") == 1
    assert "not empty" in capsys.readouterr().err
    assert run("a.zip", "--encoding", "latin-1", "--add") == 0
    assert contents() == {"new.txt": "né\n", "old.txt": "più\n"}
    assert [row["encoding"] for row in manifest.read(Path("out"), COLUMNS)] == ["utf-8", "latin-1"]


def test_add_never_replaces_a_file():
    write({"a/d/x.txt": b"first", "b/d/x.txt": b"second"})
    assert (run("a"), run("b", "--add"), run("b", "--add")) == (0, 0, 0)
    assert contents() == {"d/x.txt": "first\n", "d/x~2.txt": "second\n"}


@pytest.mark.parametrize(
    ("saved", "named", "warns"),
    [("utf-8", "latin-1", True), ("cp1252", "cp1252", False), ("utf-16", "utf-16", False)],
)
def test_utf8_read_as_something_else_gets_a_warning(saved, named, warns, capsys):
    write({"a.txt": "déjà vu".encode(saved)})
    assert run("a.txt", "--encoding", named) == 0
    assert ("looks like UTF-8" in capsys.readouterr().err) == warns
    assert (contents() == {"a.txt": "déjà vu\n"}) != warns


def test_leipzig_gives_its_sentences_alone():
    stem = "spa_news_2020_10K/spa_news_2020_10K"
    tables = ["words.txt", "sources.txt", "co_n.txt", "inv_so.txt", "meta.txt", "import.sql"]
    members = [(f"{stem}-{table}", b"1\tx\t9\n") for table in tables]
    members.append((f"{stem}-sentences.txt", "1\tEl río crece.\n2\t12\tgatos.\n".encode()))
    write({"spa.tar.gz": tarred(members, "gz"), "last-words.txt": b"Goodbye."})
    assert run("spa.tar.gz", "last-words.txt", "--unwrap") == 0
    assert contents() == {
        f"{stem}-sentences.txt": "El río crece.\n12\tgatos.\n",
        "last-words.txt": "Goodbye.\n",
    }


def test_numbered_lines_under_another_name_need_the_option(capsys):
    write({"verses.txt": b"1\tFirst.\n2\tSecond.\n"})
    assert run("verses.txt") == 0
    assert contents() == {"verses.txt": "1\tFirst.\n2\tSecond.\n"}
    assert "--format leipzig" in capsys.readouterr().err
    assert run("verses.txt", "--format", "leipzig", output="bare") == 0
    assert contents("bare") == {"verses.txt": "First.\nSecond.\n"}


def test_paisa_loses_its_comments_and_tags():
    text = '##\n# nota\n\n<text id="1" url="a?b>c">\nUno.\n#2 è <b>\n</text>\n# altra\n<text>\nTre.'
    write({"paisa.raw.utf8.gz": gzip.compress(text.encode())})
    assert run("paisa.raw.utf8.gz") == 0
    assert contents() == {"paisa.raw.utf8.txt": "Uno.\n#2 è <b>\n\nTre.\n"}


def test_a_large_file_is_streamed():
    write({"big.gz": gzip.compress((b"parola " * 100 + b"\n") * 40_000, compresslevel=1)})
    tracemalloc.start()
    (outcome,) = prepare([Path("big.gz")], Path("out"), Options(strip_gutenberg=True, unwrap=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert outcome.bytes == 28_000_000
    assert peak < 14_000_000


def test_strip_and_unwrap_with_their_warnings(capsys):
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK X ***"
    book = f"Header\r\n{marker.format('START')}\r\nA short\r\ntale.\r\n{marker.format('END')}\r\nx"
    write({"in/1.txt": book.encode(), "in/2.txt": b"A\nshort tale."})
    assert run("in", "--strip-gutenberg", "--unwrap") == 0
    assert contents() == {"1.txt": "A short tale.\n", "2.txt": "A short tale.\n"}
    report = capsys.readouterr().err
    assert "in/1.txt has almost nothing left" in report
    assert "in/2.txt has no" not in report
    assert "in/2.txt has the same text as in/1.txt" in report


def test_links_in_a_folder_are_followed_once_and_never_into_the_output():
    write({"in/a.txt": b"a", "elsewhere/b.txt": b"b"})
    Path("in/all").symlink_to("..")
    assert run("in") == 0
    assert contents() == {"a.txt": "a\n", "all/elsewhere/b.txt": "b\n"}


@pytest.mark.parametrize(
    ("arguments", "output", "code", "message"),
    [
        (["in"], "in/out", 2, "inside the input"),
        (["in"], "alias/out", 2, "inside the input"),
        (["in"], ".", 2, "inside the output"),
        (["in", "--encoding", "klingon"], "out", 2, "No encoding"),
        (["in", "--format", "pdf"], "out", 2, "Choose from"),
        (["in", "absent"], "out", 1, "absent does not exist"),
        (["in/a.png"], "out", 1, "No text"),
    ],
)
def test_refusals_write_nothing(arguments, output, code, message, capsys, tmp_path):
    write({"in/a.txt": b"a", "in/a.png": b""})
    Path("alias").symlink_to("in")
    before = set(tmp_path.rglob("*"))
    assert run(*arguments, output=output) == code
    assert message in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before
