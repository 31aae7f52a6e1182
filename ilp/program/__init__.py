"""What every learner returns and every command reads, and its Prolog text."""
