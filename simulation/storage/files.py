"""Files by name, whether in a folder or a zip, and writing so that a crash leaves each one whole."""

import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from simulation.storage import layout, limits
from simulation.storage.errors import StorageError, explaining_faults

DRAFT = ".unfinished-"  # begins the name of whatever is being written


class Files(ABC):
    title: str  # begins a sentence about them
    sealed = False  # by a manifest, so that no run can be left out

    @abstractmethod
    def __contains__(self, name: str) -> bool: ...

    @abstractmethod
    def in_runs(self) -> set[str]:
        """The names of the files and folders directly in runs/."""

    @abstractmethod
    def _size(self, name: str) -> int: ...

    @abstractmethod
    def _read(self, name: str) -> bytes: ...

    def check(self) -> None:  # noqa: B027  (a folder has no manifest)
        """Refuse files that differ from their manifest, even those that nothing reads."""

    def read(self, name: str) -> bytes:
        if name not in self:
            raise StorageError(f"{self.title} is incomplete: it has no {name}.")
        limit = limits.MAX_JSON_BYTES if name.endswith(".json") else limits.MAX_FILE_BYTES
        self._limit(f"{name[:80]!r} in it unpacks", self._size(name), limit)
        return self._read(name)

    def _limit(self, subject: str, size: int, limit: int) -> None:
        if size > limit:
            raise StorageError(
                f"{self.title} is too large: {subject} to {size / limits.MIB:,.0f} MiB, and the limit is "
                f"{limit / limits.MIB:,.0f} MiB."
            )

    def check_format(self, found: int) -> None:
        if found > layout.FORMAT:
            raise StorageError(
                f"{self.title} was written by a newer release of predprey: its format is version {found}, and "
                f"this one reads up to version {layout.FORMAT}. Upgrade predprey to open it."
            )


class FolderFiles(Files):
    def __init__(self, path: Path) -> None:
        self.path, self.title = path, str(path)

    def __contains__(self, name: str) -> bool:
        with explaining_faults(self.path / name, "read"):
            return (self.path / name).is_file()

    def in_runs(self) -> set[str]:
        runs = self.path / "runs"
        with explaining_faults(runs, "read"):
            return {entry.name for entry in runs.iterdir()} if runs.is_dir() else set()

    def _size(self, name: str) -> int:
        with explaining_faults(self.path / name, "read"):
            return (self.path / name).stat().st_size

    def _read(self, name: str) -> bytes:
        with explaining_faults(self.path / name, "read"):
            return (self.path / name).read_bytes()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that moves to `path` once it is whole, so that a failure never spoils an earlier one."""
    with (
        explaining_faults(path, "written"),
        tempfile.TemporaryDirectory(prefix=DRAFT, dir=path.parent) as folder,
    ):
        draft = Path(folder) / "draft"
        with durable(draft) as file:
            yield file
        draft.replace(path)


@contextmanager
def durable(path: Path) -> Iterator[IO[bytes]]:
    """A new file that is on the disk, and not only in its cache, once it is closed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
