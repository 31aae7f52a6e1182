"""Tries every clause, cheapest first. Start at `search`."""
