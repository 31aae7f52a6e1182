"""The SWI-Prolog worker and its client. Only the worker imports pyswip."""


def prestart() -> None:
    """Start a worker for the next background to take, so that it boots while NumPy is imported."""
    from ilp.engine.process import keep_spare

    keep_spare()
