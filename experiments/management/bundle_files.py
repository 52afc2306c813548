"""What the commands that take a bundle's path share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError

from experiments.bundles.archive import BundleError


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a refused bundle, or a file that cannot be used, into one message."""
    try:
        yield
    except BundleError as error:
        raise CommandError(f"{path}: {error}") from None
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror or error}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that moves to `path` once it is whole, so that a failure never spoils an earlier one."""
    with explained(path), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
