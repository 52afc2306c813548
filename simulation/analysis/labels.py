"""The words that people read for settings and their values. Programs get the keys and values themselves."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from simulation.config.effects import task_settings
from simulation.config.model import Config
from simulation.config.plugins import SECTIONS
from simulation.config.sections import TASK_SECTIONS
from simulation.config.sweep import NAMED_IN_FULL
from simulation.core.measures import Measure
from simulation.core.settings import Setting, settings_by_name

ConfigTable = Mapping[str, Any]

_LONGEST_LIST_LABEL = 24  # in characters


class Labelled(str):
    """Text for programs, such as "single_pool", that carries a label for people, such as "Single pool"."""

    label: str

    def __new__(cls, text: str, label: str = "") -> Self:
        labelled = super().__new__(cls, text)
        labelled.label = label or text
        return labelled


def label_of(value: Any) -> str:
    """Any single value as people read it."""
    if isinstance(value, Labelled):
        return value.label
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def joined(separator: str, *parts: str) -> Labelled:
    """The parts that are not empty, and likewise their labels."""
    kept = list(filter(None, parts))
    return Labelled(separator.join(kept), separator.join(map(label_of, kept)))


def in_sentence(title: str) -> str:
    """A title without its capital, unless that belongs to an abbreviation."""
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


class SettingLabels:
    """How one setting reads in these configs. One that nothing here declares goes by its key."""

    def __init__(self, key: str, configs: Iterable[ConfigTable]) -> None:
        self._section, self._name = key.split(".", 1) if "." in key else ("", key)
        self._configs = list(configs)
        self._setting = _declaration(self._section, self._name, self._configs)
        plain = self._section if self._name == "kind" else self._name
        plain = key if key.startswith(NAMED_IN_FULL) else plain
        self.plain_title = plain.replace("_", " ").replace(".", " ")
        self.title = self._setting.title if self._setting else self.plain_title.capitalize()
        self.unit = self._setting.unit if self._setting else ""
        self.default = self._setting.default if self._setting else None

    @property
    def heading(self) -> str:
        """The title to put over bare values."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def value(self, value: Any) -> str:
        """Without its unit."""
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]" if value else "none"
        if (self._section, self._name) == ("curriculum", "tally"):
            return in_sentence(tally_of(value, self._configs).title)
        if self._name == "kind" and self._section in SECTIONS:
            kind = SECTIONS[self._section].all_kinds().get(value)
            # A kind that has no title of its own would inherit that of another.
            return str((vars(kind) if kind else {}).get("title") or value.replace("_", " ").capitalize())
        return label_of(value).replace("_", " ") if self._is_choice else label_of(value)

    def is_brief(self, value: Any) -> bool:
        """Whether it can stand in a legend or a sentence, as a robot's gaits cannot."""
        return not isinstance(value, list | tuple | dict) or len(self.value(value)) <= _LONGEST_LIST_LABEL

    def amounts(self, *values: Any) -> str:
        """One value or several, with the unit."""
        unit = "" if values[-1] == [] or isinstance(values[-1], str) else self.unit
        return f"{', '.join(map(self.value, values))} {unit}".rstrip()

    def phrase(self, value: Any) -> Labelled:
        """A value in words that need no heading: "Single pool", "shadows on", "arena side = 800 mm"."""
        link = " " if isinstance(value, bool) else " = "
        label = f"{in_sentence(self.title)}{link}{self.amounts(value)}"
        if isinstance(value, str):
            return Labelled(value, label if self._setting else self.value(value))
        return Labelled(f"{self.plain_title}{link}{label_of(value)}", label)

    @property
    def _is_choice(self) -> bool:
        return bool(self._setting and self._setting.choices)


def tally_of(name: str, configs: Iterable[ConfigTable]) -> Measure:
    """What a tally is called and counts in these configs. One that nothing here declares goes by its name."""
    for world in _kinds("world", configs):
        if found := settings_by_name(world.objective_type).get(name):
            return Measure(name, found.title, found.help, found.unit)
    return Measure(name, name.replace("_", " ").capitalize(), "")


def _declaration(section: str, name: str, configs: Iterable[ConfigTable]) -> Setting | None:
    if section in TASK_SECTIONS:
        declared = (
            setting for world in _kinds("world", configs) for setting in task_settings(world)[section]
        )
        return next((setting for setting in declared if setting.name == name), None)
    owners = _kinds(section, configs) if section in SECTIONS else [] if section else [Config]
    return next(filter(None, (settings_by_name(owner).get(name) for owner in owners)), None)


def _kinds(section: str, configs: Iterable[ConfigTable]) -> list[Any]:
    """Those of the configs first. A sweep may name a setting of a kind that only its conditions choose."""
    kinds = SECTIONS[section].all_kinds()
    used = dict.fromkeys(config[section]["kind"] for config in configs if section in config)
    return [*(kinds[kind] for kind in used if kind in kinds), *kinds.values()]
