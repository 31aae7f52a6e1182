"""The searches that propose programs, the standings that rank them, and the schedule of their turns."""
