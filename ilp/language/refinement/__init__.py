"""Proposes the specialisations of a clause, each with the examples that it covers. Start at `refiner`."""
