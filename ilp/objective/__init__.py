"""How good a program is, as one number. Start at `score`."""
