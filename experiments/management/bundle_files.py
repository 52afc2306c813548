"""What the commands that take a bundle's path share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
