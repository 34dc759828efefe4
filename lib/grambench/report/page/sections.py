"""The page's sections: one for each question, with its findings, figures and verdicts."""

from dataclasses import dataclass

from grambench.analysis.results import Results, Series
from grambench.analysis.verdicts import Verdict, judged
from grambench.formats.records import Record
from grambench.report.findings import Said, findings
from grambench.report.views import View, experiments_in_order


@dataclass
class Section:
    name: str
    question: str
    findings: list[Said]
    figures: list[str]
    verdicts: list[Verdict]
    series: list[Series]

    @property
    def runs(self) -> list[Record]:
        return [run for one in self.series for run in one.records]


def sections(results: Results, drawn: dict[str, View]) -> list[Section]:
    """For the experiments that have a run, or whose figures draw on the runs of others."""
    found = []
    for name in experiments_in_order(results):
        figures = [figure for figure, view in drawn.items() if view.experiment == name]
        if figures or any(one.records for one in results.of(name)):
            verdicts = sorted(judged(results, name), key=lambda one: one.hypothesis.target)
            question, said = results.experiments[name].question, findings(results, name)
            found.append(Section(name, question, said, figures, verdicts, results.of(name)))
    return found
