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
# Release 0.1.0 put this in every file when it ran on NumPy 2.0 or 2.1.
_STRAY_ARRAY = "allow_pickle.npy"


def pack(arrays: Mapping[str, Array], *, compress: bool = False) -> bytes:
    """Arrays as the bytes of an .npz file."""
    # Not `allow_pickle=False`, which NumPy before 2.2 takes for one more array.
    if pickled := [name for name, array in arrays.items() if np.asarray(array).dtype.hasobject]:
        raise ValueError(f"{pickled[0]} holds Python objects, and only plain arrays can be stored.")
    buffer, named = io.BytesIO(), dict[str, Any](arrays)
    (np.savez_compressed if compress else np.savez)(buffer, **named)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Array]:
    """The arrays of an .npz file. Raises ValueError for anything else, pickles included."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
            entries = [entry for entry in archive.infolist() if entry.filename != _STRAY_ARRAY]
            return {entry.filename.removesuffix(".npy"): _read(archive, entry) for entry in entries}
    except ValueError:
        raise
    except Exception as error:  # zipfile, zlib and NumPy's header parser each fail in several ways
        raise ValueError(f"it is not a whole .npz file ({error})") from error


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Array:
    with archive.open(entry) as member:
        # Without a size, zipfile would inflate all of a member that lies about its own.
        return np.lib.format.read_array(io.BytesIO(member.read(entry.file_size)), allow_pickle=False)
