"""A finished team, and the questions that can be put to it."""
