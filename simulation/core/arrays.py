"""Array type names, and the one way in which arrays are stored."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Above the largest history or checkpoint that a config can make.
MAX_UNPACKED_BYTES = 600_000_000


def pack(arrays: Mapping[str, Array], *, compress: bool = False) -> bytes:
    """Arrays as the bytes of an .npz file."""
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    """The arrays of an .npz file. Raises ValueError for anything else, pickles included."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
            return {
                entry.filename.removesuffix(".npy"): _read(archive, entry) for entry in archive.infolist()
            }
    except ValueError:
        raise
    except Exception as error:  # zipfile, zlib and NumPy's header parser each fail in several ways
        raise ValueError(f"it is not a whole .npz file ({error})") from error


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Array:
    with archive.open(entry) as member:
        # Without a size, zipfile would inflate all of a member that lies about its own.
        return np.lib.format.read_array(io.BytesIO(member.read(entry.file_size)), allow_pickle=False)
