"""The mistakes in a user's MRJob that surface far from their cause, told at the user's own line."""

from __future__ import annotations

import linecache
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

METHODS = ("mapper", "combiner", "reducer")
LEAST_LIKENESS = 0.66  # that of `map` and `mapper`
PAIR_READERS = ("map_pairs", "_combine_or_reduce_pairs")  # mrjob's, which take `k, v` apart
PRINT_ELSEWHERE = (
    "Hadoop takes all that a task prints for records. Use print(..., file=sys.stderr)."
)


class Mistake(Exception):
    pass


def no_record(row: bytes) -> str:
    text = row.decode(errors="replace").strip()[:60]
    return f"has {text!r} in its answer, which is no record. {PRINT_ELSEWHERE}"


def _at(file: str, line: int) -> str:
    source = linecache.getline(file, line).strip()[:80]
    return f"{os.path.basename(file)}, line {line}" + (f" (`{source}`)" if source else "")


class Printed:
    """Stands in for standard output, and remembers what was printed first, and where."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.text, self.place = stream, "", ("", 0)

    def write(self, text: str) -> int:
        if not self.text:
            caller = sys._getframe(1)
            self.place = caller.f_code.co_filename, caller.f_lineno
        if "\n" not in self.text:
            self.text += text
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def complaint(self, write: Any) -> str | None:
        """None unless something was printed that is no record of the protocol that has `write`."""
        line = self.text.partition("\n")[0]
        try:
            if self.text:
                write.__self__.read(line.encode(errors="replace"))
        except Exception:
            return f"{_at(*self.place)} printed {line[:60]!r}. {PRINT_ELSEWHERE}"
        return None


class _Watched:
    """A step that remembers which of its methods was called last, and what that returned."""

    def __init__(self, job: Any) -> None:
        self._get_step, job._get_step = job._get_step, self._choose
        self.method: Any = None
        self.result: Any = None

    def _choose(self, *which: Any) -> _Watched:
        self._step = self._get_step(*which)
        return self

    def __getitem__(self, name: str) -> Any:
        method = self._step[name]

        def call(*arguments: Any) -> Any:
            self.method, self.result = method, None
            self.result = method(*arguments)
            return self.result

        return call if method else None


def _cause(error: Exception, step: _Watched) -> str | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    last = frames[-1].f_code
    for frame in frames:
        if frame.f_code.co_name == "write_line":
            pair = frame.f_locals["key"], frame.f_locals["value"]
            return (
                f"gave {pair!r:.60}, which cannot be sent: {str(error)[:70]}. "
                "JSON has text, numbers, lists and dicts."
            )
    if last.co_name == "call" and last.co_filename == __file__:
        return f"does not take what mrjob gives it, such as (self, key, value): {error}."
    if last.co_name not in PAIR_READERS:
        return None
    if hasattr(step.result, "gi_frame"):
        return "must yield two things, a key and a value, as in `yield word, 1`."
    return f"returned {step.result!r:.60}. Write `yield key, value` in the place of `return`."


@contextmanager
def explained(job: Any) -> Iterator[None]:
    """Turn an error inside mrjob, which names none of the user's lines, into a Mistake."""
    step = _Watched(job)
    try:
        yield
    except Exception as error:
        code = getattr(step.method, "__code__", None)
        if isinstance(error, OSError) or not code or not (cause := _cause(error, step)):
            raise
        paused = getattr(step.result, "gi_frame", None)  # a generator still stands at its yield
        code, line = (paused.f_code, paused.f_lineno) if paused else (code, code.co_firstlineno)
        raise Mistake(f"{_at(code.co_filename, line)}: {code.co_name} {cause}") from None


def uncalled(job: Any) -> list[str]:
    """A sentence for each method that nothing calls, and whose name is nearly one of mrjob's."""
    import difflib

    from mrjob.job import MRJob

    own = {
        name: value
        for kind in type(job).__mro__[: type(job).__mro__.index(MRJob)]
        for name, value in vars(kind).items()
    }
    codes = [value.__code__ for value in own.values() if hasattr(value, "__code__")]
    for code in codes:
        codes += [inner for inner in code.co_consts if hasattr(inner, "co_names")]
    known = {name for code in codes for name in code.co_names} | set(dir(MRJob))
    missing = [name for name in METHODS if name not in own and "steps" not in own]
    return [
        f"mrjob never calls the method `{name}`. Did you mean `{meant}`?"
        for name in sorted(own.keys() - known)
        if callable(own[name])
        for meant in difflib.get_close_matches(name.lower(), missing, 1, LEAST_LIKENESS)
    ]
