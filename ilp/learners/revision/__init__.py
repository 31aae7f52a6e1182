"""Theory revision: the fewest changes to a user's rules that fit the examples."""
