"""The model against the 21 tests of Omrani, Palumbo and Ricci (2024), on three real machines.

The figures are from the logs in their repository, Etto48/CloudComputingProject.
"""

import csv
from pathlib import Path

from grambench.analysis.calibration import calibrate
from grambench.analysis.model import Timed, Work, Workers
from grambench.analysis.scaling import Check

THEIRS = Workers(3, cores=6, containers=6)  # their disks and their network are not known
BASE = 10  # the smallest test, which gives the fixed cost and the start-up of a task
RATES_FROM = {"in-mapper": BASE, "combiner": 5, "none": 6}


def _timed(row: dict[str, str]) -> Timed:
    work = Work(float(row["megabytes"]) * 1e6, int(row["splits"]), int(row["reducers"]))
    maps_s = float(row["maps_s"])
    reducers_s = float(row["job1_s"]) - float(row["until_running_s"]) - maps_s
    # In the base, the one reducer comes after the one map, and does nothing but start.
    start_s, shuffled = reducers_s, float(row["shuffled_bytes"])
    return Timed(work, THEIRS, float(row["wall_s"]), maps_s, reducers_s, start_s, shuffled)


def earlier_checks() -> list[Check]:
    """One for each test that the model was not given."""
    with Path(__file__).with_name("earlier-tests.csv").open(encoding="utf-8") as lines:
        rows = {int(row["test"]): row for row in csv.DictReader(lines)}
    base = calibrate([_timed(rows[BASE])])
    found = []
    for number, row in rows.items():
        if number not in RATES_FROM.values():
            known = _timed(rows[RATES_FROM[row["combining"]]])
            found.append(Check(f"test {number}", _timed(row), base.with_rates_of(known), known))
    return found
