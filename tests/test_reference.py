"""A large reference is the native answer, which Python checks by adding up."""

from collections import Counter
from pathlib import Path

import pytest
from grambench.catalog import request
from grambench.corpus.inputs import Source
from grambench.count import reference
from grambench.count.audit import adds_up
from grambench.engines import get_engine
from grambench.errors import GrambenchError
from grambench.system.workspace import open_workspace
from hypothesis import given, settings
from hypothesis import strategies as st

RIGHT = "be or\t1\nnot to\t1\nor not\t1\nto be\t2\n"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reference, "cache_folder", Path.cwd)


def source(text="\ufeffTo be, or not to be\r\n") -> Source:
    Path("text").write_text(text, encoding="utf-8")
    return Source("text", [Path("text").absolute()])


def passes(*parts: str, text: Source | None = None, n=2) -> bool:
    for number, part in enumerate(parts):
        Path(f"part-{number}").write_text(part, encoding="utf-8")
    return adds_up(Path.cwd(), request("ngrams", {"n": n})[0], text or source())


def test_the_right_answer_adds_up_in_any_number_of_parts():
    assert passes(RIGHT)
    assert passes(RIGHT[:8], "", RIGHT[8:])


@pytest.mark.parametrize(
    "parts",
    [
        [""],
        [RIGHT.replace("\t2", "\t3")],
        [RIGHT.replace("be or\t1", "be or\t2").replace("to be\t2", "to be\t1")],
        [RIGHT.replace("not to", "not too")],
        [RIGHT.replace("to be\t2", "to be\t1\nto be\t1")],
        [RIGHT[8:], RIGHT[:8]],
        [RIGHT + "z z\t0\n"],
        [RIGHT.replace("\t2", "\t02")],
        [RIGHT.replace("\t2", "\t 2")],
        [RIGHT.replace("\n", "\t", 1)],
        [RIGHT[:-1]],
    ],
)
def test_no_other_answer_does(parts):
    assert not passes(*parts)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["a", "ab", "é", "0"]))), st.integers(1, 5))
def test_any_true_count_adds_up(lines, n):
    grams = Counter(" ".join(own[i : i + n]) for own in lines for i in range(len(own) - n + 1))
    rows = "".join(f"{gram}\t{count}\n" for gram, count in sorted(grams.items()))
    assert passes(rows, text=source("\n".join(map(" ".join, lines))), n=n)


def work_out(monkeypatch, options, spoil=False) -> list[str]:
    """The engines that counted, on a text that passes for large."""
    engines = []

    def counting(engine, run):
        engines.append(engine.name)
        engine.run(run)
        for part in run.output.glob("part-*") if spoil and engine.name == "native" else ():
            part.write_text(RIGHT.replace("\t2", "\t3"))

    monkeypatch.setattr(reference, "LARGE_BYTES", 1)
    monkeypatch.setattr(reference, "run_count", counting)
    count = request("ngrams", {"n": 2, **options})[0]
    with open_workspace() as workspace:
        found = reference.Reference(count, source(), workspace, get_engine("native"))
        found.work_out()
    assert found.answer.top[0] == ("to be", 2)
    return engines


def test_python_counts_a_large_text_only_if_rows_are_left_out(monkeypatch):
    assert work_out(monkeypatch, {}) == ["native"]
    assert work_out(monkeypatch, {}) == []
    assert work_out(monkeypatch, {"top": 1}) == ["native", "python"]
    assert work_out(monkeypatch, {"min_count": 2}) == ["native", "python"]


def test_a_native_answer_that_does_not_add_up_is_no_reference(monkeypatch):
    with pytest.raises(
        GrambenchError, match=r"no reference answer: python counted 'to be' 2 times"
    ):
        work_out(monkeypatch, {}, spoil=True)
