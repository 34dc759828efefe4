"""Write executed copies of the notebooks to docs/executed/, for readers with nothing installed.

Those in MEASURING run on Hadoop now. The others read our stored studies, and measure nothing.
"""

import base64
import io
import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from grambench.study import notebooks
from grambench.system.workspace import open_workspace
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
READING = {"name": "appendix", "measure": False}
# The stored n-grams are of whole books, whose commonest are those of Gutenberg's licence.
MEASURING = ("start", "crossing", "ngrams")
PARAMETERS = {name: {} for name in MEASURING} | {"report": {"name": "published"}}
NOTE = (
    "*This is an executed copy of [{name}](../../notebooks/{name}){source}. "
    "To run it yourself, see [Notebooks](../notebooks.md).*"
)
SOURCE = ", which shows [our own runs](../studies.md#our-two-studies)"


def smaller(png: str) -> str:
    """A figure has few colours, so a palette keeps it at a third of the size."""
    image, file = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def for_reading(notebook: dict, name: str) -> dict:
    """Without papermill's clocks and the emptied progress lines, and with a note on top."""
    del notebook["metadata"]["papermill"]
    for number, cell in enumerate(notebook["cells"]):
        cell["id"], cell["metadata"] = f"cell-{number}", {"tags": cell["metadata"]["tags"]}
        if source := cell["source"]:  # papermill ends its own cell with a line that ruff refuses
            source[-1] = source[-1].removesuffix("\n")
        for output in list(cell.get("outputs", [])):
            if "image/png" in (data := output.get("data", {})):
                data["image/png"] = smaller(data["image/png"])
            elif data and not any(data.values()):
                cell["outputs"].remove(output)
    note = NOTE.format(name=name, source="" if Path(name).stem in MEASURING else SOURCE)
    first = {"cell_type": "markdown", "id": "note", "metadata": {}, "source": [note]}
    return notebook | {"cells": [first, *notebook["cells"]]}


def main(names: list[str]) -> None:
    (target := ROOT / "docs/executed").mkdir(exist_ok=True)
    # In a folder of its own, the report notebook leaves figures/ alone.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), open_workspace() as workspace:
        Path("results").mkdir()
        for study in ("published", "appendix"):
            Path("results", study).symlink_to(ROOT / "results" / study)
        for source in sorted(ROOT.glob("notebooks/*.ipynb")):
            if names and source.stem not in names:
                continue
            copy = Path(source.name)
            notebooks.execute(source, copy, PARAMETERS.get(source.stem, READING), workspace)
            tidy = for_reading(json.loads(copy.read_bytes()), source.name)
            text = json.dumps(tidy, indent=1, ensure_ascii=False) + "\n"
            (target / source.name).write_text(text, encoding="utf-8")
            print(f"Wrote docs/executed/{source.name}")


if __name__ == "__main__":
    main(sys.argv[1:])
