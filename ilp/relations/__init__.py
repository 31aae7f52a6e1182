"""Which examples a clause covers: by Prolog query, and by columns."""
