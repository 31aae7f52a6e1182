"""Chooses the features that weighted learners, and the beam, are offered. Start at `table`."""
