"""Sentences, tables and figures that show well in JupyterLab, in either theme, and on GitHub.

So the HTML is plain and sets no colour, and a figure is a PNG, which is scaled to fit the window.
"""

import base64
import html
import io
import numbers
from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from grambench.report.figures.drawing import house_style
from grambench.system.kernel import do_not_echo, shell

T = TypeVar("T")
Bundle = dict[str, str]  # one thing to show, by media type
DPI = 110
MOST_ROWS, FIRST_ROWS = 60, 10  # a longer table shows only its first rows


def markup(body: str, plain: str) -> Bundle:
    # The classes keep MathJax from reading a user's $ as a formula.
    body = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
    return {"text/html": body, "text/plain": plain}


def paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines)


class Lines(list[str]):
    """Sentences."""

    def __str__(self) -> str:
        return "\n".join(self)

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        return markup(paragraphs(self), str(self))


def _text(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return f"{int(value):,}"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def table_html(table: pd.DataFrame) -> str:
    """Words to the left and numbers to the right. An index is shown only if it has a name."""
    table = table.reset_index(drop=not table.index.name, allow_duplicates=True)
    rows = [list(table.columns), *table.itertuples(index=False)]
    sides = [
        "right" if all(_text(v)[:1] in "-0123456789" for v in column[1:]) else "left"
        for column in zip(*rows, strict=True)
    ]

    def row(values: Iterable[Any], tag: str) -> str:
        cells = zip(map(html.escape, map(_text, values)), sides, strict=True)
        inner = (f'<{tag} style="text-align:{side}">{text}</{tag}>' for text, side in cells)
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(row(values, "td") for values in rows[1:])
    return f"<table><thead>{row(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"


class Table(pd.DataFrame):
    """A DataFrame that shows its text in full, and its numbers with commas."""

    def _repr_html_(self) -> str:
        if len(self) <= MOST_ROWS:
            return markup(table_html(self), "")["text/html"]
        more = paragraphs([f"The first {FIRST_ROWS} of {len(self):,} rows."])
        return markup(table_html(self.head(FIRST_ROWS)) + more, "")["text/html"]


def whole_table(table: pd.DataFrame) -> Bundle:
    plain = f"(a table of {len(table)} rows)" if shell() else table.to_string(index=False)
    return markup(table_html(table), plain)


def picture(figure: Figure, title: str) -> Figure:
    """The figure, able to show itself. matplotlib's own can do so only through pyplot."""
    vars(figure)["_repr_mimebundle_"] = partial(_png, figure, title)
    return figure


def _png(figure: Figure, title: str, **_: object) -> Bundle:
    file = io.BytesIO()
    with house_style():
        figure.savefig(file, format="png", dpi=DPI, metadata={"Software": None})
    return {"image/png": base64.b64encode(file.getvalue()).decode(), "text/plain": title}


def show(*things: Any) -> None:
    """Show bundles, sentences or pictures now. Outside a notebook, print them."""
    for thing in things:
        bundle = thing if isinstance(thing, dict) else thing._repr_mimebundle_()
        if shell():
            shell().display_pub.publish(bundle)
        else:
            print(bundle["text/plain"])


def shown(value: T, *things: Any) -> T:
    """Show the things, and give the caller the value that they stand for."""
    show(*things)
    if shell():
        do_not_echo(value)
    return value
