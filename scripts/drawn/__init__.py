"""Families of random tasks, each drawn with a true program. `drawn_programs.py` runs them."""
