"""The finished experiments that a new installation starts with: a config each, and the bundle evolved from it."""

from pathlib import Path

FOLDER = Path(__file__).parent
