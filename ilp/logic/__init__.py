"""Terms, clauses, theories and the one Prolog printer. Pure: no I/O, no Prolog."""
