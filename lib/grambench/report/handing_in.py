"""Two tables that a student's report needs: the tests that were run, and the letters found."""

from typing import Any

import pandas as pd

from grambench.analysis.results import Results
from grambench.analysis.wording import input_words
from grambench.formats.experiments import Configuration, Experiment
from grambench.formats.parameters import filled
from grambench.options import flags_of


def _arguments(experiment: Experiment, one: Configuration) -> str:
    """The program's own words, and then Hadoop's options as `grambench job` takes them."""
    count = one.count()
    if not (declared := experiment.engines.get(one.engine)):
        return " ".join([*count.flags(), *flags_of(one.options())])
    program = declared.with_values(one.parameters)
    values = {name: [str(value)] for name, value in (count.values | one.options()).items()}
    words = filled([*filter(None, [program.mapper]), *program.command, *program.arguments], values)
    options = flags_of(one.options())
    return " ".join(
        [*words, f"(with {' '.join(options)})"] if words and options else words or options
    )


def matrix_table(results: Results, name: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "test": one.name,
            "engine": one.engine,
            "arguments": _arguments(results.experiments[name], one.configuration),
            "input": input_words(one.records),
        }
        for one in results.of(name)
        if one.configuration and one.records
    )


def letters_table(results: Results, name: str) -> pd.DataFrame:
    """For each language, the letters of the first configuration that counted it rightly."""
    found: dict[str, dict[str, int]] = {}
    for run in (one.typical for one in results.of(name) if one.ok):
        if run.input and run.answer and run.answer.letters:
            found.setdefault(run.input.name, run.answer.letters)
    columns: dict[str, Any] = {}
    for language, letters in found.items():
        counts, prefix = pd.Series(letters), f"{language} " if len(found) > 1 else ""
        columns[f"{prefix}count"] = counts.astype("Int64")
        columns[f"{prefix}percent"] = 100 * counts / counts.sum()
    return pd.DataFrame(columns).sort_index().rename_axis("letter").reset_index()
