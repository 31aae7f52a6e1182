"""A weighted sum of clauses, grown along the gradient of the loss. Start at `fitting`."""
