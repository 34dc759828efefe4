"""Results as tables."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import pandas as pd

from grambench.analysis.results import Results, Series, read_results
from grambench.analysis.verdicts import FOR_A_TARGET, Verdict, targets
from grambench.analysis.wording import input_words, machine_words, setting_words, with_range
from grambench.formats.disks import limit
from grambench.formats.figures import flat
from grambench.formats.metrics import read_metric
from grambench.formats.records import Record
from grambench.report.advice_trials import advice_for, first_advice, trials
from grambench.report.fits import fits
from grambench.report.views import views

MEASURES = ("wall_s", "cpu_s", "peak_rss_bytes")
COUNTS = ("splits", "shuffle_bytes", "spilled_records", "physical_bytes", "virtual_bytes")
FLOW = ("splits", "map_output_records", "spilled_records", "shuffle_bytes")
OPTIONS = ("job", "n", "read", "threads", "reducers", "combiner", "in_mapper_combiner", "profile")
RUN_COLUMNS = (
    "configuration", "variant", "engine", "cluster", "repetition", "status", "reason",
    *MEASURES, *COUNTS, *OPTIONS, "corpus", "scale", "input", "input_bytes", "synthetic",
    "repeated", "input_digest", "answer_digest", "busy_cores", "started", "machine",
    "engine_version", "sitting", "round", "stolen_s", "wrong_after_s", "disk", "limit",
)  # fmt: skip


def _run_row(run: Record) -> dict[str, Any]:
    row = {name: getattr(run, name, None) for name in RUN_COLUMNS}
    row |= {name: run.options.get(name) for name in OPTIONS}
    # A wrong answer's time must not slip into anybody's average.
    row |= {m: read_metric(run, m) if run.status == "ok" else None for m in MEASURES + COUNTS}
    if run.setting:
        row |= {"corpus": run.setting.corpus, "scale": run.setting.scale}
    if source := run.input:
        row |= {"input": source.name, "input_bytes": source.bytes, "input_digest": source.digest}
        row |= {"synthetic": source.synthetic, "repeated": source.repeated}
    return row | {
        "answer_digest": run.answer and run.answer.digest,
        "disk": run.options.get("disk"),
        "limit": limit(run),
        "wrong_after_s": run.wall_s if run.status == "wrong" else None,
        "machine": machine_words(run.machine),
        "engine_version": run.versions.get("engine"),
    }


def runs_table(results: Results) -> pd.DataFrame:
    """One row a run. Counters are summed over its jobs; only good runs have measurements."""
    table = pd.DataFrame([_run_row(run) for run in results.records], columns=list(RUN_COLUMNS))
    whole = ("peak_rss_bytes", *COUNTS, "n", "threads", "reducers", "input_bytes", "round", "disk")
    real = ("wall_s", "cpu_s", "busy_cores", "stolen_s", "wrong_after_s")
    table = table.astype(dict.fromkeys(whole, "Int64") | dict.fromkeys(real, "float64"))
    asked: dict[int, dict[str, Any]] = {}
    for one in [*results.series.values(), *results.apart]:
        swept = flat(one.configuration.swept) if one.configuration else {}
        keys = [*swept, *(one.configuration.parameters if one.configuration else ())]
        asked |= {id(run): {key: one.value(key) for key in keys} for run in one.records}
    filled = set(RUN_COLUMNS) - {"n"}  # which may be a parameter
    for key in sorted(set().union(*asked.values()) - filled):
        values = [(flat(run.options) | asked[id(run)]).get(key) for run in results.records]
        table[key] = pd.Series(values, dtype=object)
        with suppress(ValueError):  # Hadoop's keys are stored as text, even if they are numbers
            table[key] = pd.to_numeric(table[key]).convert_dtypes()
    return table


def load_runs(name: str) -> pd.DataFrame:
    return runs_table(read_results(name))


def summary_table(series: Iterable[Series]) -> pd.DataFrame:
    """One row a configuration, with means and ranges as plain numbers."""
    rows = []
    for one in series:
        row: dict[str, Any] = {"configuration": one.id, "label": one.label, "engine": one.engine}
        row |= {"status": one.status, "runs": len(one.ok), "input_bytes": one.mean("input_bytes")}
        for metric in MEASURES:
            sample = one.sample(metric)
            for part in ("mean", "median", "low", "high"):
                row[f"{part}_{metric}"] = sample and getattr(sample, part)
        row |= {metric: one.mean(metric) for metric in COUNTS}
        rows.append(row | {"disk": one.value("disk")})
    return pd.DataFrame(rows)


def _departure(run: Record) -> str:
    facts = []
    if run.setting:
        facts.append(setting_words(run.setting, [run.cluster]))
    facts.append(getattr(run, "variant", ""))  # the flags of a run in a study of format 1
    facts += [f"version {run.versions.get('engine')}", machine_words(run.machine)]
    return "; ".join(filter(None, facts))


def readable_table(series: Iterable[Series], apart: bool = False) -> pd.DataFrame:
    """One row a series, for people. With `apart`, it says what each ran on."""
    rows = []
    for one in series:
        row = {"configuration": one.id, "label": one.label if one.label != one.name else ""}
        if apart:
            row["ran on"] = _departure(one.records[-1])
        row |= {"engine": one.engine, "runs": str(len(one.ok)), "time": one.status_words}
        if one.ok:
            row["time"] = with_range(one.sample("wall_s"), "wall_s")
            row["peak memory"] = with_range(one.sample("peak_rss_bytes"), "peak_rss_bytes")
            row["splits"] = " / ".join(str(job.splits or "?") for job in one.typical.jobs)
            row["input"] = input_words(one.ok)
            row["limit"] = limit(one.typical) or ""
        rows.append(row)
    table = pd.DataFrame(rows).fillna("")
    return table[[column for column in table if any(table[column])]]


def verdicts_table(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    rows = [(v.experiment, v.hypothesis.claim, v.outcome, " ".join(v.evidence)) for v in verdicts]
    return pd.DataFrame(rows, columns=["experiment", "claim", "verdict", "evidence"])


def targets_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"experiment": one.experiment, "target": one.hypothesis.claim, "of": check.of.name}
        | {"outcome": FOR_A_TARGET[check.outcome]}
        | {"ratio": found.value, "low": found.low, "high": found.high, "from": found.source}
        | {"at_least": one.hypothesis.at_least, "at_most": one.hypothesis.at_most}
        for one in targets(results)
        for check in one.checks
        if (found := check.ratio)
    )


def counters_table(records: Iterable[Record]) -> pd.DataFrame:
    """One row a Hadoop job, and one column a counter."""
    rows = [
        {"configuration": run.configuration, "started": run.started, "status": run.status}
        | {"job": job.name}
        | {f"{group}: {k}": v for group, values in job.counters.items() for k, v in values.items()}
        for run in records
        for job in run.jobs
    ]
    return pd.DataFrame(rows)


def effects_table(results: Results, only: str | None = None) -> pd.DataFrame:
    """For the waterfalls and ratios: what each change did to the time, and the counters."""
    rows = [
        (view.label(e.of), *(s.id.removeprefix(f"{only}/") for s in (e.of, e.to)), e.words)
        + ((found.value, found.low, found.high) if (found := e.ratio) else (None, None, None))
        + tuple(e.of.mean(metric) for metric in FLOW)
        for view in views(results, only)
        for e in view.effects
    ]
    columns = ["change", "configuration", "against", "effect", "time_ratio", "low", "high", *FLOW]
    return pd.DataFrame(rows, columns=columns)


def advice_table(results: Results) -> pd.DataFrame:
    """Each run's first advice, with the saving that it promised and the one that came."""
    return pd.DataFrame(
        {
            "configuration": trial.to.id,
            "advice": advice and advice.kind,
            "options": advice and " ".join(advice.options),
            "followed_in": trial.of.id,
            "estimated_saving_s": advice and advice.saves_s,
            "saving_s": (trial.to.mean("wall_s") or 0) - (trial.of.mean("wall_s") or 0),
            "effect": trial.words,
            "advice_left": " ".join(left.kind for left in advice_for(trial.of)),
        }
        for trial in trials(results)
        for advice in [first_advice(trial.to)]
    )


def fits_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "job": fit.job,
            "engine": fit.name,
            "fixed_s": fit.line.fixed_s,
            "bytes_per_s": 1 / fit.line.s_per_byte if fit.line.s_per_byte else None,
            "worst_miss": round(fit.worst_miss, 6),  # or two points would miss by 1e-16
            "input": input_words(run for one in fit.series for run in one.ok),
        }
        for view in views(results)
        if view.figure.kind == "fit"
        for fit in fits(view)
    )
