"""Functions from inputs with their outputs, by program synthesis. Start at `proposal`."""
