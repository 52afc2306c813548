"""Loads what other installed packages offer, so that a fault in one of them stops nothing else."""

import logging
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import Any, NamedTuple

logger = logging.getLogger(__name__)


class Plugin(NamedTuple):
    package: str  # as pip knows it
    problem: str = ""  # a sentence on why it cannot be used


def load_plugins(group: str, check: Callable[[str, Any], None]) -> dict[str, Plugin]:
    """Import each entry point of a group. `check` gets its name and object, and raises if they won't do."""
    by_name: defaultdict[str, list[metadata.EntryPoint]] = defaultdict(list)
    for entry in _entry_points().select(group=group):
        by_name[entry.name].append(entry)
    return {name: _load(entries, check) for name, entries in by_name.items()}


@cache
def _entry_points() -> Any:
    return metadata.entry_points()


def _load(entries: list[metadata.EntryPoint], check: Callable[[str, Any], None]) -> Plugin:
    entry, packages = entries[0], sorted(entry.dist.name if entry.dist else "" for entry in entries)
    try:
        if len(entries) > 1:  # which came first would depend on the file system
            raise ValueError(f"{' and '.join(packages)} each have one of this name. Uninstall one")
        check(entry.name, entry.load())
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {' '.join(str(error).split()).rstrip('.')}"
        problem = f"The plug-in {entry.name} of the package {packages[0]} cannot be used: {cause}."
        logger.warning("%s", problem)
        return Plugin(packages[0], problem)
    return Plugin(packages[0])
