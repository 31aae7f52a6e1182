"""The theories that compete with the best one, and the cases that would decide between them."""
