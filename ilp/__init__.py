"""Inductive logic programming on SWI-Prolog."""
