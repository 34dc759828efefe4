"""Rewrite the marked blocks of the README and the docs from the published study's records.

A block lies between `<!-- generated: NAME ARGUMENT... -->` and `<!-- end -->`.
`make docs` runs this.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from grambench.analysis import scaling
from grambench.analysis.comparison import REFUTED, UNDECIDED
from grambench.analysis.model import machines
from grambench.analysis.results import Results, Series, fair_ratio, read_results
from grambench.analysis.stats import number
from grambench.analysis.verdicts import judged, verdicts
from grambench.analysis.wording import (
    input_words,
    machine_words,
    quantity,
    versions,
    with_range,
    work_words,
)
from grambench.formats.disks import limit, slowed_sentence
from grambench.formats.library import shipped
from grambench.report import findings, fits
from grambench.report.cautions import totals
from grambench.report.prediction import predict
from grambench.report.prior_work.earlier_tests import earlier_checks
from grambench.report.views import views_by_name
from grambench.units import format_size, parse_size

BLOCK = re.compile(r"(<!-- generated: ([\w /-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(head: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [head.split("|"), ["---"] * (head.count("|") + 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def names(experiments: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(experiments))


def seconds(one: Series) -> str:
    return with_range(one.sample("wall_s"), "wall_s")


def answer(results: Results) -> str:
    """What the report's first screen says."""
    return bullets(f"**{about}.** {words}" for about, words in findings.headline(results))


def headline(results: Results) -> str:
    stock = results["headline/stock"]
    rows = [
        (f"Hadoop, {one.label}", one)
        for one in results.of("headline")
        if one.ok and fair_ratio(stock, one)
    ]
    for engine in ("Python", "native"):
        rows.append((f"one {engine} core", results[f"ngrams/{engine.lower()}-3"]))
    return table(
        f"{work_words(stock.ok)}|seconds|runs|times as fast as stock",
        [
            (label, number(one.mean("wall_s")), len(one.ok), number(fair_ratio(stock, one).value))
            for label, one in rows
        ],
    )


def steps(results: Results) -> str:
    every = views_by_name(results)["tuning-waterfall"].effects
    clear = [(e.of.label, seconds(e.of), e.words) for e in every if e.ratio.differs]
    rest = ", ".join(e.of.label for e in every if not e.ratio.differs)
    stock = results["tuning/stock"]
    return (
        f"Stock takes {seconds(stock)} for {work_words(stock.ok)}. Of the {len(every)} changes, "
        f"{len(clear)} made a difference that we could measure:\n\n"
        f"{table('change|time after it|effect (98% interval)', clear)}\n\n"
        f"We could not tell the others from the machine's noise: {rest}."
    )


def claims(results: Results) -> str:
    found = verdicts(results)
    standing = [one for one in found if not one.hypothesis.withdrawn]
    parts = [" ".join(totals(results))]
    for outcome in (REFUTED, UNDECIDED):
        own = [f"`{v.experiment}`: {v.hypothesis.claim}" for v in standing if v.outcome == outcome]
        parts += [f"These claims are {outcome}:", bullets(own)]
    withdrawn = [
        f"`{v.experiment}`: {v.hypothesis.claim} {v.hypothesis.note.strip()} "
        f"On the published runs it is {v.outcome}: {v.checks[0].words}."
        for v in found
        if v.hypothesis.withdrawn
    ]
    return "\n\n".join([*parts, "These were withdrawn, and are in the count:", bullets(withdrawn)])


def circumstances(results: Results) -> str:
    runs = [run for one in results.series.values() for run in one.ok]
    days = sorted({run.started[:10] for run in runs})
    ran: dict[str, set[str]] = {}
    for one in results.series.values():
        for run in one.ok:
            order = "in rounds" if run.round else "not in rounds"
            ran.setdefault(f"On {machine_words(run.machine)}, {order}", set()).add(one.experiment)
    absent = {path.stem for path in shipped("experiments").glob("*.yml")} - set().union(
        *ran.values()
    )
    lines = [f"{how}: {names(own)}." for how, own in ran.items()] + [f"Not run: {names(absent)}."]
    return (
        f"The study has {len(runs)} runs, made from {days[0]} to {days[-1]} with "
        f"{versions(runs)}.\n\n{bullets(lines)}"
    )


def crossings(results: Results, figure: str) -> str:
    found = fits.fits(views_by_name(results)[figure])
    cores = {fit.job: fit for fit in found if not fit.series[0].typical.cluster}

    def wins_from(fit: fits.Fit) -> str:
        if fit is cores[fit.job]:
            return ""
        size = fit.line.overtakes(cores[fit.job].line)
        return format_size(size) if math.isfinite(size) else "never"

    def time(one: Series) -> str:
        held = "†" if limit(one.typical) == "cores" else ""
        return f"{quantity(one.mean('wall_s'), 'wall_s')}{held}"

    rows = [
        (
            f"{fit.job}, {' and '.join(map(format_size, fit.sizes))}"
            if fit is cores[fit.job]
            else "",
            fit.name,
            *map(time, fit.series),
            wins_from(fit),
        )
        for fit in found
    ]
    runs = [run for fit in found for one in fit.series for run in one.ok]
    return (
        f"{table('job|on|smaller text|larger text|beats one core from', rows)}\n\n"
        f"{slowed_sentence(runs)} † The cores, and not the disks, were the limit. "
        "Each time is the mean of "
        f"{min(len(one.ok) for fit in found for one in fit.series)} runs on "
        f"{machine_words(runs[0].machine)}."
    )


