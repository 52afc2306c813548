"""The words that people read for settings and their values. Programs get the keys and values themselves."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from simulation.config.model import SECTIONS, Config
from simulation.core.settings import Setting, Settings, settings_by_name

ConfigTable = Mapping[str, Any]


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
        self._section, _, self._name = key.rpartition(".")
        self._setting = _declaration(self._section, self._name, configs)
        self.plain_title = (self._section if self._name == "kind" else self._name).replace("_", " ")
        self.title = self._setting.title if self._setting else self.plain_title.capitalize()
        self.unit = self._setting.unit if self._setting else ""

    @property
    def heading(self) -> str:
        """The title to put over bare values."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def value(self, value: Any) -> str:
        """Without its unit."""
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if self._name == "kind" and self._section in SECTIONS:
            kind = SECTIONS[self._section].all_kinds().get(value)
            # A kind that has no title of its own would inherit that of another.
            return str((vars(kind) if kind else {}).get("title") or value.replace("_", " ").capitalize())
        return label_of(value).replace("_", " ") if self._is_choice else label_of(value)

    def phrase(self, value: Any) -> Labelled:
        """A value in words that need no heading: "Single pool", "shadows on", "arena side = 800 mm"."""
        link = " " if isinstance(value, bool) else " = "
        label = f"{in_sentence(self.title)}{link}{self.value(value)} {self.unit}".rstrip()
        if isinstance(value, str):
            return Labelled(value, label if self._setting else self.value(value))
        return Labelled(f"{self.plain_title}{link}{label_of(value)}", label)

    @property
    def _is_choice(self) -> bool:
        return bool(self._setting and self._setting.choices)


def _declaration(section: str, name: str, configs: Iterable[ConfigTable]) -> Setting | None:
    owners: list[Any] = [Config]
    if section in SECTIONS:
        kinds = SECTIONS[section].all_kinds()
        used = dict.fromkeys(config[section]["kind"] for config in configs if section in config)
        # A sweep may name a setting of a kind that only its conditions choose.
        owners = [*(kinds[kind] for kind in used if kind in kinds), *kinds.values()]
    elif section:
        owners = [field.annotation] if (field := Config.model_fields.get(section)) else []
    declaring = (owner for owner in owners if isinstance(owner, type) and issubclass(owner, Settings))
    return next(filter(None, (settings_by_name(owner).get(name) for owner in declaring)), None)
