"""`grambench corpus fetch`, against a mirror of our own on the loopback address."""

import gzip
import hashlib
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from grambench.cli import main
from grambench.corpus import manifest
from grambench.corpus.download import Downloader, Refused
from grambench.corpus.fetch import COLUMNS, open_shelf
from grambench.corpus.mirror import mirror_root
from grambench.errors import UsageError
from test_real_books import BOOK, STORY

CATALOG = b"""Text#,Type,Issued,Title,Language,Authors
15,Text,2001-01-01,Quinto,it,
11,Text,2001-01-01,"Primo,
con sottotitolo",it,"Rossi, Anna"
12,Sound,2001-01-01,Letto,it,
13,Text,2001-01-01,Mixed,en; it,
14,Text,2001-01-01,Quarto,it,
16,Text,2001-01-01,Sesto,it,
17,Text,2001-01-01,Settimo,it,
18,Text,2001-01-01,Plain,en,
"""


def book(number):
    return f"Libro {number}: però.\r\n*** END OF THE PROJECT GUTENBERG EBOOK ***\r\n".encode()


def path_of(number):
    return f"/cache/epub/{number}/pg{number}.txt"


class Handler(BaseHTTPRequestHandler):
    """Serves `files`, after first playing each of a path's `faults` once."""

    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        faults = self.server.faults.get(self.path)
        fault = faults.pop(0) if faults else None if body else (404, None)
        if fault == "hang up":
            return
        status, retry_after = fault if isinstance(fault, tuple) else (200, None)
        body = body if status == 200 else b""
        self.send_response(status)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        if fault != "cut, no length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if fault in ("cut", "cut, no length") else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files = {path_of(number): book(number) for number in (11, 12, 13, 15, 16, 17, 18)}
        server.files["/catalog.csv.gz"] = gzip.compress(CATALOG)
        server.faults, server.asked = {}, []
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "books"


@pytest.fixture
def fetch(mirror, out):
    def run(*arguments, catalog=f"{mirror.url}/catalog.csv.gz", whole=True):
        options = ["--mirror", mirror.url, "--catalog", catalog, "--delay", "0", "--retries", "2"]
        options += ["--keep-licence"] if whole else []
        return main(["corpus", "fetch", "-o", str(out), *options, *map(str, arguments)])

    return run


def counted(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def books(*numbers):
    return {f"{number}.txt": book(number) for number in numbers}


def test_by_language_takes_the_first_books_that_exist(fetch, mirror, out):
    assert fetch("--language", "italian", "--count", 3) == 0
    assert counted(out) == books(11, 15, 16)
    rows = manifest.read(out, COLUMNS)
    assert [row["status"] for row in rows] == ["ok", "missing", "ok", "ok"]
    assert rows[0]["title"] == "Primo, con sottotitolo"
    assert rows[0]["sha256"] == hashlib.sha256(book(11)).hexdigest()
    mirror.asked.clear()
    assert fetch("--language", "it", "--count", "all") == 0
    assert [path for path in mirror.asked if "14" not in path] == [path_of(17)]
    assert fetch("--language", "it", "--count", 9) == 1


def test_books_lose_their_licence_and_a_folder_never_holds_both_kinds(fetch, mirror, out, capsys):
    mirror.files[path_of(11)] = BOOK.encode("utf-8-sig")
    assert fetch(11, whole=False) == fetch(11, whole=False) == 0
    assert counted(out) == {"11.txt": STORY.replace("\r", "").encode()}
    assert mirror.asked == [path_of(11)] and "warning" not in capsys.readouterr().err
    assert fetch(12) == 2 and "Leave out --keep-licence" in capsys.readouterr().err


def test_ids_from_a_file_and_a_missing_book(fetch, out, tmp_path, capsys):
    (tmp_path / "ids").write_bytes("\ufeff# mine\r\n11, 99\r\n\r\n015 # fifth\r\n".encode())
    assert fetch(11, 18, "--ids-file", tmp_path / "ids") == 1
    assert counted(out) == books(11, 15, 18)
    assert "Book 99 is left out" in capsys.readouterr().err


def test_a_mirror_of_the_main_collection_alone(fetch, mirror, out, capsys):
    declared = "Character set encoding: ISO-8859-2\r\n\r\nŁódź"
    mirror.files = {
        "/0/7/7-0.txt": book(7),
        "/1/2/3/1234/1234-8.txt": declared.encode("iso-8859-2"),
        "/1/2/3/1234/1234.txt": b"Lodz",
        "/5/55/55.txt": b"undeclared \xe9",
    }
    assert fetch(7, 1234, 55) == 1
    assert counted(out) == {"7.txt": book(7), "1234.txt": declared.encode()}
    assert "55.txt cannot be read as UTF-8" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["cut", "cut, no length", "hang up", (503, None), (429, "0")])
