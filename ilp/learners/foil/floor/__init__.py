"""The floor under the heuristics: every short clause is tried. Start at `search`."""
