"""The sentences that experiments declare, filled in from a study's records."""

from collections.abc import Iterable
from dataclasses import dataclass

from grambench.analysis.comparison import SUPPORTED, Comparison
from grambench.analysis.results import Results, Series
from grambench.analysis.verdicts import judge
from grambench.analysis.wording import input_words, quantity, with_range, work_words
from grambench.formats.findings import PLACE, Finding, Place, read_place
from grambench.formats.hypotheses import full_name
from grambench.report.advice_trials import first_advice, trials
from grambench.report.views import experiments_in_order
from grambench.units import so_many


@dataclass(frozen=True)
class Said:
    """A finding, filled in."""

    experiment: str
    about: str
    words: str
    reported: str

    @property
    def line(self) -> str:
        line = f"{self.about}: {self.words}" if self.about else self.words
        return f"{line} (reported: {self.reported})" if self.reported else line


def _value(place: Place, sides: list[Series], beside_a_ratio: bool) -> str | None:
    if place.kind == "input":
        return input_words(sides[0].ok)
    if place.kind == "cores":
        return so_many(sides[0].typical.machine.cores, "core")
    if place.kind in ("time", "value"):
        mean = sides[0].mean(place.metric)
        return None if mean is None else quantity(mean, place.metric, beside_a_ratio)
    found = Comparison(sides[0], sides[1], place.metric)
    if not found.ratio:
        return None
    return str(found.ratio) if place.kind == "ratio" else found.words


def _filled(results: Results, experiment: str, finding: Finding) -> str | None:
    def sides(place: Place) -> list[Series]:
        return [results[full_name(experiment, name)] for name in place.names]

    named = [one for place in finding.places for one in sides(place)]
    for one in named:
        # Its author wrote it for the file's engines, and for times that can stand side by side.
        if not (one.ok and one.configuration and one.engine == one.configuration.engine):
            return None
        if not one.typical.machine.may_be(named[0].typical.machine):
            return None
    places = {text: read_place(text) for text in PLACE.findall(finding.says)}
    has_ratio = any(len(place.names) == 2 for place in places.values())
    values = {text: _value(place, sides(place), has_ratio) for text, place in places.items()}
    if None in values.values():
        return None
    return PLACE.sub(lambda place: str(values[place[1]]), finding.says).strip()


def _contrast(results: Results, experiment: str, finding: Finding) -> str | None:
    of, to = (results[full_name(experiment, name)] for name in (finding.of, finding.to))
    found = Comparison(of, to, finding.metric)
    if not found.ratio:
        return None
    sides = " against ".join(with_range(sample, finding.metric) for sample in found.samples)
    return f"{found.words}. That is {sides}, for {work_words(of.ok + to.ok)}."


def _advice(results: Results, experiment: str) -> str | None:
    said = []
    for trial in trials(results, experiment):
        advice = first_advice(trial.to)
        rule = advice.kind if advice else "no advice today"
        said.append(f"{trial.to.name} ({rule}), {trial.words}")
    return f"{'; '.join(said)}." if said else None


def sentence(results: Results, experiment: str, finding: Finding) -> str | None:
    """None while its runs are missing, or its claim is not supported."""
    for claim in results.experiments[experiment].hypotheses:
        named = finding.claim and claim.name == finding.claim
        if named and judge(results, experiment, claim).outcome != SUPPORTED:
            return None
    if finding.says:
        return _filled(results, experiment, finding)
    if finding.kind == "advice":
        return _advice(results, experiment)
    return _contrast(results, experiment, finding)


def _said(results: Results, experiment: str, declared: Iterable[Finding]) -> list[Said]:
    return [
        Said(experiment, one.about, words, one.reported.strip())
        for one in declared
        if (words := sentence(results, experiment, one))
    ]


def headline(results: Results, only: str | None = None) -> list[Said]:
    """What the page opens with."""
    return [
        said
        for name in experiments_in_order(results, only)
        for said in _said(results, name, results.experiments[name].headline)
    ]


def findings(results: Results, experiment: str) -> list[Said]:
    return _said(results, experiment, results.experiments[experiment].findings or [])
