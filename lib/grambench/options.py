"""What can be asked for, declared once.

An option's flag, its key in experiment files, its keyword in Python and its refusals all follow
from its declaration. Those of a job stand with the job, in catalog.py.
"""

import argparse
import math
import numbers
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from grambench.errors import UsageError, unknown
from grambench.units import MIB, parse_size

Options = dict[str, Any]  # values by the names of their options


@dataclass(frozen=True)
class Kind:
    """A type of value. Both functions raise ValueError or TypeError where it does not fit."""

    wanted: str  # completes "use ..."
    tidy: Callable[[Any], Any]  # from Python or YAML
    parse: Callable[[str], Any] = str  # from a command line, before `tidy`
    metavar: str | None = None
    choices: tuple[str, ...] | None = None

    def from_text(self, text: str) -> Any:
        try:
            return self.tidy(self.parse(text))
        except (TypeError, ValueError):
            raise argparse.ArgumentTypeError(f"{text!r} is not {self.wanted}") from None


def _only(value: Any, fits: bool) -> Any:
    if not fits:
        raise ValueError
    return value


def whole(least: int = 1, most: int | None = None) -> Kind:
    def tidy(value: Any) -> int:
        integer = isinstance(value, numbers.Integral) and not isinstance(value, bool)
        return int(_only(value, integer and least <= value <= (most or value)))

    return Kind(f"a whole number from {least} {f'to {most}' if most else 'up'}", tidy, int, "N")


def choice(*names: str) -> Kind:
    wanted = f"{', '.join(names[:-1])} or {names[-1]}"
    return Kind(wanted, lambda value: _only(value, value in names), choices=names)


