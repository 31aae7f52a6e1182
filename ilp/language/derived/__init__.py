"""Attributes of an example that lie in related rows: joined cells, comparisons, counts, sums and the like.

Each has one value an example, so any learner can test it like a column. `offer.derive` is the way in.
"""
