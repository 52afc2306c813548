"""The container: a zip file whose manifest gives its version and a checksum of every other file.

A bundle may come from anyone. Its files are read into memory one at a time, within stated limits, and no
name in it ever becomes a path on disk.
"""

import copy
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from pydantic import BaseModel, ValidationError

FORMAT = "predprey bundle"
VERSION = 1
MANIFEST = "manifest.json"

MIB = 2**20
MAX_FILE_BYTES = 512 * MIB
MAX_JSON_BYTES = 32 * MIB  # parsed, JSON takes several times its size
MAX_UNPACKED_BYTES = 8192 * MIB
MAX_DIRECTORY_BYTES = 16 * MIB  # a zip's list of files; that of 10,000 runs takes 6 MiB
# Real bundles unpack to less than ten times their size.
MAX_EXPANSION = 100
SMALL_BYTES = 64 * MIB  # which any bundle may unpack to


class BundleError(Exception):
    """Why a bundle was refused, in words for the user."""

    def __init__(self, reason: str) -> None:
        # It may quote the bundle, and may end up in a terminal.
        super().__init__("".join(letter if letter.isprintable() else "?" for letter in reason))


class _Header(BaseModel):
    """What every version of the manifest has."""

    format: str
    version: int


class _Manifest(_Header):
    sha256: dict[str, str]


def write_archive(file: IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    checksums = {}
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: bytes) -> None:
            # A bare ZipInfo has no date, so the same experiment always gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=3)

        for name, data in files:
            add(name, data)
            checksums[name] = hashlib.sha256(data).hexdigest()
        add(
            MANIFEST,
            json.dumps({"format": FORMAT, "version": VERSION, "sha256": checksums}, indent=1).encode(),
        )


class Archive:
    """An open bundle. Making one checks its size, its version and every checksum."""

    def __init__(self, file: IO[bytes]) -> None:
        packed = file.seek(0, io.SEEK_END)
        self._zip = _open_zip(file)
        self._reserved = 0
        self._reserve(self._zip, min(MAX_UNPACKED_BYTES, SMALL_BYTES + MAX_EXPANSION * packed))
        self._checksums = self._manifest().sha256
        self._check_files()

    def __contains__(self, name: str) -> bool:
        return name in self._checksums

    def read(self, name: str) -> bytes:
        if name not in self:
            raise BundleError(f"The bundle is incomplete: it has no {name}.")
        return self._read(name)

    def admit_arrays(self, name: str) -> None:
        """An .npz file is a zip of its own, so count what it unpacks to before anything unpacks it."""
        try:
            arrays = _open_zip(io.BytesIO(self.read(name)))
        except _NotAZip:
            raise BundleError(f"{name} in the bundle is not an .npz file.") from None
        self._reserve(arrays, MAX_UNPACKED_BYTES)
        for entry in arrays.infolist():
            _unpacked(arrays, entry)

    def _reserve(self, archive: zipfile.ZipFile, allowed: int) -> None:
        for entry in archive.infolist():
            limit = MAX_JSON_BYTES if entry.filename.endswith(".json") else MAX_FILE_BYTES
            if entry.file_size > limit:
                raise _too_large(f"{entry.filename[:80]!r} in it unpacks", entry.file_size, limit)
            self._reserved += entry.file_size
        if self._reserved > allowed:
            raise _too_large("it unpacks", self._reserved, allowed)

    def _manifest(self) -> _Manifest:
        not_ours = BundleError(f"This zip file is not a bundle: it has no {MANIFEST} of predprey's.")
        if MANIFEST not in self._zip.namelist():
            raise not_ours
        text = self._read(MANIFEST)
        try:
            header = _Header.model_validate_json(text)
            if header.format != FORMAT:
                raise not_ours
            if header.version > VERSION:
                raise BundleError(
                    f"The bundle was made by a newer predprey: its format is version {header.version}, and "
                    f"this one reads up to version {VERSION}. Upgrade predprey to open it."
                )
            return _Manifest.model_validate_json(text)
        except ValidationError:
            raise not_ours from None

    def _check_files(self) -> None:
        names = [entry.filename for entry in self._zip.infolist() if not entry.is_dir()]
        present = set(names) - {MANIFEST}
        if len(names) != len(present) + 1:
            raise BundleError("The bundle has been altered: it holds two files of one name.")
        if missing := self._checksums.keys() - present:
            raise BundleError(f"The bundle has been altered: {min(missing)[:80]!r} was taken out.")
        if added := present - self._checksums.keys():
            raise BundleError(f"The bundle has been altered: {min(added)[:80]!r} was added.")
        for name, checksum in self._checksums.items():
            if hashlib.sha256(self._read(name)).hexdigest() != checksum:
                raise BundleError(f"The bundle has been altered: {name[:80]!r} doesn't match its checksum.")

    def _read(self, name: str) -> bytes:
        return _unpacked(self._zip, self._zip.getinfo(name))


class _NotAZip(BundleError):
    pass


class _ShortReads:
    """zipfile reads a zip's whole list of files in one go, and makes an object of each, however many."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.opening = True

    def read(self, size: int = -1) -> bytes:
        if self.opening and size > MAX_DIRECTORY_BYTES:
            raise BundleError("The bundle is too large: it lists more files than any experiment has.")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    guarded: Any = _ShortReads(file)
    with _zip_errors(
        _NotAZip("This is not a whole zip file. If it is a bundle, it was cut short or damaged.")
    ):
        archive = zipfile.ZipFile(guarded)
        # In a bundle that has lost its end, zipfile finds the end of the last .npz file instead.
        if min((entry.header_offset for entry in archive.infolist()), default=0):
            raise zipfile.BadZipFile
    guarded.opening = False
    # zipfile cannot bound what the other methods unpack to.
    if any(
        entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in archive.infolist()
    ):
        raise BundleError("The bundle has been altered: it is compressed in a way that bundles are not.")
    return archive


def _unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """A file that is as long as it says. zipfile alone inflates any excess, and then silently drops it."""
    longer = copy.copy(entry)
    longer.file_size += 1
    with _zip_errors(BundleError(f"The bundle is damaged: {entry.filename[:80]!r} cannot be unpacked.")):
        with archive.open(longer) as file:
            data = file.read(longer.file_size)
        if len(data) != entry.file_size:
            raise zipfile.BadZipFile
    return data


@contextmanager
def _zip_errors(refusal: BundleError) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError):
        raise refusal from None


def _too_large(subject: str, size: int, limit: int) -> BundleError:
    return BundleError(
        f"The bundle is too large: {subject} to {size / MIB:,.0f} MiB, and the limit is {limit / MIB:,.0f} MiB."
    )
