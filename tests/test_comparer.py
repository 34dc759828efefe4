"""When two answers are the same."""

import pytest
from grambench.count.comparer import differences
from hypothesis import given, settings
from hypothesis import strategies as st


def rows(text):
    return sorted(line.encode() + b"\n" for line in text.split(";") if line)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a\t0.0009717624383576005", "a\t9.717624383576005E-4", True),
        ("a\t0.3000000000000001", "a\t0.3", True),
        ("a\t0.12345678949999", "a\t0.12345678950001", True),  # rounding would part these
        ("a\t3;a\t10", "a\t10.0;a\t3.0", True),
        ("a\t[1.0, 2]", "a\t[1, 2.0]", True),
        ("a,0.5;b,1e-1", "b,0.1;a,5E-1", True),
        ("a\t0.10000000000000002 1;a\t0.1 2", "a\t0.1 1;a\t0.10000000000000002 2", True),
        ("a\t0.30000001", "a\t0.3", False),
        ("a\t10000000000", "a\t10000000001", False),
        ("1.10\t1", "1.1\t1", False),
        ("a\tv1.10", "a\tv1.1", False),
        ("a\t1;a\t1", "a\t1", False),
        ("a\t1", "a", False),
        ("a\t1", "", False),
    ],
)
def test_numbers_are_numbers_and_keys_are_text(one, other, same):
    assert (list(differences(rows(one), rows(other))) == []) == same


ROWS = st.lists(st.tuples(st.sampled_from(["a", "a b", "ab", "a\x01", ""]), st.integers(0, 3)))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(ROWS, ROWS)
def test_just_the_keys_whose_values_differ_are_found(one, other):
    def values(pairs, key):
        return sorted(value for own, value in pairs if own == key)

    ours = sorted(f"{key}\t{value}\n".encode() for key, value in one)
    theirs = sorted(f"{key}\t{value:e}\n".encode() for key, value in other)
    changed = {key for key, _ in one + other if values(one, key) != values(other, key)}
    assert {found.key.decode() for found in differences(ours, theirs)} == changed
