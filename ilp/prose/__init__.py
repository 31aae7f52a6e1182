"""Clauses as people read them: named variables, plain comparisons, and a sentence for each."""
