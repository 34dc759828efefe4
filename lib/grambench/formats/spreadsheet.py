"""An answer as one CSV file, which a spreadsheet opens as it is meant."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path

from grambench.catalog import JOBS, Count
from grambench.formats import answers

ENCODING = "utf-8-sig"  # without the mark, Excel garbles accents
MOST_ROWS = 1_048_575  # that Excel and LibreOffice show below a header
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would make a formula, an error, a number, a date or a truth value.
_CONVERTED = re.compile(rf"[=+\-@#']|[$€£(.,]*\d|{_MONTH}\W+\d|(true|false)$", re.IGNORECASE)


def is_named(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def is_an_answer(path: Path) -> bool:
    if not path.is_file():
        return False
    with open(path, "rb") as file:
        header = file.readline(100).rstrip().removesuffix(b",n")
    return any(header == ",".join(kind.columns).encode(ENCODING) for kind in JOBS.values())


def write(path: Path, folders: Mapping[Path, Count]) -> int:
    """Write the counts' answers, and give the number of rows. Several get a column for their n."""
    several, rows = len(folders) > 1, 0
    columns = next(iter(folders.values())).kind.columns
    with open(path, "w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*columns, "n"] if several else columns)
        for folder, count in folders.items():
            size = [count["n"]] if several else []
            for line in answers.lines(folder):
                key, *numbers = line.decode().rstrip("\n").split("\t")
                writer.writerow([f"'{key}" if _CONVERTED.match(key) else key, *numbers, *size])
                rows += 1
    return rows
