"""FOIL as a classifier of a table's rows."""
