"""Rewrite the marked blocks of the README and the docs from the stored studies' records.

A block lies between `<!-- generated: STUDY NAME ARGUMENT... -->` and `<!-- end -->`.
`make docs` runs this.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from grambench.analysis import scaling
from grambench.analysis.comparison import SUPPORTED
from grambench.analysis.model import machines
from grambench.analysis.results import Results, Series, read_results
from grambench.analysis.verdicts import Verdict, judged
from grambench.analysis.wording import machine_words, quantity, versions, with_range, work_words
from grambench.formats.disks import limit, slowed_sentence
from grambench.report import findings, fits
from grambench.report.cautions import totals
from grambench.report.page.runs import dates, total_time
from grambench.report.prediction import predict
from grambench.report.prior_work.earlier_tests import earlier_checks
from grambench.report.views import experiments_in_order, views_by_name
from grambench.units import format_size, parse_size

BLOCK = re.compile(r"(<!-- generated: ([\w /-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
study = cache(read_results)


def table(head: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [head.split("|"), ["---"] * (head.count("|") + 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def seconds(one: Series) -> str:
    return with_range(one.sample("wall_s"), "wall_s")


def answer(results: Results) -> str:
    """The report's first screen. docs/results.md has a heading for each sentence."""
    return bullets(
        f"**{said.about}.** {said.words} "
        f"[Evidence](docs/results.md#{said.about.lower().replace(' ', '-')})"
        for said in findings.headline(results)
    )


def found(results: Results, experiment: str, *figures: str) -> str:
    """An experiment's findings, and those of its figures that are named."""
    known = views_by_name(results)
    lines = [said.words for said in findings.headline(results, experiment)]
    lines += [said.line for said in findings.findings(results, experiment) if not said.reported]
    images = [f"![{known[name].title}](../figures/{results.name}/{name}.png)" for name in figures]
    return "\n\n".join([bullets(lines), *images])


def verdict_table(verdicts: Iterable[Verdict]) -> str:
    rows = [
        (
            one.word if one.outcome == SUPPORTED else f"**{one.word}**",
            f"{one.hypothesis.claim}{' *(withdrawn)*' if one.hypothesis.withdrawn else ''}",
            one.worst.measured,
            one.worst.claimed,
        )
        for one in verdicts
    ]
    return table("verdict|claim|measured|claimed", rows)


def claims(results: Results, *experiments: str) -> str:
    names = experiments or experiments_in_order(results)
    return verdict_table(one for name in names for one in judged(results, name))


def misses(results: Results, *experiments: str) -> str:
    every = [one for name in experiments for one in judged(results, name)]
    open_or_missed = [one for one in every if one.outcome != SUPPORTED]
    held = len(every) - len(open_or_missed)
    return f"Of {len(every)}, {held} held. The others:\n\n{verdict_table(open_or_missed)}"


def earlier(results: Results) -> str:
    rows = [
        (said.about, said.reported, said.words)
        for name in experiments_in_order(results)
        for said in findings.findings(results, name)
        if said.reported
    ]
    return table("|they reported|we measured", rows)


def circumstances(results: Results) -> str:
    rows = []
    for name in experiments_in_order(results):
        if runs := [run for one in results.of(name) for run in one.ok]:
            machine = machine_words(runs[0].machine)
            rows.append((f"`{name}`", len(runs), total_time(runs), dates(runs), machine))
    return (
        f"{table('experiment|runs|which took|made|machine', rows)}\n\n"
        f"They ran on {versions(results.records)}. {' '.join(totals(results))}"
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


def crossings(results: Results, figure: str) -> str:
    lines = fits.fits(views_by_name(results)[figure])
    cores = {fit.job: fit for fit in lines if not fit.series[0].typical.cluster}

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
        for fit in lines
    ]
    runs = [run for fit in lines for one in fit.series for run in one.ok]
    return (
        f"{table('job|on|smaller text|larger text|beats one core from', rows)}\n\n"
        f"{slowed_sentence(runs)} † The cores, and not the disks, were the limit. "
        "Each time is the mean of "
        f"{min(len(one.ok) for fit in lines for one in fit.series)} runs on "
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
        "a core for each worker": scaling.checks(study("appendix").of("workers")),
    }
    rows = [
        (name, len(checks), *(f"{a:.0%} ({b:.0%})" for a, b in scaling.errors(checks).values()))
        for name, checks in tests.items()
    ]
    _, *guesses = scaling.errors(earlier_checks())
    head = "|".join(
        ["median error (worst)", "cases", "the model", *(f"guess: {g}" for g in guesses)]
    )
    return table(head, rows)


def times(results: Results, *configurations: str) -> str:
    rows = [
        (f"`{one.id}`", seconds(one), quantity(one.mean("peak_rss_bytes"), "peak_rss_bytes"))
        for one in (results[name] for name in configurations)
    ]
    return table("configuration|time|peak of memory", rows)


BLOCKS: dict[str, Callable[..., str]] = {
    block.__name__: block
    for block in (
        answer, found, claims, misses, earlier, circumstances, steps, crossings, predicted,
        model_errors, times,
    )
}  # fmt: skip


def filled_pages() -> dict[Path, str]:
    def fill(block: re.Match[str]) -> str:
        name, kind, *arguments = block[2].split()
        return f"{block[1]}{BLOCKS[kind](study(name), *arguments)}\n{block[3]}"

    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    return {page: BLOCK.sub(fill, page.read_text(encoding="utf-8")) for page in pages}


if __name__ == "__main__":
    for page, text in filled_pages().items():
        page.write_text(text, encoding="utf-8")
