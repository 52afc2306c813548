"""How kernels are compiled and cached."""

import contextlib
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

# No reference counts and no division checks: kernels allocate nothing and raise nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a helper into each kernel that calls it. Python must not call it."""
    compiled: Callable[..., Any] = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return compiled


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
    try:
        with contextlib.suppress(RuntimeError):  # nowhere to write, so each process compiles for itself
            compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = users_folder
    return compiled


@cache
def _cache_folder() -> Path:
    """Named for all the sources that kernels draw on, as numba itself watches only a kernel's own file."""
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("lanes/*.py"), *package.glob("worlds/*/*.py")])
    fingerprint = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("predprey")) / f"kernels-{fingerprint}"
