"""Covering by beam search. Start at `rounds`."""
