"""Bundles: an experiment as one zip file, to move it, keep it or check it. Nothing here uses the database."""
