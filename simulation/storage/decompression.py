"""Unpacks a file of a zip, and never to more than its stated size. Raises what zipfile raises."""

import bz2
import copy
import lzma
import zlib
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from simulation.storage import limits

# zipfile reads these piece by piece. Any other it unpacks in one go, to whatever size.
BOUNDED_BY_ZIPFILE = (ZIP_STORED, ZIP_DEFLATED)
METHODS = (*BOUNDED_BY_ZIPFILE, ZIP_BZIP2, ZIP_LZMA)

_LZMA_PROPERTIES = slice(4, 9)  # of a packed file, whose stream follows them
_LZMA_UNKNOWN_SIZE = b"\xff" * 8


def unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.compress_type in BOUNDED_BY_ZIPFILE:
        # With one byte more, or zipfile would silently drop any excess.
        data = _read(archive, copy.copy(entry), entry.file_size + 1)
    else:
        data = _decompressed(archive, entry)
    if len(data) != entry.file_size:
        raise BadZipFile
    return data


def _decompressed(archive: ZipFile, entry: ZipInfo) -> bytes:
    as_stored = copy.copy(entry)
    as_stored.compress_type = ZIP_STORED
    del as_stored.CRC  # it is that of the unpacked bytes
    packed = _read(archive, as_stored, min(entry.compress_size, limits.MAX_FILE_BYTES))
    if entry.compress_type == ZIP_BZIP2:
        data = bz2.BZ2Decompressor().decompress(packed, entry.file_size)
    else:
        alone = packed[_LZMA_PROPERTIES] + _LZMA_UNKNOWN_SIZE + packed[_LZMA_PROPERTIES.stop :]
        try:
            decompressor = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=limits.MAX_FILE_BYTES)
            data = decompressor.decompress(alone, entry.file_size)
        except lzma.LZMAError:
            raise BadZipFile from None
    if zlib.crc32(data) != entry.CRC:
        raise BadZipFile
    return data


def _read(archive: ZipFile, entry: ZipInfo, most: int) -> bytes:
    entry.file_size = most
    with archive.open(entry) as file:
        return file.read(most)
