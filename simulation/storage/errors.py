"""How storage says no."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError


class StorageError(Exception):
    """Why a folder or bundle cannot be used, in words for the user."""

    def __init__(self, reason: str) -> None:
        # It may quote a stranger's file, and may end up in a terminal.
        super().__init__("".join(letter if letter.isprintable() else "?" for letter in reason))


@contextmanager
def refusing(opening: str, advice: str = "") -> Iterator[None]:
    """Turn a ValueError into a refusal that gives its reason."""
    try:
        yield
    except ValueError as error:
        raise StorageError(f"{opening}: {_reason(error).rstrip('.')}. {advice}".strip()) from None


@contextmanager
def explaining_faults(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{path} cannot be {verb}: {error.strerror or error}.") from None


def _reason(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return " ".join(str(error).splitlines())
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place[:80]!r}: {problem['msg']}" if place else problem["msg"]
