"""Rules on a database that is too large to read whole: it runs them itself, as SQL."""
