"""Writing `figures/NAME/` from `results/NAME/`."""

from pathlib import Path

from grambench.analysis.results import Results, read_results
from grambench.analysis.verdicts import verdicts
from grambench.formats.library import project_folder
from grambench.report import tables
from grambench.report.figures.catalog import paint
from grambench.report.figures.drawing import FORMATS, Chart, house_style, render
from grambench.report.handing_in import letters_table, matrix_table
from grambench.report.page.render import render_page
from grambench.report.table_files import as_csv, as_latex
from grambench.report.views import views_by_name
from grambench.system.files import write_atomically


def write_chart(chart: Chart, folder: Path, name: str) -> bytes:
    """Write it in each format, with its words beside it. Return the SVG."""
    drawn = {kind: render(chart, kind) for kind in FORMATS}
    for kind, content in drawn.items():
        write_atomically(folder / f"{name}.{kind}", content)
    write_atomically(folder / f"{name}.txt", f"{chart.title}\n\n{chart.caption}\n")
    return drawn["svg"]


def _write_figures(results: Results, folder: Path) -> dict[str, tuple[Chart, bytes]]:
    charts: dict[str, tuple[Chart, bytes]] = {}
    with house_style():
        for name, view in views_by_name(results).items():
            chart = paint(view)
            if not chart:  # files from earlier runs would pass for those of today's
                for kind in (*FORMATS, "txt"):
                    (folder / f"{name}.{kind}").unlink(missing_ok=True)
                continue
            charts[name] = chart, write_chart(chart, folder, name)
    return charts


def _write_tables(results: Results, folder: Path) -> list[str]:
    for_people = {
        "verdicts": tables.verdicts_table(verdicts(results)),
        "targets": tables.targets_table(results),
        "advice": tables.advice_table(results),
        "fits": tables.fits_table(results),
    }
    for name in results.experiments:
        own = {
            f"{name}-times": tables.readable_table(results.of(name)),
            f"{name}-matrix": matrix_table(results, name),
            f"{name}-letters": letters_table(results, name),
            f"{name}-effects": tables.effects_table(results, name),
        }
        ran = any(one.records for one in results.of(name))
        for_people |= {stem: table if ran else table.head(0) for stem, table in own.items()}
    every = for_people | {  # these have too many columns for paper
        "runs": tables.runs_table(results),
        "summary": tables.summary_table(results.series.values()),
        "counters": tables.counters_table(results.records),
    }
    files = {f"{name}.csv": (as_csv, table) for name, table in every.items()}
    files |= {f"{name}.tex": (as_latex, table) for name, table in for_people.items()}
    for file, (spell, table) in files.items():
        if table.empty:
            (folder / file).unlink(missing_ok=True)
        else:
            write_atomically(folder / file, spell(table))
    return [file for file, (_, table) in files.items() if not table.empty]


def build_report(name: str) -> Path:
    """Write the study's figures, tables and page, and return their folder."""
    results = read_results(name)
    folder = project_folder() / "figures" / name
    files, charts = _write_tables(results, folder), _write_figures(results, folder)
    write_atomically(folder / "index.html", render_page(results, charts, files))
    return folder
