"""Golem: clauses from specific to general, by least general generalisation."""
