"""Two studies, or two records, side by side."""

import textwrap
from itertools import starmap
from pathlib import Path

from grambench.analysis.results import Series, read_results, unlike
from grambench.analysis.stats import ratio
from grambench.analysis.wording import circumstances, row_changes, setting_words, with_range
from grambench.catalog import JOB_OPTIONS
from grambench.errors import GrambenchError, UsageError
from grambench.formats.library import project_folder
from grambench.formats.records import read_record
from grambench.report.build import write_chart
from grambench.report.figures.changes import before_and_after
from grambench.report.figures.drawing import house_style
from grambench.system.console import columns
from grambench.units import so_many

STUDY_METRICS = ("wall_s", "peak_rss_bytes")
RECORD_METRICS = (
    "wall_s", "cpu_s", "peak_rss_bytes", "splits", "map_output_records", "spilled_records",
    "shuffle_bytes", "physical_bytes",
)  # fmt: skip
LEGEND = "* marks a ratio whose 98% interval excludes 1."


def _is_record(name: str) -> bool:
    return name.endswith(".json") or Path(name).is_file()


def _time_or_status(one: Series) -> str:
    return with_range(one.sample("wall_s"), "wall_s") if one.ok else one.status_words


def _answers_differ(first: Series, second: Series) -> bool:
    a, b = (one.typical.answer for one in (first, second))
    inputs = [one.typical.input and one.typical.input.digest for one in (first, second)]
    if not (a and b) or inputs[0] != inputs[1]:
        return False
    return a.digest != b.digest and (a.checksum is None or a.checksum != b.checksum)


def _answer_changes(first: Series, second: Series) -> list[str]:
    """What the two records keep of the rows that differ."""
    for letter, one, other in (("A", first, second), ("B", second, first)):
        if one.status == "wrong" and other.ok:
            run = one.records[-1]
            rows = (
                row_changes(run.differences, f"{letter} has", "the right row")
                if run.differences
                else []
            )
            return [f"Only {letter} is wrong in {one.id}. {run.reason}", *rows]
    if not (first.ok and second.ok and _answers_differ(first, second)):
        return []
    a, b = (one.typical.answer for one in (first, second))
    assert a and b
    lines = [f"The answer has {a.rows:,} rows in A, and {b.rows:,} in B."]
    by_key = [{row.partition("\t")[0]: row for row in one.first_rows or []} for one in (a, b)]
    cut = [
        one.first_rows[-1] for one in (a, b) if one.first_rows and one.rows > len(one.first_rows)
    ]
    pairs = [(by_key[0].get(k, ""), by_key[1].get(k, "")) for k in sorted(by_key[0] | by_key[1])]
    changed = [(x, y) for x, y in pairs if x != y and all(max(x, y) <= last for last in cut)]
    return lines + row_changes(changed[:5], "A has", "B has") if changed else lines


def _rows(first: Series, second: Series, metrics: tuple[str, ...]) -> list[list[str]]:
    name = first.id
    if not (first.ok and second.ok):
        return [[name, "wall_s", _time_or_status(first), _time_or_status(second), ""]]
    rows, reason = [], unlike(first, second)
    for metric in metrics:
        a, b = first.sample(metric), second.sample(metric)
        if not (a or b):
            continue
        words = ""
        if a and b:
            found = ratio(b, a)
            words = found.in_words() if metric == "wall_s" else found.in_words("more", "less")
            words = f"* {words}" if found.differs else words
            words += f" (not like for like: {reason})" if reason else ""
        rows.append([name, metric, with_range(a, metric), with_range(b, metric), words])
    if _answers_differ(first, second):
        rows.append([name, "answer", "", "", f"* the answers differ{_why(first, second)}"])
    return rows


def _why(first: Series, second: Series) -> str:
    """What the records show that would make two answers to one input differ."""
    a, b = (
        {"rules": run.versions.get("rules", "1")}  # the first release did not name its rules
        | {name: run.options.get(name) for name in ("job", *JOB_OPTIONS)}
        for run in (first.typical, second.typical)
    )
    words = {"rules": "the version of the counting rules"}
    causes = [f"{words.get(k, k)} is {a[k]} in A and {b[k]} in B" for k in a if a[k] != b[k]]
    return f": {'; '.join(causes)}" if causes else ""


def _changed_keys(first: Series, second: Series) -> list[str]:
    a, b = (one.records[0].options.get("settings", {}) for one in (first, second))
    return [
        f"{key} is {a.get(key, 'not given')} in A and {b.get(key, 'not given')} in B."
        for key in sorted(a | b)
        if a.get(key) != b.get(key)
    ]


def _pairs(a: str, b: str) -> list[tuple[Series, Series]]:
    if _is_record(a) != _is_record(b):
        raise UsageError("Compare two studies, by name, or two record files; not one of each.")
    if _is_record(a):
        return [(Series("", [read_record(Path(a))]), Series("", [read_record(Path(b))]))]
    first, second = (read_results(name.removeprefix("results/").rstrip("/")) for name in (a, b))
    return [(first[key], second[key]) for key in first.series | second.series]


def _unmatched(pairs: list[tuple[Series, Series]]) -> list[str]:
    alone = {
        "A": [one.id for one, other in pairs if one.records and not other.records],
        "B": [other.id for one, other in pairs if other.records and not one.records],
    }
    return [
        f"Only {letter} has run {so_many(len(names), 'configuration')}: "
        f"{textwrap.shorten(', '.join(names), 60, break_on_hyphens=False)}"
        for letter, names in alone.items()
        if names
    ]


def compare(a: str, b: str) -> str:
    every = _pairs(a, b)
    if not (pairs := [(one, other) for one, other in every if one.records and other.records]):
        raise GrambenchError(f"The studies {a} and {b} have run no configuration in common.")
    lines = []
    for letter, name, side in zip("AB", (a, b), zip(*pairs, strict=True), strict=True):
        runs = [run for series in side for run in series.records]
        lines.append(f"{letter}: {name}. {circumstances(runs)}")
        if (setting := runs[0].setting) and (setting.engine or setting.settings):
            lines.append(f"   It ran on {setting_words(setting)}.")
    lines += _unmatched(every)
    if records := _is_record(a):
        lines += _changed_keys(*pairs[0])
    rows = [["" if records else "configuration", "metric", "A", "B", "B against A"]]
    for pair in pairs:
        rows += _rows(*pair, RECORD_METRICS if records else STUDY_METRICS)
    table = [line.strip() for line in columns(rows, left=len(rows[0]))]
    lines += ["", *table]
    if any(row[-1].startswith("*") for row in rows):
        lines += ["", LEGEND]
    # A fix changes the answers of all configurations alike, so one stands for them.
    if changes := next(filter(None, starmap(_answer_changes, pairs)), None):
        lines += ["", *changes]
    return "\n".join([*lines, "", f"The figure is {_draw(pairs, a, b)}"])


def _draw(pairs: list[tuple[Series, Series]], a: str, b: str) -> Path:
    names = [Path(name).stem if _is_record(name) else Path(name).name for name in (a, b)]
    folder, name = project_folder() / "figures" / "compared", "-".join(names)
    with house_style():
        write_chart(before_and_after(pairs, names), folder, name)
    return folder / f"{name}.png"
