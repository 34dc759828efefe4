"""A folder of submissions, and a row of marks for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grambench.coach.bench import Conditions
from grambench.coach.check import Model, check_program
from grambench.coach.verdict import COSTS, Checked
from grambench.corpus.walk import is_skipped
from grambench.engines.own.on_hadoop import HadoopPeer
from grambench.engines.own.outside import files_below
from grambench.engines.peer import hadoop_peer, named_program
from grambench.errors import GrambenchError, UsageError
from grambench.formats.programs import Peer

ROLES = {"mapper": "map", "combiner": "combine", "reducer": "reduce"}
KINDS = "an MRJob, a jar, Java sources, or a folder with mapper.py and reducer.py"


def submissions(folder: Path) -> list[Path]:
    found = [path for path in sorted(folder.iterdir()) if not is_skipped(path.name)]
    if not (found := [path for path in found if path.name != "__pycache__"]):
        raise UsageError(f"{folder} holds no submissions.")
    return found


def program_in(path: Path, words: Sequence[str], files: Sequence[str]) -> HadoopPeer:
    """The one program that a file or a folder holds. Words with {output} are only for Java."""
    for_java = list(words) if any("{output}" in word for word in words) else []
    for_mrjob = [] if for_java else list(words)
    inside = [file for file in files_below(path) if not is_skipped(file.name)]
    if any(file.suffix.lower() == ".java" for file in inside):
        return named_program([str(path)], for_java, list(files))
    scripts = {
        role: str(file)
        for file in inside
        for role, short in ROLES.items()
        if file.stem.lower() in (role, short)
    }
    if "mapper" in scripts and "reducer" in scripts:
        return hadoop_peer(path.name, Peer.model_validate(scripts | {"files": list(files)}))
    programs = [file for file in inside if file.suffix.lower() in (".py", ".jar")]
    if len(programs) > 1:  # the others are its modules
        programs = [file for file in programs if b"MRJob" in file.read_bytes()]
    if len(programs) != 1:
        raise UsageError(f"It is not one program: {KINDS}. Unpack an archive first.")
    own = for_mrjob if programs[0].suffix.lower() == ".py" else for_java
    return named_program([str(programs[0])], own, list(files))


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
    reason = checked.error or " ".join(one.reason for one in checked.failures)
    row: dict[str, Any] = {"submission": name, "verdict": checked.verdict}
    row["reason"] = " ".join(reason.split())[:2000]
    costs = checked.costs
    row["combines"] = costs and ("yes" if costs.combines else "no")
    row |= {cost: costs and getattr(costs, cost) for cost in COSTS}
    if model:
        for cost in COSTS:
            times = costs.over(model.costs, cost) if costs else None
            row[f"{cost}_over_model"] = times and round(times, 3)
    return row
