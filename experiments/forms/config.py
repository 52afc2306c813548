"""The form for a new experiment, made from the config model.

It has the fields of every world and method, so that switching between them is instant and loses nothing.
Only those of the chosen kinds are read. An empty field means its default.
"""

import inspect
import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from django import forms
from django.http import QueryDict

from experiments.forms.settings import as_text, field_for, read
from experiments.forms.study import StudyRows, typed_rows
from experiments.limits import MAX_NOTES_CHARACTERS
from simulation.config.model import SECTIONS, Config, parse_config
from simulation.config.sweep import conditions
from simulation.core.settings import ConfigError, Setting, Settings, describe
from simulation.worlds.base import WorldSettings

# Where the form shows these, if not among the other settings of a run.
HEADING_SETTINGS = ("name",)
STUDY_SETTINGS = ("replications", "episode_budget")


class Entry(NamedTuple):
    key: str  # as a config has it: "world.prey"
    setting: Setting
    field: forms.BoundField  # named with its kind: "world.khepera.prey"


class Kind(NamedTuple):
    name: str
    title: str
    summary: str
    entries: list[Entry]
    chosen: bool


class ConfigForm(forms.Form):
    """After `is_valid()`, `config` holds the result."""

    config: Config
    notes = forms.CharField(
        required=False, max_length=MAX_NOTES_CHARACTERS, widget=forms.Textarea({"rows": 2}), label="Notes"
    )
    # Holds what is wrong with the rows of `self.rows`.
    study = forms.Field(required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data, auto_id="%s")
        self.rows = StudyRows(data)
        self.general = self._add(Config)
        self.kinds: dict[str, list[Kind]] = {}
        for section, family in SECTIONS.items():
            self.fields[f"{section}.kind"] = forms.Field(required=False)
            self.kinds[section] = [
                Kind(
                    name,
                    kind.title,
                    inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0],
                    self._add(kind, section, name),
                    chosen=data.get(f"{section}.kind") == name,
                )
                for name, kind in family.kinds().items()
            ]

    @classmethod
    def showing(cls, config: Config) -> Self:
        """The form as someone would fill it in to get this config."""
        data = QueryDict(mutable=True)
        data.update(_typed(Config, "", dict(config)))
        for section, family in SECTIONS.items():
            chosen = getattr(config, section)
            data[f"{section}.kind"] = chosen.kind
            for name, kind in family.kinds().items():
                values = dict(chosen) if name == chosen.kind else _defaults(section, type(config.world))
                data.update(_typed(kind, f"{section}.{name}.", values))
        for name, texts in typed_rows(config).items():
            data.setlist(name, texts)
        return cls(data)

    @property
    def places(self) -> dict[str, list[Entry]]:
        """The general settings, by the part of the form that shows them."""
        named = {entry.key: entry for entry in self.general}
        return {
            "heading": [named.pop(key) for key in HEADING_SETTINGS],
            "study": [named.pop(key) for key in STUDY_SETTINGS],
            "run": list(named.values()),
        }

    def clean(self) -> dict[str, Any]:
        chosen = {section: [kind for kind in kinds if kind.chosen] for section, kinds in self.kinds.items()}
        entries = [*self.general, *(e for kinds in chosen.values() for kind in kinds for e in kind.entries)]
        fields = {entry.key: entry.field.name for entry in entries}
        fields |= {f"{section}.kind": f"{section}.kind" for section in SECTIONS}
        try:
            table = self._table(entries)
            parse_config(table)
        except ConfigError as error:
            self.add_error(fields.get(error.key), _as_labelled(error, entries))
            return self.cleaned_data
        # The settings are sound on their own, so whatever is wrong from here on lies in the study's rows.
        try:
            self.config = parse_config(table | self.rows.table())
            conditions(self.config)
        except ConfigError as error:
            self.add_error("study", str(error))
        return self.cleaned_data

    def _table(self, entries: list[Entry]) -> dict[str, Any]:
        table: dict[str, Any] = {section: {"kind": self.data.get(f"{section}.kind")} for section in SECTIONS}
        for key, setting, field in entries:
            section = key.rpartition(".")[0]
            place = table[section] if section else table
            typed = self.cleaned_data.get(field.name, "")
            if isinstance(typed, bool):
                place[setting.name] = typed
            elif typed.strip():
                place[setting.name] = read(key, setting, typed)
        return table

    def _add(self, settings: type[Settings], section: str = "", kind: str = "") -> list[Entry]:
        entries = []
        for setting in describe(settings):
            key = f"{section}.{setting.name}" if section else setting.name
            name = f"{section}.{kind}.{setting.name}" if section else setting.name
            self.fields[name] = field = field_for(setting)
            defaults = {
                world_name: as_text(setting, _defaults(section, world).get(setting.name, setting.default))
                for world_name, world in WorldSettings.kinds().items()
            }
            field.widget.attrs |= {"data-key": key, "data-defaults": json.dumps(defaults)}
            entries.append(Entry(key, setting, self[name]))
        return entries


def _as_labelled(error: ConfigError, entries: list[Entry]) -> str:
    """A message names its setting as a file would. The form shows titles instead."""
    title = next((entry.setting.title for entry in entries if entry.key == error.key), "")
    subject, _, rest = str(error).partition(" ")
    return f"{title} {rest}" if title and subject == error.key else str(error)


def _defaults(section: str, world: type[WorldSettings]) -> Mapping[str, Any]:
    """A method's defaults follow the world's paper."""
    return world.method_defaults if section == "method" else {}


def _typed(settings: type[Settings], prefix: str, values: Mapping[str, Any]) -> dict[str, str]:
    """A browser leaves out a box that is not ticked."""
    found = [(setting, values.get(setting.name, setting.default)) for setting in describe(settings)]
    return {prefix + setting.name: as_text(setting, value) for setting, value in found if value is not False}
