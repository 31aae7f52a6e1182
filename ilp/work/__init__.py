"""A run's clock, its events, and the counting of its work."""
