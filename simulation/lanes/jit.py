"""How kernels are compiled. Both decorators take closures, whose variables become compile-time constants."""

from collections.abc import Callable
from typing import Any

import numba

from simulation.lanes.kernel_cache import KernelCache, closure_digest

# No reference counts and no division checks: kernels allocate nothing and raise nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a helper into each kernel that calls it. Python must not call it."""
    compiled: Callable[..., Any] = _compiled(function, forceinline=True, no_cpython_wrapper=True)
    return compiled


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled: Any = _compiled(function, nogil=True)
    compiled._cache = KernelCache(function)
    return compiled


def _compiled(function: Callable[..., Any], **options: bool) -> Any:
    # numba tells namesakes apart by a counter, so two that were cached by two processes could share a symbol.
    if function.__closure__:
        function.__qualname__ += f"_{closure_digest(function)}"
    return numba.njit(**options, **_OPTIONS)(function)
