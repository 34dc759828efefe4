"""The command line: one module a command, with heavy imports inside its `run`."""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

from grambench.catalog import JOBS
from grambench.errors import GrambenchError
from grambench.system.console import say

COMMANDS = (
    *JOBS,
    "job",
    "check",
    "tune",
    "exec",
    "study",
    "run",
    "report",
    "compare",
    "explain",
    "corpus",
    "cluster",
    "init",
    "doctor",
)

EXAMPLES = """\
  grambench study                    run the quick study and draw its figures
  grambench run letters/06           rerun one configuration
  grambench ngrams -i books --top 20
  grambench job wordcount.py -i books
  grambench check wordcount.py -i books     is it right, whatever Hadoop does?
  grambench tune wordcount.py -i books      which settings make it faster?
  grambench exec -- ./run.sh         a course's own script, on HDFS and YARN
  grambench COMMAND --help
"""


def _command(name: str) -> Any:
    if name not in JOBS:
        return importlib.import_module(f"grambench.cli.{name}")
    from grambench.cli.count import CountCommand

    return CountCommand(JOBS[name])


def build_parser(names: Sequence[str]) -> argparse.ArgumentParser:
    from grambench import __version__

    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="grambench",
        description="Count letters and n-grams on Hadoop and on one core, and compare them.",
        epilog=f"examples:\n{EXAMPLES}",
        formatter_class=raw,
    )
    parser.add_argument("--version", action="version", version=f"grambench {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in names:
        module = _command(name)
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=raw,
            allow_abbrev=False,  # an abbreviation would break when a flag is added
        )
        module.add_arguments(command)
        command.set_defaults(run_command=module.run)
    return parser


def _join_dashed_inputs(argv: Sequence[str]) -> list[str]:
    """argparse would take the file in `-i -notes.txt` for a flag."""
    words: list[str] = []
    for word in argv:
        if words[-1:] in (["-i"], ["--input"]) and word.startswith("-") and os.path.lexists(word):
            words[-1] = f"--input={word}"
        else:
            words.append(word)
    return words


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stderr is None:  # closed; print would put our messages among the answer
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        say("error: Standard output is closed. To discard it, use > /dev/null.")
        return 1
    words = list(sys.argv[1:] if argv is None else argv)
    passed_on: list[str] = []
    # argparse cannot keep these apart from a PROGRAM.
    if words[:1] in (["job"], ["check"], ["tune"]) and "--" in words:
        words, passed_on = words[: words.index("--")], words[words.index("--") + 1 :]
    if words[:1] != ["exec"]:
        words = _join_dashed_inputs(words)
    # Loading only the named command keeps the start-up short.
    args = build_parser([name for name in COMMANDS if name in words[:1]] or COMMANDS).parse_args(
        words or ["--help"]
    )
    args.passed_on = passed_on
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    try:
        from grambench.system.workspace import sweep

        sweep()
        code: int = args.run_command(args)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        say("Interrupted.")
        return 130
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except GrambenchError as error:
        say(f"error: {error}")
        return error.exit_code
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}.")
        return 1
