"""Timings of the product. `python -m benchmarks` prints them all as one table."""
