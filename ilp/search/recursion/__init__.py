"""Recursive programs and patterns from sparse examples. Start at `proposal`."""
