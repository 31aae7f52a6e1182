"""The programs that are one edit away from a given one, and running many of them at once."""
