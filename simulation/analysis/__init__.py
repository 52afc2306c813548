"""Statistics, tables and figures of runs."""
