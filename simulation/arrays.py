"""Array type names, and the one way in which arrays are stored."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# What a few megabytes of zip may unpack to is otherwise unbounded.
MAX_UNPACKED_BYTES = 2**31


def pack(arrays: Mapping[str, Array], *, compress: bool = False) -> bytes:
    """Arrays as the bytes of an .npz file."""
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    """The arrays of an .npz file. Raises ValueError for anything else, pickles included."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as archive:
            if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB")
            return {name: np.asarray(archive[name]) for name in archive.files}
    except ValueError:
        raise
    except Exception as error:  # zipfile, zlib and NumPy's header parser each fail in several ways
        raise ValueError(f"it is not a whole .npz file ({error})") from error
