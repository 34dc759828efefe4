"""`check`, for a caller in Python."""

import html
from collections.abc import Sequence

import pandas as pd

from grambench.catalog import request
from grambench.coach.bench import Conditions, gathered
from grambench.coach.check import check_model, check_program
from grambench.coach.verdict import RULED_OUT, Checked, Tried
from grambench.count.places import Places
from grambench.notebook.one_run import kernels_jvm, local_inputs, own_engine
from grambench.notebook.output import Bundle, Table, markup, table_html
from grambench.options import STUDY_OPTIONS
from grambench.system.kernel import status_line
from grambench.system.workspace import open_workspace


class JobCheck:
    """`right` is whether the job passed, and `trials` is a DataFrame of what was tried."""

    def __init__(self, checked: Checked, call: str) -> None:
        self.right, self._tried = checked.right, checked.tried
        self._conclusion = checked.conclusion(lambda trial: f'{call}, trial="{trial}").answer')
        rows = [
            (one.trial, one.outcome, one.why if one.outcome == RULED_OUT else one.about)
            for one in checked.tried
        ]
        self.trials = Table(pd.DataFrame(rows, columns=["trial", "outcome", "what was tried"]))

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return "\n".join([*map(str, self._tried), "", self._conclusion]).strip()

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        table = table_html(self.trials) if self._tried else ""
        text = f'<pre style="white-space:pre-wrap">{html.escape(self._conclusion)}</pre>'
        return markup(table + text, repr(self))


def check_job(
    job: object,
    paths: list[str],
    /,
    *,
    against: object = None,
    reducers: int | None = None,
    settings: object = None,
    arguments: Sequence[str] = (),
    files: Sequence[str] = (),
    encoding: str = "utf-8",
    timeout: float | None = None,
) -> JobCheck:
    _, options = request(None, {"reducers": reducers, "settings": settings})
    timeout_s = None if timeout is None else STUDY_OPTIONS["timeout"].read(timeout)
    with open_workspace() as space, status_line() as write:
        engine, model = own_engine(job, arguments, files, space.subfolder("job")), None
        places = Places(local_inputs(paths, space.subfolder("text")), encoding)

        def tell(tried: Tried) -> None:
            write(f"Checking {engine.name}… {tried.trial}: {tried.outcome}")

        write(f"Checking {engine.name}…")
        with gathered(places) as source:
            conditions = Conditions(source, options, kernels_jvm(), timeout_s)
            if against is not None:
                theirs = own_engine(against, arguments, files, space.subfolder("job"))
                model = check_model(theirs, conditions, space.subfolder("model"))
            checked = check_program(engine, conditions, model, tell)
    given = options | {"arguments": arguments, "files": files}
    if encoding != "utf-8":
        given["encoding"] = encoding
    words = [getattr(job, "__name__", None) or repr(job), repr(paths if paths[1:] else paths[0])]
    words += [f"{name}={value!r}" for name, value in given.items() if value]
    return JobCheck(checked, f"run_job({', '.join(words)}")
