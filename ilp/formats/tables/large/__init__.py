"""Databases that are too large to read whole: what their engine is asked, and the sample that it gives."""
