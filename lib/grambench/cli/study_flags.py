"""What the `study` and `run` commands share."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grambench.options import STUDY_OPTIONS, Options
from grambench.system.console import say

if TYPE_CHECKING:
    from grambench.formats.records import Record
    from grambench.study.study import Study


def add_study_flags(parser: argparse.ArgumentParser, *left_out: str) -> None:
    add = parser.add_argument
    add("--name", default="quick", help="the study, in results/NAME (default: quick)")
    add("--corpus", metavar="DIR", help="a folder of books, or of english/, italian/ and so on; "
        "'synthetic' for generated text, the default")  # fmt: skip
    add("--engine", metavar="E", help="run every configuration on this engine instead")
    for option in STUDY_OPTIONS.values():
        if option.name not in left_out:
            option.add_to(parser)
    add("--dry-run", action="store_true", help="list what would run, and run nothing")


def open_study(args: argparse.Namespace) -> "Study":
    from grambench.study.study import Study

    options: Options = {name: getattr(args, name, None) for name in STUDY_OPTIONS}
    return Study(args.name, corpus=args.corpus, engine=args.engine, **options)


def list_failures(records: Sequence["Record"], others: Sequence[str] = ()) -> int:
    """List what went wrong, and return the exit code."""
    from grambench.analysis.wording import row_changes
    from grambench.study.runner import outcome

    failures = [outcome(r) for r in records if r.status in ("failed", "wrong")] + list(others)
    if failures:
        say("\n  ".join([f"\n{len(failures)} went wrong:", *failures]))
    if wrong := next((run for run in records if run.differences), None):
        say(f"\nThe first rows in which {wrong.configuration} differs:")
        say("\n".join(row_changes(wrong.differences, "it has", "the right row")))
    return 1 if failures else 0
