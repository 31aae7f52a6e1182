"""The default search. Start at `portfolio`."""
