"""How figures embed their fonts, and the lock on matplotlib's settings."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

settings_lock = threading.RLock()  # matplotlib's settings are global, and a server draws on many threads


@contextmanager
def embedded_fonts() -> Iterator[None]:
    """TrueType in PDF and PostScript, as journals refuse Type 3. The user's settings return afterwards."""
    from matplotlib import rc_context

    with settings_lock, rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
        yield
