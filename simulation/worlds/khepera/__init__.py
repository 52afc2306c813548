"""Nitschke (2005): wheeled predators in a walled arena try to immobilise faster prey."""
