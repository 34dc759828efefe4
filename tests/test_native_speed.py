"""The experiment of `make speed`. Its times mean nothing here, so none is looked at."""

import os
import re
import sys
from pathlib import Path

from grambench.formats.experiments import load_experiment
from grambench.formats.records import read_record

ROOT = Path(__file__).parents[1]


def test_the_targets_on_hadoop_are_the_rows_of_their_table():
    page = (ROOT / "docs/speed.md").read_text(encoding="utf-8")
    claims = load_experiment(ROOT / "experiments/speed-hadoop.yml").hypotheses
    bounds = [f"at most {claim.at_most:g}" for claim in claims]
    assert re.findall(r"\| (at (?:least|most) [\d.]+) \|", page) == bounds
    assert all(claim.target for claim in claims)


def test_each_kind_of_vector_counts_rightly_or_is_skipped(grambench, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # as the Makefile's
    for vector in ("avx2", "avx512"):
        words = ["run", f"speed/letters-{vector}", "--name", vector, "--scale", "0.0001"]
        grambench(*words, env={"PATH": path})
        (file,) = (tmp_path / "results" / vector / "runs").glob("*.json")
        record = read_record(file)
        assert record.status == "ok" or (record.status == "skipped" and vector in record.reason)
