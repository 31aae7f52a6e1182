"""The SWI-Prolog worker and its client."""
