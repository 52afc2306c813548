"""Compiled kernels on disk. A cache that is damaged, full or gone costs a compilation, and nothing else.

numba's own cache watches only a kernel's own file, runs whatever bytes it finds, and numbers its files through
an index that two processes can race on. Here each kernel is one checksummed file, named for all that went into it.
"""

import hashlib
import io
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.cloudpickle import CloudPickler
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import is_jitted

# Installations share the cache, so only disuse shows that a file is nobody's.
KEPT_UNUSED_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """Stands in for the cache of one numba dispatcher."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Read now, as the files may be upgraded between this import and the first call.
        self._folder = _cache_root() / f"kernels-{_engine_digest()}"
        source = Path(function.__code__.co_filename)
        self._sources = (source.name, _folder_digest(source.parent)) if source.is_file() else None

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        context.refresh()
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(path, payload):
            return None
        with suppress(OSError):
            path.touch()
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: CompileResult) -> None:
        # A notebook has no file that would show a change, and addresses die with their process.
        if self._sources is None or compiled.library.has_dynamic_globals:
            return
        _remove_unused(self._folder.parent)
        path, payload = self._path(signature, compiled.codegen), dumps(compiled._reduce())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_checksum(path, payload) + payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self._function
        code = (self._sources, function.__module__, function.__qualname__, function.__code__.co_firstlineno)
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        target = (codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        key = (code, closure_digest(function), signature, versions, target)
        return self._folder / f"{_digest([repr(key).encode()])}.kernel"


def closure_digest(function: Callable[..., Any]) -> str:
    """Of the values that a function closes over. It is the same in every process."""
    pickled = io.BytesIO()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a helper that is defined further down
            _ConstantPickler(pickled).dump(cell.cell_contents)
    return _digest([pickled.getvalue()])


class _ConstantPickler(CloudPickler):
    def persistent_id(self, value: Any) -> Any:
        """A compiled helper would be pickled with a random id."""
        if not is_jitted(value):
            return None
        helper = value.py_func
        return helper.__module__, helper.__qualname__, helper.__code__.co_firstlineno, closure_digest(helper)


def _cache_root() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("predprey"))


@cache
def _engine_digest() -> str:
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("lanes/*.py"), *package.glob("worlds/**/*.py")])
    return _digest(path.read_bytes() for path in sources)


@cache
def _folder_digest(folder: Path) -> str:
    """Of a kernel's file and its neighbours, where a plug-in keeps its helpers."""
    return _digest(path.read_bytes() for path in sorted(folder.glob("*.py")) if os.access(path, os.R_OK))


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()


@cache
def _remove_unused(root: Path) -> None:
    """Once in a process. A running one holds its kernels in memory, so it loses nothing even if it is that old."""
    oldest, unused = time.time() - KEPT_UNUSED_SECONDS, []
    with suppress(OSError):  # another process is at it too
        for path in [*root.glob("kernels-*"), *root.glob("kernels-*/**/*")]:
            times = path.stat()
            # Looking into a folder counts as reading it.
            if max(times.st_mtime, 0 if path.is_dir() else times.st_atime) < oldest:
                unused.append(path)
    for path in sorted(unused, reverse=True):  # what is in a folder comes before it
        with suppress(OSError):
            (path.rmdir if path.is_dir() else path.unlink)()
