"""The Jupyter kernel that we may be running in. Outside one, nothing here loads IPython."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def shell() -> Any:
    """IPython's shell if this is a notebook's kernel, or else None."""
    found = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return found if hasattr(found, "kernel") else None


def source_name(file: str) -> str:
    """What the user calls a source file: "Cell In[3]", if it is a cell."""
    label = shell().compile.format_code_name(file) if shell() else None
    return " ".join(label) if label else file


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A line below the cell that can be rewritten, and is gone at the end."""
    if not shell():
        yield lambda text: None
        return
    from IPython import display

    handle: Any = display.DisplayHandle()  # type: ignore[no-untyped-call]
    handle.display({"text/plain": ""}, raw=True)
    try:
        yield lambda text: handle.update({"text/plain": text}, raw=True)
    finally:
        handle.update({"text/plain": ""}, raw=True)


def do_not_echo(value: object) -> None:
    """Keep the running cell from showing a value again because it ends with it."""
    ipython = shell()
    printers = ipython.display_formatter.ipython_display_formatter.singleton_printers
    printers[id(value)] = lambda _: None

    def forget() -> None:
        printers.pop(id(value), None)
        ipython.events.unregister("post_execute", forget)

    ipython.events.register("post_execute", forget)
