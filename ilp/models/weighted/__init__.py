"""Rules for noisy data: FOIL's covering over weighted examples, with their length chosen by validation."""
