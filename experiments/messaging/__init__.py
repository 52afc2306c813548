"""Hints to other processes. The database is the truth, so a lost one only delays."""
