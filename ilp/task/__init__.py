"""What is to be learned: background, examples and bias."""
