"""Boosted trees of tests, and the few clauses that say nearly what they do. Start at `fitting`."""
