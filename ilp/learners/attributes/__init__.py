"""What the learners over attributes share."""
