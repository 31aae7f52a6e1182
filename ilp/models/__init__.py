"""Puts clauses together into a program, and validates it. Start at `portfolio`."""
