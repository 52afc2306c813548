"""Stored configs: reading them, and telling whether two give the same results."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from simulation.config.changes import dotted
from simulation.config.errors import shown
from simulation.config.model import Config, parse_config
from simulation.config.plugins import PLUGINS, with_unknown_kinds_stated
from simulation.config.sweep import conditions

_ALWAYS_KNOWN = ("world.kind", "method.kind", "seed", "first_replication")


def parse_stored(table: Mapping[str, Any]) -> Config:
    """The one way in which storage reads a config. A setting that was added since gets its default."""
    return parse_config(with_unknown_kinds_stated(table))


def run_difference(there: Config, here: Config) -> str:
    """The first setting, other than name and length, in which two runs differ; or nothing."""
    return _difference(_science(there), _science(here))


def study_difference(there: Config, here: Config) -> str:
    """Likewise for two studies, apart from the number of replications. The order of conditions counts."""
    theirs, ours = conditions(there), conditions(here)
    if [each.axes for each in theirs] != [each.axes for each in ours]:
        return _difference(_design(there), _design(here))
    differences = (run_difference(one.config, other.config) for one, other in zip(theirs, ours, strict=True))
    return next(filter(None, differences), "")


def kind_difference(there: Config, here: Config) -> str:
    """Likewise among the few settings of a run that can be planned without its plug-in."""
    return _difference(*({key: attrgetter(key)(run) for key in _ALWAYS_KNOWN} for run in (there, here)))


def size_difference(there: Config, here: Config) -> str:
    """The first of the length and the replications in which two studies differ; or nothing."""
    sizes = ("replications", "episode_budget", "generations")
    return _difference(*({name: getattr(config, name) for name in sizes} for config in (there, here)))


def _science(run: Config) -> dict[str, Any]:
    canonical = run.model_copy(update={"world": run.world.canonical()})
    return dotted(canonical.table() | {"name": None, "generations": None, PLUGINS: None})


def _design(study: Config) -> dict[str, Any]:
    swept = {f"sweep.{key}": values for key, values in study.sweep.items()}
    return swept | {"the order of the sweep": list(study.sweep), "conditions": list(study.conditions)}


def _difference(there: dict[str, Any], here: dict[str, Any]) -> str:
    for key in there | here:
        if there.get(key) != here.get(key):
            theirs, ours = (shown(table[key]) if key in table else "not set" for table in (there, here))
            return f"{key} is {theirs} there and {ours} here"
    return ""
