"""A folder of submissions, and a row of marks for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grambench.coach.bench import Conditions
from grambench.coach.check import Model, check_program
from grambench.coach.verdict import COSTS, Checked, in_one_line
from grambench.corpus.walk import is_skipped
from grambench.engines.peer import program_in
from grambench.errors import GrambenchError, UsageError


def submissions(folder: Path) -> list[Path]:
    found = [path for path in sorted(folder.iterdir()) if not is_skipped(path.name)]
    if not (found := [path for path in found if path.name != "__pycache__"]):
        raise UsageError(f"{folder} holds no submissions.")
    return found


def mark(
    paths: Sequence[Path],
    words: Sequence[str],
    files: Sequence[str],
    conditions: Conditions,
    model: Model | None,
) -> Iterator[dict[str, Any]]:
    for path in paths:
        try:
            checked = check_program(program_in(path, words, files), conditions, model)
        except (GrambenchError, OSError, UnicodeError) as error:
            checked = Checked(path.name, error=str(error))
        yield _row(path.name, checked, model)


def _row(name: str, checked: Checked, model: Model | None) -> dict[str, Any]:
    reason = checked.error or "\n".join(one.reason for one in checked.failures)
    row: dict[str, Any] = {"submission": name, "verdict": checked.verdict}
    row["reason"] = in_one_line(reason)[:2000]
    costs = checked.costs
    row["combines"] = costs and ("yes" if costs.combines else "no")
    row |= {cost: costs and getattr(costs, cost) for cost in COSTS}
    if model:
        for cost in COSTS:
            times = costs.over(model.costs, cost) if costs else None
            row[f"{cost}_over_model"] = times and round(times, 3)
    return row
