"""The version of the science."""

# Rises exactly when the golden digests in the tests change. A run verifies only on the version that made it.
ENGINE_VERSION = 1
