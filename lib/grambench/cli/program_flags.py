"""How `job`, `check` and `tune` are told the user's program."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grambench.errors import UsageError
from grambench.hadoop.keys import STREAMING_OPTIONS

if TYPE_CHECKING:
    from grambench.engines.own.on_hadoop import HadoopPeer


class _PassOn(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, flag: str | None = None) -> None:
        namespace.streaming = [*namespace.streaming, self.option_strings[0], values]


def add_program_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", nargs="*", metavar="PROGRAM",
        help="an MRJob file, a jar, .java files, or a folder that holds one program")  # fmt: skip
    add("--mapper", metavar="COMMAND", help="a Streaming mapper: a script, or a command in quotes")
    add("--reducer", metavar="COMMAND", help="its reducer; without one the job only maps")
    add("--combiner", dest="combining", metavar="COMMAND", help="its combiner")
    add("--file", action="append", default=[], metavar="PATH",
        help="put this in each task's working folder; may be repeated")  # fmt: skip
    streaming = parser.add_argument_group("Streaming's own options, with --mapper")
    for flag, value in STREAMING_OPTIONS.items():
        streaming.add_argument(
            flag, f"-{flag}", action=_PassOn, dest="streaming", default=[], metavar=value
        )


def _roles(args: argparse.Namespace) -> dict[str, Any]:
    return {"mapper": args.mapper, "combiner": args.combining, "reducer": args.reducer}


def program_of(args: argparse.Namespace) -> "HadoopPeer":
    from grambench.engines.peer import hadoop_peer, named_program, program_in
    from grambench.formats.programs import HADOOPS_JAR, Peer

    roles = _roles(args)
    if any(roles.values()) if args.program else not args.mapper:
        raise UsageError("Name either an MRJob or a Java program, or else --mapper and --reducer.")
    if args.program:
        if args.streaming:
            raise UsageError(f"{args.streaming[0]} goes with --mapper, or after --.")
        folder = Path(args.program[0])
        alone = args.program[1:] == [] and args.program[0] != HADOOPS_JAR
        if alone and folder.is_dir() and not any(folder.rglob("*.java")):
            return program_in(folder, args.passed_on, args.file)
        return named_program(args.program, args.passed_on, args.file)
    if args.combining and not args.reducer:
        raise UsageError("Hadoop runs a combiner only before a reducer; add --reducer.")
    words = [*args.streaming, *args.passed_on]
    return hadoop_peer("streaming", Peer(**roles, arguments=words, files=args.file))


def job_command(args: argparse.Namespace, flags: Sequence[str]) -> str:
    """The `grambench job` that runs this program on this input, with these flags."""
    words = ["grambench", "job", *args.program, *args.streaming]
    named = [(f"--{role}", command) for role, command in _roles(args).items() if command]
    named += [("--file", name) for name in args.file] + [("-i", name) for name in args.input]
    if args.encoding != "utf-8":
        named.append(("--encoding", args.encoding))
    words += [*(word for pair in named for word in pair), *flags]
    return shlex.join([*words, "--", *args.passed_on] if args.passed_on else words)
