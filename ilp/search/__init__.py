"""What the searches share: examples, covering, gain, the cost of a clause, limits and the count of work."""
