"""The fields of the form for a new experiment, grouped as its page shows them."""

from dataclasses import replace
from typing import Any, NamedTuple

from django import forms

from experiments.forms.settings import PASTED_TYPES, as_read, read
from simulation.config.curriculum import AT_FIRST, START
from simulation.core.settings import ConfigError, Setting, Settings, describe


class Entry(NamedTuple):
    key: str  # as a config has it: "world.prey"
    setting: Setting
    field: forms.BoundField  # named with its kind: "world.khepera.prey"
    # A list of tables has a box for each, which is read as the setting `like` is.
    boxes: tuple[forms.BoundField, ...] = ()
    like: Setting | None = None

    @property
    def own_title(self) -> str:
        """For a starting value, the title of the setting that it starts."""
        return self.setting.title.removesuffix(AT_FIRST)

    def value(self, cleaned: dict[str, Any]) -> Any:
        """What was typed, or None for the default. Raises ConfigError."""
        if self.boxes:
            return self._tables([cleaned.get(box.name, "") for box in self.boxes]) or None
        typed = cleaned.get(self.field.name, "")
        if isinstance(typed, bool):
            return typed
        return read(self.key, self.setting, typed) if typed.strip() else None

    def readings(self, value: Any) -> dict[str, list[list[str]]]:
        """What was made of a pasted list or table, by field."""
        if self.like:
            tables = zip(self.boxes, value or [], strict=False)
            return {box.name: as_read(self.like, table) for box, table in tables}
        return {self.field.name: as_read(self.setting, value)} if self.setting.type in PASTED_TYPES else {}

    def _tables(self, texts: list[str]) -> list[Any]:
        assert self.like
        while texts and not texts[-1].strip():
            texts.pop()
        try:
            return [read(f"Table {number}", self.like, text) for number, text in enumerate(texts, 1)]
        except ConfigError as error:
            complaint = str(error).removeprefix(error.key)
            raise ConfigError(f"{error.key} of {self.key}{complaint}", self.key) from None


class TaskEntries(NamedTuple):
    """A world's fields for the controller, the objective and the curriculum."""

    controller: list[Entry]
    objective: list[Entry]
    curriculum: list[Entry]
    tallies: list[Setting]

    @property
    def weights(self) -> list[tuple[Entry, Setting]]:
        return list(zip(self.objective, self.tallies, strict=True))

    @property
    def starts(self) -> list[Entry]:
        return [entry for entry in self.curriculum if is_start(entry.key)]

    @property
    def pace(self) -> list[Entry]:
        return [entry for entry in self.curriculum if not is_start(entry.key)]


class Kind(NamedTuple):
    name: str
    title: str
    summary: str
    entries: list[Entry]
    chosen: bool
    layout: tuple[str, ...]  # the names of the settings that stand beside the preview

    @property
    def arena(self) -> list[Entry]:
        named = {entry.setting.name: entry for entry in self.entries}
        return [named[name] for name in self.layout]

    @property
    def others(self) -> list[Entry]:
        apart = {entry.key for entry in self.arena}
        return [entry for entry in self.entries if entry.key not in apart]


def is_start(key: str) -> bool:
    return key.startswith(f"curriculum.{START}")


def table_like(tables: Setting, settings: type[Settings]) -> Setting:
    """The single table that each in a list of tables stands in for, which knows its length and its headings."""
    singles = (each for each in describe(settings) if each.type == "table" and each.columns == tables.columns)
    return next(singles, replace(tables, type="table", items=None))
