"""Progress, trace, summary and the HTML page: what users read about a run."""