def predicted(results: Results, experiment: str, size: str, disk: str, workers: str) -> str:
    on = machines(int(workers), 2, parse_size(disk), 125e6)
    _, (first, *jobs, _, _) = predict(results.of(experiment), parse_size(size), on)
    return f"{first}\n\n{bullets(jobs)}"


def model_errors(results: Results) -> str:
    tests = {
        "our slow disks": scaling.checks(results.of("disks")),
        "three real machines": earlier_checks(),
        "a core for each worker": scaling.checks(results.of("workers")),
    }
    rows = [
        (name, len(found), *(f"{a:.0%} ({b:.0%})" for a, b in scaling.errors(found).values()))
        for name, found in tests.items()
    ]
    _, *guesses = scaling.errors(earlier_checks())
    head = "|".join(
        ["median error (worst)", "cases", "the model", *(f"guess: {g}" for g in guesses)]
    )
    return table(head, rows)


def costs(results: Results, *configurations: str) -> str:
    rows = [
        (f"`{one.id}`", seconds(one), quantity(one.mean("peak_rss_bytes"), "peak_rss_bytes"))
        for one in (results[name] for name in configurations)
    ]
    return table("configuration|time|peak of memory", rows)


def letters(results: Results) -> str:
    labels = {
        "letters/00": "Hadoop, Python tasks that combine",
        "letters/06": "Hadoop, Python tasks that do not",
        "letters-java/00": "Hadoop, Java tasks that combine",
        "letters-java/06": "Hadoop, Java tasks that do not",
        "baselines/python-stream": "one Python core",
        "baselines/native-stream": "one native core",
    }
    rows = [
        (label, seconds(one), quantity(one.mean("peak_rss_bytes"), "peak_rss_bytes"))
        for name, label in labels.items()
        if (one := results[name]).ok
    ]
    return table(f"{work_words(results['letters/00'].ok)}|time|peak of memory", rows)


def ngrams(results: Results) -> str:
    engines = ("", "hadoop-native-", "python-", "native-")
    rows = [(n, *(seconds(results[f"ngrams/{e}{n}"]) for e in engines)) for n in range(1, 6)]
    head = "n|Hadoop, Python tasks|Hadoop, native tasks|one Python core|one native core"
    return table(head, rows)


def full_size(results: Results) -> str:
    engines = ("hadoop-native", "native")
    rows = [(n, *(seconds(results[f"full-size/{e}-{n}"]) for e in engines)) for n in range(1, 6)]
    source = input_words(results["full-size/native-1"].ok)
    return table(f"n, in {source}|Hadoop, native tasks|one native core", rows)


def ratios(results: Results, experiment: str) -> str:
    """The comparisons behind an experiment's verdicts."""

    def side(one: Series, metric: str) -> str:
        return (
            f"`{one.id.removeprefix(f'{experiment}/')}`: {with_range(one.sample(metric), metric)}"
        )

    rows = [
        (
            verdict.hypothesis.claim if row == 0 else "",
            side(check.of, check.metric),
            side(check.to, check.to_metric),
            check.ratio,
            "a target" if verdict.hypothesis.target else check.outcome,
        )
        for verdict in sorted(judged(results, experiment), key=lambda v: v.hypothesis.target)
        for row, check in enumerate(verdict.checks)
        if check.ratio
    ]
    return table("claim|measured|against|ratio (98% interval)|verdict", rows)


def caption(results: Results, figure: str) -> str:
    """The heading of a figure, which is not drawn into it."""
    view = views_by_name(results)[figure]
    return f"*{findings.sentence(results, view.experiment, view.figure.heading)}.*"


BLOCKS: dict[str, Callable[..., str]] = {
    block.__name__: block
    for block in (
        answer, headline, ngrams, full_size, letters, steps, claims, circumstances,
        crossings, predicted, model_errors, costs, ratios, caption,
    )
}  # fmt: skip


def filled_pages() -> dict[Path, str]:
    results = read_results("published")

    def fill(block: re.Match[str]) -> str:
        name, *arguments = block[2].split()
        return f"{block[1]}{BLOCKS[name](results, *arguments)}\n{block[3]}"

    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    return {page: BLOCK.sub(fill, page.read_text(encoding="utf-8")) for page in pages}


if __name__ == "__main__":
    for page, text in filled_pages().items():
        page.write_text(text, encoding="utf-8")
