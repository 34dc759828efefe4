"""The report as one HTML page that asks for no other file."""

import base64
import hashlib
from collections.abc import Collection
from itertools import groupby
from pathlib import Path

import jinja2

from grambench.analysis import wording
from grambench.analysis.results import Results
from grambench.formats.disks import slowed_sentence
from grambench.report import cautions, tables
from grambench.report.figures import timeline
from grambench.report.figures.drawing import Chart
from grambench.report.findings import headline
from grambench.report.page import runs
from grambench.report.page.sections import sections
from grambench.report.views import named_by, views_by_name

HERE = Path(__file__).parent


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def render_page(
    results: Results, charts: dict[str, tuple[Chart, bytes]], files: Collection[str] = ()
) -> str:
    """`files` are the tables beside the page, which it links to."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    used = [run for series in results.series.values() for run in series.records]
    used_ids = set(map(id, used))
    every = {name: view for name, view in views_by_name(results).items() if name in charts}
    drawn = {name: view for name, view in every.items() if view.figure.on_page}
    ordered = sorted(results.records, key=lambda run: run.configuration or "")
    script = (HERE / "filter.js").read_text(encoding="utf-8")
    shown = sections(results, drawn)
    terms = [results.experiments[section.name].terms for section in shown]
    environment.globals |= {
        "results": results,
        "setting": wording.setting_words(results.study.setting, (run.cluster for run in used)),
        "used": used,
        "is_used": lambda run: id(run) in used_ids,
        "headline": headline(results),
        "totals": cautions.totals(results),
        "failures": cautions.failures(results),
        "cautions": cautions.doubts(results),
        "sections": shown,
        "earlier": [said for section in shown for said in section.findings if said.reported],
        "terms": {term: meaning for own in terms for term, meaning in own.items()},
        "charts": {name: (charts[name][0], _base64(charts[name][1])) for name in drawn},
        "linked": {name: view for name, view in every.items() if name not in drawn},
        "figure_of": lambda verdict: named_by(verdict.hypothesis, verdict.experiment, every),
        "files": files,
        "groups": {
            name or "single-counts": list(group)
            for name, group in groupby(ordered, lambda run: run.configuration)
        },
        "script": script,
        "script_hash": _base64(hashlib.sha256(script.encode()).digest()),
        "slowed_sentence": slowed_sentence,
        "readable_table": tables.readable_table,
        "runs": runs,
        "timeline": timeline,
        "wording": wording,
    }
    return environment.get_template("page.html").render()
