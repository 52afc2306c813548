"""An experiment's files in a zip: a bundle, whose manifest has a checksum of each, or a folder that someone zipped.

A zip may come from anyone. Its files are read into memory one at a time, within stated limits, and no name in
it ever becomes a path on disk.
"""

import hashlib
import io
import json
import posixpath
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from pydantic import BaseModel, ValidationError

from simulation.storage import layout, limits
from simulation.storage.decompression import BOUNDED_BY_ZIPFILE, METHODS, unpacked
from simulation.storage.errors import StorageError
from simulation.storage.files import Files

_FORMAT_NAME = "predprey bundle"
# What file managers add to a folder, or to a zip of one.
_LITTER = ("__MACOSX", ".DS_Store", "._", "Thumbs.db", "desktop.ini")
_ENCRYPTED = 0x1


class _Manifest(BaseModel):
    format: str
    version: int
    sha256: dict[str, str] = {}


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def has_manifest(files: Files) -> bool:
    """A bundle's, and not some other file of that name."""
    return layout.MANIFEST in files and f'"{_FORMAT_NAME}"'.encode() in files.read(layout.MANIFEST)


def write_archive(file: IO[bytes], files: Iterable[tuple[str, bytes]]) -> None:
    checksums = {}
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: bytes) -> None:
            # A bare ZipInfo has no date, so the same experiment always gives the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)

        for name, data in files:
            add(name, data)
            checksums[name] = checksum(data)
        manifest = _Manifest(format=_FORMAT_NAME, version=layout.FORMAT, sha256=checksums)
        add(layout.MANIFEST, json.dumps(manifest.model_dump(), indent=1).encode())


class Archive(Files):
    """An open zip. Making one checks its size and its list of files, and reading a file checks its checksum."""

    def __init__(self, file: IO[bytes], title: str = "The zip file") -> None:
        self.title = title
        packed = file.seek(0, io.SEEK_END)
        self._zip = self._open(
            file,
            METHODS,
            f"{title} is not a whole zip file: it was cut short, is damaged, or is no zip at all.",
        )
        self._reserved = 0
        self._admitted: set[str] = set()
        self._reserve(
            self._zip, min(limits.MAX_UNPACKED_BYTES, limits.SMALL_BYTES + limits.MAX_EXPANSION * packed)
        )
        entries = self._named_entries()
        root = self._root(entries)
        self._entries = {name.removeprefix(root): entries[name] for name in entries if name.startswith(root)}
        self._checksums: dict[str, str] = {}
        if manifest := self._manifest():
            # A bundle in a folder of its own was unpacked and zipped again, and may have gathered strays.
            self._seal(manifest.sha256, strays_allowed=bool(root))

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def in_runs(self) -> set[str]:
        return {name.split("/")[1] for name in self._entries if name.startswith("runs/")}

    def check(self) -> None:
        for name in self._checksums:
            self._read(name)

    def _size(self, name: str) -> int:
        return self._entries[name].file_size

    def _read(self, name: str) -> bytes:
        data = self._unpacked(self._zip, self._entries[name])
        if self.sealed and checksum(data) != self._checksums[name]:
            raise self._altered(f"{name[:80]!r} doesn't match its checksum")
        if name.endswith(".npz") and name not in self._admitted:
            self._admit_arrays(name, data)
        return data

    def _admit_arrays(self, name: str, data: bytes) -> None:
        """An .npz file is a zip of its own, so count what it unpacks to before NumPy gives it to zipfile."""
        refusal = f"{self.title} is damaged: {name[:80]!r} is not an .npz file."
        arrays = self._open(io.BytesIO(data), BOUNDED_BY_ZIPFILE, refusal)
        self._reserve(arrays, limits.MAX_UNPACKED_BYTES)
        for entry in arrays.infolist():
            self._unpacked(arrays, entry)
        self._admitted.add(name)

    def _reserve(self, archive: zipfile.ZipFile, allowed: int) -> None:
        for entry in archive.infolist():
            self._limit(f"{entry.filename[:80]!r} in it unpacks", entry.file_size, limits.MAX_FILE_BYTES)
            self._reserved += entry.file_size
        self._limit("it unpacks", self._reserved, allowed)

    def _named_entries(self) -> dict[str, zipfile.ZipInfo]:
        entries = {}
        for entry in self._zip.infolist():
            path = entry.filename.replace("\\", "/")
            if path.endswith("/") or any(part.startswith(_LITTER) for part in path.split("/")):
                continue
            if (name := posixpath.normpath(path)) in entries:
                raise self._altered("it holds two files of one name")
            entries[name] = entry
        return entries

    def _root(self, names: Iterable[str]) -> str:
        """The folder of the experiment, with its slash, or nothing if that is the zip's top."""
        marks = (layout.STUDY, layout.EXPERIMENT)
        roots = {name.removesuffix(mark) for name in names if (mark := posixpath.basename(name)) in marks}
        top = min(roots, key=len, default="")
        if others := [root for root in roots if not root.startswith(top)]:
            raise StorageError(
                f"{self.title} holds more than one experiment: {top[:80]!r} and {min(others)[:80]!r}. Zip one "
                "at a time. If they are shards, join them first with predprey merge."
            )
        return top

    def _manifest(self) -> _Manifest | None:
        if not has_manifest(self):
            return None
        try:
            manifest = _Manifest.model_validate_json(self.read(layout.MANIFEST))
        except ValidationError:
            raise self._altered(f"its {layout.MANIFEST} cannot be read") from None
        self.check_format(manifest.version)
        return manifest

    def _seal(self, checksums: dict[str, str], strays_allowed: bool) -> None:
        present = self._entries.keys() - {layout.MANIFEST}
        if missing := checksums.keys() - present:
            raise self._altered(f"{min(missing)[:80]!r} was taken out")
        if not strays_allowed and (added := present - checksums.keys()):
            raise self._altered(f"{min(added)[:80]!r} was added")
        self._entries = {name: self._entries[name] for name in checksums}
        self._checksums, self.sealed = checksums, True

    def _open(self, file: IO[bytes], methods: Collection[int], otherwise: str) -> zipfile.ZipFile:
        guarded: Any = _ShortReads(file, self.title)
        with _zip_errors(otherwise):
            archive = zipfile.ZipFile(guarded)
            # In a zip that has lost its end, zipfile finds the end of the last .npz file instead.
            if min((entry.header_offset for entry in archive.infolist()), default=0):
                raise zipfile.BadZipFile
        guarded.opening = False
        for entry in archive.infolist():
            if entry.flag_bits & _ENCRYPTED:
                raise StorageError(f"{self.title} has a password. Zip it again without one.")
            if entry.compress_type not in methods:
                raise StorageError(
                    f"{self.title} is compressed in a way that predprey does not read. Zip it again with the "
                    "usual method, Deflate."
                )
        return archive

    def _unpacked(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
        with _zip_errors(f"{self.title} is damaged: {entry.filename[:80]!r} cannot be unpacked."):
            return unpacked(archive, entry)

    def _altered(self, how: str) -> StorageError:
        return StorageError(f"{self.title} has been altered: {how}.")


class _ShortReads:
    """zipfile reads a zip's whole list of files in one go, and makes an object of each, however many."""

    def __init__(self, file: IO[bytes], title: str) -> None:
        self._file, self._title = file, title
        self.opening = True

    def read(self, size: int = -1) -> bytes:
        if self.opening and size > limits.MAX_DIRECTORY_BYTES:
            raise StorageError(f"{self._title} is too large: it lists more files than any experiment has.")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def _zip_errors(refusal: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError):
        raise StorageError(refusal) from None
