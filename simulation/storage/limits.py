"""Bounds on what a stored experiment may hold. It may come from anyone."""

MIB = 2**20
MAX_FILE_BYTES = 512 * MIB
MAX_JSON_BYTES = 32 * MIB  # parsed, JSON takes several times its size
MAX_UNPACKED_BYTES = 8192 * MIB
MAX_DIRECTORY_BYTES = 16 * MIB  # a zip's list of files; that of 10,000 runs takes 7 MiB
# Real bundles unpack to less than ten times their size.
MAX_EXPANSION = 100
SMALL_BYTES = 64 * MIB  # which any bundle may unpack to
MAX_NOTES_CHARACTERS = 20_000
