"""Blumenthal and Parker (2004): legged predators try to catch a prey before it leaves an open field."""
