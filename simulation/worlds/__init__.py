"""The worlds. Each folder here defines one, and is found by its settings class."""
