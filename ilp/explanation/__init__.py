"""Proofs, why a rule was not learned, and hints at slips in the data."""
