"""A classifier as SQL. `query.select` is the way in."""
