"""Cells that differ only in how they were typed are named, not silently taken for two values."""

import pytest

import ilp


@pytest.mark.parametrize("other", ["CAFÉ", "café.", "cafe\u0301", "\uff43afé", "tea"])
def test_a_second_spelling_is_named(tmp_path, other):
    table = tmp_path / "orders.csv"
    table.write_text(f"size,drink\nbig,café\nsmall,{other}\nbig,café\n", encoding="utf-8")
    named = [notice for notice in ilp.load(table, target="drink").notices if "different values" in notice]
    assert len(named) == (other != "tea")
