"""Predicting a number: by a short list of rules, or by a sum of weighted clauses. Start at `problem`."""
