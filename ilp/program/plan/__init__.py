"""A table's rules as expressions over its cells, which arrays or SQL work out. Start at `unfolding`."""
