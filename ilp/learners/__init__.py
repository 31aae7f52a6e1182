"""The learners. Each is a function `learn(task, options, run) -> Program`."""
