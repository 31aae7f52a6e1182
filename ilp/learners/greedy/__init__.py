"""FOIL as in the textbook."""
