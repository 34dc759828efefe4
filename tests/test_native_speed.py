"""The experiment of `make speed`. Its times mean nothing here, so none is looked at."""

import os
import sys
from pathlib import Path

from grambench.formats.records import read_record


def test_each_kind_of_vector_counts_rightly_or_is_skipped(grambench, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # as the Makefile's
    for vector in ("avx2", "avx512"):
        words = ["run", f"speed/letters-{vector}", "--name", vector, "--scale", "0.0001"]
        grambench(*words, env={"PATH": path})
        (file,) = (tmp_path / "results" / vector / "runs").glob("*.json")
        record = read_record(file)
        assert record.status == "ok" or (record.status == "skipped" and vector in record.reason)