def test_a_passing_fault_is_retried(fetch, mirror, out, fault):
    mirror.faults = {path_of(11): [fault, fault]}
    assert fetch(11) == 0
    assert counted(out) == books(11)
    assert mirror.asked == [path_of(11)] * 3


def test_a_lasting_fault_leaves_no_half_book_and_a_second_run_completes(fetch, mirror, out):
    mirror.faults = {path_of(11): ["cut"] * 3}
    assert fetch("--language", "it", "--count", 2) == 1
    assert counted(out) == books(15)
    assert fetch("--language", "it", "--count", 2) == 0
    assert counted(out) == books(11, 15)
    assert mirror.asked.count(path_of(15)) == 1


def test_pauses_follow_the_delay_and_the_server(mirror):
    mirror.faults = {
        path_of(11): [(500, None), (500, None), (429, "90")],
        path_of(13): [(429, "Fri, 01 Jan 2100 00:00:00 GMT")],
    }
    pauses = []
    with closing(Downloader(2, 3, sleep=pauses.append)) as downloader:
        assert downloader.get(mirror.url + path_of(11)) == book(11)
        assert downloader.get(mirror.url + path_of(12)) == book(12)
        assert pauses == [0, 4, 8, 90, 2]
        with pytest.raises(Refused, match="asks for a pause"):
            downloader.get(mirror.url + path_of(13))


@pytest.mark.parametrize("faults", [[(403, None)], [(429, None)] * 3])
def test_a_refusal_stops_the_run(fetch, mirror, out, faults, capsys):
    mirror.faults = {path_of(12): list(faults)}
    assert fetch(11, 12, 13) == 1
    assert mirror.asked == [path_of(11)] + [path_of(12)] * len(faults)
    assert counted(out) == books(11)
    assert "Stopped early" in capsys.readouterr().err


@pytest.mark.parametrize(("page", "requests"), [(b"<!DOCTYPE html>Log in", 3), (None, 80)])
def test_a_wrong_mirror_is_not_asked_for_every_book(fetch, mirror, out, page, requests):
    mirror.files = {path_of(number): page for number in range(1, 100)}
    assert fetch(*range(1, 100)) == 1
    assert len(mirror.asked) == requests
    assert counted(out) == {}


def test_resuming_after_a_crash_and_an_edit_loses_nothing(fetch, out):
    assert fetch(11, 12) == 0
    (out / "11.txt").write_bytes(b"my notes")
    with (out / manifest.NAME).open("a") as file:
        file.write("13\tok\t13.t")
    assert fetch(11, 12, 13) == 0
    assert counted(out) == books(11, 12, 13)
    assert [path.read_bytes() for path in out.glob(".11.txt.changed-*")] == [b"my notes"]
    assert [row["file"] for row in manifest.read(out, COLUMNS)] == ["11.txt", "12.txt", "13.txt"]


def test_a_foreign_or_busy_folder_is_refused(fetch, mirror, out, capsys):
    with open_shelf(out):
        assert fetch(11) == 1
    assert "Another fetch" in capsys.readouterr().err
    (out / manifest.NAME).rename(out / "11.txt")
    assert fetch(11) == 1
    assert "not fetched" in capsys.readouterr().err
    assert mirror.asked == []


def test_a_bad_catalogue_is_not_kept_and_a_file_serves(fetch, mirror, out, tmp_path, capsys):
    mirror.files["/catalog.csv.gz"] = b"id,name\n1,x\n"
    assert fetch("--language", "en", "--count", 1) == 1
    assert "no column 'Text#'" in capsys.readouterr().err
    assert not list(out.glob(".catalog*"))
    (tmp_path / "local.csv").write_bytes(CATALOG)
    assert fetch("--language", "en", "--count", 1, catalog=str(tmp_path / "local.csv")) == 0
    assert counted(out) == books(18)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either book ids"),
        (["eleven"], "'eleven' is not a book id"),
        (["--language", "it"], "go together"),
        (["--language", "elvish", "--count", 1], "Choose from: en, it."),
    ],
)
def test_wrong_usage(fetch, arguments, message, capsys):
    assert fetch(*arguments) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("address", ["https://www.gutenberg.org/", "ftp://127.0.0.1", "http://["])
def test_addresses_that_are_no_mirror(address):
    with pytest.raises(UsageError, match="--mirror"):
        mirror_root(address)
