"""Features: goals that give each example at most one value, which any learner can test like a column."""
