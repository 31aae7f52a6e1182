"""A database as a language, with a call for each link and each cell. Start at `space`."""
