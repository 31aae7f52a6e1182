"""Running rules in Prolog: measuring, testing, cross-validating and explaining them."""
