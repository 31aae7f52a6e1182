"""Tables in files, databases and data frames. `tasks.read` is the way in."""