def setting_text(value: object) -> str:
    """A value as Hadoop's configuration spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _keys(given: Any) -> dict[str, str]:
    return {
        _only(key, isinstance(key, str) and bool(key.strip())).strip(): setting_text(
            _only(value, not isinstance(value, list | dict | None))
        )
        for key, value in dict(given).items()
    }


def _seconds(text: str) -> float:
    number = text.rstrip(string.ascii_lowercase)
    return float(number) * {"s": 1, "m": 60, "min": 60, "h": 3600}.get(text.removeprefix(number), 0)


WHOLE = whole()
ABOVE_ZERO = Kind("a number above 0", lambda v: float(_only(v, 0 < v < math.inf)), float, "X")
TIME = Kind("a time such as 90s, 30m or 2h", ABOVE_ZERO.tidy, _seconds, "TIME")
SIZE = Kind(
    "a size such as 256MB or 2GiB",
    lambda value: WHOLE.tidy(parse_size(value) if isinstance(value, str) else value),
    metavar="SIZE",
)
SLOWEST_DISK = 100_000  # a lower rate is most likely a number that lacks its unit


def _rate(value: Any) -> int:
    text = str(value).removesuffix("/s")
    size: int = SIZE.tidy(text)
    return int(_only(size, size >= SLOWEST_DISK and not text.endswith(("Mb", "Gb"))))  # bits


RATE = Kind("bytes a second, with a unit, such as 3MB (100kB or more)", _rate, metavar="SIZE")
SWITCH = Kind("true or false", lambda value: bool(_only(value, value in (True, False))))
KEYS = Kind("key=value, for each Hadoop key", _keys, lambda text: [text.split("=", 1)], "KEY=VALUE")


class _Merge(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | values)


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    help: str
    engines: tuple[str, ...] = ()  # the families that take it; a job's options go to all
    default: Any = None  # without one, the engine or its profile decides
    flags: tuple[str, ...] = ()  # where they do not follow from the name
    short_off: str | None = None  # turns a switch off, unless the job has that flag
    large_only: bool = False  # only for a job whose answer grows with its input
    selects: bool = False  # it chooses among counted rows, and so goes to reducers, not mappers

    @property
    def flag(self) -> str:
        return self.flags[0] if self.flags else "--" + self.name.replace("_", "-")

    def __str__(self) -> str:
        """For messages, which reach the command line, Python and experiment files alike."""
        return f"{self.name} ({self.flag})"

    def read(self, value: Any) -> Any:
        try:
            return self.kind.tidy(value)
        except (TypeError, ValueError):
            raise UsageError(f"{self.name} is {value!r}; use {self.kind.wanted}.") from None

    def add_to(self, parser: "argparse._ActionsContainer", **changes: Any) -> None:
        default = "" if self.default is None else f" (default: {self.default})"
        common: dict[str, Any] = {"dest": self.name, "help": self.help + default}
        if self.kind is SWITCH:
            common["action"] = argparse.BooleanOptionalAction if self.engines else "store_true"
        else:
            kind = self.kind
            common |= {"type": kind.from_text, "metavar": kind.metavar, "choices": kind.choices}
            common["action"] = _Merge if kind is KEYS else "store"
        parser.add_argument(*self.flags or [self.flag], default=self.default, **common | changes)

    def words(self, value: Any) -> list[str]:
        """The flag that gives a program this value."""
        if self.kind is SWITCH:
            return [self.flag] if value else []
        return [self.flag, str(value)]


def by_name(*options: Option) -> dict[str, Option]:
    return {option.name: option for option in options}


# "hadoop" is our own jobs; "streaming" and "jar" are the user's.
LOCAL, HADOOP, ANY_HADOOP = ("python", "native"), ("hadoop",), ("hadoop", "streaming", "jar")

# fmt: off
ENGINE_OPTIONS = by_name(
    Option("read", choice("stream", "whole"), "in blocks, or each file whole (default: stream)",
           LOCAL),
    Option("threads", WHOLE, "how many threads count natively (default: all cores)", ("native",)),
    Option("memory", SIZE, "spill to disk beyond this", LOCAL, large_only=True),
    Option("reducers", WHOLE, "how many reducers count", ANY_HADOOP, flags=("-r", "--reducers")),
    Option("combiner", SWITCH, "add up each map's output before the shuffle",
           ("hadoop", "streaming"), short_off="-n"),
    Option("in_mapper_combiner", SWITCH, "add up inside the mapper", HADOOP, short_off="-m"),
    Option("pack", SWITCH, "pack small files into splits", ANY_HADOOP),
    Option("blocks", SWITCH, "feed Streaming mappers many lines at a time", HADOOP),
    Option("split_bytes", SIZE, "the size of a split", ANY_HADOOP, flags=("--split-size",)),
    Option("partition", choice("sampled", "letter"),
           "how reducers share the keys (default: sampled)", HADOOP, large_only=True),
    Option("profile", choice("tuned", "stock"), "our settings, or none of them", ANY_HADOOP),
    Option("cluster", choice("embedded", "managed", "existing", "dataproc"),
           "where Hadoop runs (default: embedded)", ANY_HADOOP),
    Option("workers", WHOLE, "how many workers the managed cluster has (default: 1)", ANY_HADOOP),
    Option("worker_cores", WHOLE, "the cores of each (default: they divide the machine)",
           ANY_HADOOP),
    Option("disk", RATE, "slow each worker's disk, or the single core's, to so much a second",
           LOCAL + ANY_HADOOP),
    Option("copies", whole(2), "keep each block on so many of the managed cluster's workers",
           ANY_HADOOP),
    Option("lose_worker", SWITCH, "end one of those workers while its map runs", ANY_HADOOP),
    Option("settings", KEYS, "set a Hadoop key; may be repeated", ANY_HADOOP, flags=("-D",)),
)
STUDY_OPTIONS = by_name(
    Option("scale", ABOVE_ZERO, "1 is full size (default: 0.01 for our experiments, else 1)"),
    Option("repeats", WHOLE, "runs of each configuration (default: 1)"),
    Option("once_beyond", ABOVE_ZERO, "never repeat a run that takes more seconds than this"),
    Option("timeout", ABOVE_ZERO, "stop a run after this many seconds"),
    ENGINE_OPTIONS["cluster"],
    ENGINE_OPTIONS["settings"],
)
# fmt: on


def taken_by(family: str) -> frozenset[str]:
    return frozenset(name for name, option in ENGINE_OPTIONS.items() if family in option.engines)


def read_options(declared: Mapping[str, Option], given: Mapping[str, Any]) -> Options:
    """Values as people write them, such as `memory="256MB"`, checked and as engines take them."""
    tidy = {}
    for name, value in given.items():
        if name not in declared:
            raise unknown("option", name, sorted(declared))
        if value is not None and (read := declared[name].read(value)) != {}:
            tidy[name] = read
    return tidy


def flags_of(options: Options) -> list[str]:
    """The words that ask for an engine's options on a command line."""
    words = []
    for name, value in options.items():
        option = ENGINE_OPTIONS[name]
        if option.kind is KEYS:
            words += [word for pair in value.items() for word in (option.flag, "=".join(pair))]
        elif option.kind is SIZE and value % MIB == 0:
            words += option.words(f"{value // MIB}MiB")
        elif value is False:
            words.append(f"--no{option.flag[1:]}")
        else:
            words += option.words(value)
    return words
