"""The form for a new experiment, made from the config model.

It has the fields of every world and method, so that switching between them is instant and loses nothing.
Only those of the chosen kinds are read. An empty field means its default.
"""

import inspect
import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

from django import forms
from django.http import QueryDict

from experiments.forms.entries import Entry, Kind, TaskEntries, is_start, table_like
from experiments.forms.labels import labelled
from experiments.forms.settings import as_text, choice_title, field_for
from experiments.forms.study import StudyRows, settings_by_key, typed_rows
from experiments.limits import MAX_NOTES_CHARACTERS
from simulation.config.effects import idle_settings, task_settings
from simulation.config.model import Config
from simulation.config.new_input import accept
from simulation.config.plugins import SECTIONS
from simulation.config.sweep import StudyError
from simulation.core.settings import ConfigError, Setting, Settings, describe
from simulation.worlds.base import WorldSettings

# Where the form shows these, if not among the other settings of a run.
HEADING_SETTINGS = ("name",)
STUDY_SETTINGS = ("replications", "episode_budget")


class ConfigForm(forms.Form):
    """After `is_valid()`, `config` holds the result."""

    config: Config
    # What was made of each list and table, by field, whether or not the form is valid.
    readings: dict[str, list[list[str]]]
    notes = forms.CharField(
        required=False, max_length=MAX_NOTES_CHARACTERS, widget=forms.Textarea({"rows": 2}), label="Notes"
    )
    # Holds what is wrong with the rows of `self.rows`.
    study = forms.Field(required=False)
    # Holds what is wrong with a stage as a whole.
    curriculum = forms.Field(required=False)
    # The keys of the settings that were typed, which no choice of a world may overwrite. The page keeps it.
    typed = forms.CharField(required=False, widget=forms.HiddenInput)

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
                    layout=getattr(kind, "layout", ()),
                )
                for name, kind in family.kinds().items()
            ]
        self.tasks = {name: self._add_task(name, world) for name, world in WorldSettings.kinds().items()}

    @classmethod
    def showing(cls, config: Config, notes: str = "") -> Self:
        """The form as someone would fill it in to get this config."""
        data = QueryDict(mutable=True)
        data.update(_texts(describe(Config), "", dict(config)), notes=notes)
        for section, family in SECTIONS.items():
            chosen = getattr(config, section)
            data[f"{section}.kind"] = chosen.kind
            for name, kind in family.kinds().items():
                # Another method keeps the settings that it shares with this one. Another world has its paper's.
                values = dict(chosen) if name == chosen.kind or section == "method" else {}
                values = {**_defaults(section, type(config.world)), **values}
                data.update(_texts(describe(kind), f"{section}.{name}.", values))
        for name, world in WorldSettings.kinds().items():
            for section, settings in task_settings(world).items():
                values = dict(getattr(config, section)) if name == config.world.kind else {}
                data.update(_texts(settings, f"{section}.{name}.", values))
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

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The general settings and those of the chosen kinds, by key."""
        chosen = [kind for kinds in self.kinds.values() for kind in kinds if kind.chosen]
        entries = list(chain(self.general, *(kind.entries for kind in chosen)))
        if task := self.tasks.get(self.data.get("world.kind", "")):
            entries += [*task.controller, *task.objective, *task.curriculum]
        return {entry.key: entry for entry in entries}

    @property
    def tasks_by_world(self) -> list[tuple[Kind, TaskEntries]]:
        return [(kind, self.tasks[kind.name]) for kind in self.kinds["world"]]

    def clean(self) -> dict[str, Any]:
        values, unreadable = self._read_fields()
        self.readings = {
            name: reading
            for key, entry in self.entries.items()
            for name, reading in entry.readings(values.get(key)).items()
        }
        study, unreadable_rows = self.rows.read()
        table = study | {section: {"kind": self.data.get(f"{section}.kind")} for section in SECTIONS}
        for key, value in values.items():
            section, dot, name = key.partition(".")
            if dot:
                table.setdefault(section, {})[name] = value
            else:
                table[key] = value
        if not any(map(is_start, chain(values, self.rows.keys))):
            table.pop("curriculum", None)  # the page then hides its other fields
        try:
            self.config = accept(table, unreadable=unreadable + unreadable_rows)
        except ConfigError as error:
            for problem in error.problems:
                self.add_error(self._field_at_fault(problem), self._labelled(str(problem)))
        return self.cleaned_data

    def idle_fields(self) -> dict[str, str]:
        """Why each field that has no effect has none, by name. The form must be valid."""
        idle = idle_settings(self.config)
        return {
            entry.field.name: self._labelled(f"This has {idle[key]}")
            for key, entry in self.entries.items()
            if key in idle
        }

    def _read_fields(self) -> tuple[dict[str, Any], list[ConfigError]]:
        values: dict[str, Any] = {}
        problems = []
        for key, entry in self.entries.items():
            try:
                if (value := entry.value(self.cleaned_data)) is not None:
                    values[key] = value
            except ConfigError as error:
                problems.append(error)
        return values, problems

    def _field_at_fault(self, problem: ConfigError) -> str:
        if isinstance(problem, StudyError):
            return "study"
        if problem.key in self.entries:
            return self.entries[problem.key].field.name
        return problem.key if problem.key in self.fields else "study"

    def _labelled(self, message: str) -> str:
        settings = settings_by_key() | {key: entry.setting for key, entry in self.entries.items()}
        choices = {
            choice: choice_title(choice)
            for key, setting in settings.items()
            for choice in setting.choices
            if key != "curriculum.tally"  # a row of the study needs a tally's name as it is
        }
        choices |= {kind.name: kind.title for kinds in self.kinds.values() for kind in kinds}
        titles = {key: setting.title for key, setting in settings.items()}
        return labelled(message, titles | {"curriculum.start": "Curriculum"}, choices)

    def _add(self, settings: type[Settings], section: str = "", kind: str = "") -> list[Entry]:
        entries = [
            self._add_tables(setting, table_like(setting, settings), section, kind)
            if setting.type == "tables"
            else self._add_field(setting, section, kind)
            for setting in describe(settings)
        ]
        for entry in entries:
            entry.field.field.widget.attrs["data-unshared"] = entry.setting.name in getattr(
                settings, "unshared", ()
            )
        return entries

    def _add_task(self, kind: str, world: type[WorldSettings]) -> TaskEntries:
        tallies = describe(world.objective_type)
        titles = {tally.name: tally.title for tally in tallies}
        entries = {
            section: [self._add_field(setting, section, kind, titles) for setting in settings]
            for section, settings in task_settings(world).items()
        }
        task = TaskEntries(tallies=tallies, **entries)
        # A weight or a threshold means something else in another world.
        for entry in chain(*entries.values()):
            entry.field.field.widget.attrs["data-unshared"] = True
        # Their labels are parts of a formula or a sentence.
        for entry in (*task.objective, *task.starts):
            entry.field.field.widget.attrs["aria-label"] = entry.setting.title
        return task

    def _add_field(
        self, setting: Setting, section: str, kind: str, titles: Mapping[str, str] | None = None
    ) -> Entry:
        key = f"{section}.{setting.name}" if section else setting.name
        name = f"{section}.{kind}.{setting.name}" if section else setting.name
        self.fields[name] = field = field_for(setting, titles)
        defaults = {
            world_name: as_text(setting, _defaults(section, world).get(setting.name, setting.default))
            for world_name, world in WorldSettings.kinds().items()
        }
        field.widget.attrs |= {"data-key": key, "data-defaults": json.dumps(defaults)}
        return Entry(key, setting, self[name])

    def _add_tables(self, setting: Setting, like: Setting, section: str, kind: str) -> Entry:
        name = f"{section}.{kind}.{setting.name}"
        _, most = setting.items or (0, 1)
        boxes = {
            f"{name}.{number}": field_for(replace(like, title=f"{like.title} of predator {number}"))
            for number in range(1, most + 1)
        }
        self.fields |= boxes | {name: forms.Field(required=False)}
        return Entry(
            f"{section}.{setting.name}", setting, self[name], tuple(self[box] for box in boxes), like
        )


def _defaults(section: str, world: type[WorldSettings]) -> Mapping[str, Any]:
    """A method's defaults follow the world's paper."""
    return world.method_defaults if section == "method" else {}


def _texts(settings: list[Setting], prefix: str, values: Mapping[str, Any]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for setting in settings:
        name, value = prefix + setting.name, values.get(setting.name, setting.default)
        if setting.type == "tables":
            single = replace(setting, type="table")
            texts |= {f"{name}.{number}": as_text(single, table) for number, table in enumerate(value, 1)}
        elif value is not False:  # a browser leaves out a box that is not ticked
            texts[name] = as_text(setting, value)
    return texts
