"""Cells that differ only in how they were typed are one value, or else are named."""

import pytest

import ilp


def drinks(tmp_path, first, other):
    table = tmp_path / "orders.csv"
    table.write_text(f"size,drink\nsmall,{other}\nbig,{first}\nbig,{first}\n", encoding="utf-8")
    return ilp.load(table, target="drink")


@pytest.mark.parametrize("other", ["CAFÉ", " Café ", "cafe\u0301", "\uff43afé"])
def test_a_second_spelling_gives_way_to_the_commonest(tmp_path, other):
    assert drinks(tmp_path, "café", other).table.label.cells() == ["café"] * 3


def test_case_matters_in_single_letters(tmp_path):
    assert drinks(tmp_path, "a", "A").table.label.cells() == ["A", "a", "a"]


@pytest.mark.parametrize("other", ["café.", "tea"])
def test_a_stray_full_stop_is_named(tmp_path, other):
    named = [notice for notice in drinks(tmp_path, "café", other).notices if "different values" in notice]
    assert len(named) == (other != "tea")
