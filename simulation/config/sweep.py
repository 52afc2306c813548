"""Expands an experiment into its runs."""

import itertools
import math
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from simulation.config.changes import with_changes
from simulation.config.errors import shown
from simulation.config.model import Config, parse_config
from simulation.config.sections import ALL_SECTIONS
from simulation.core import limits
from simulation.core.settings import ConfigError, refuse

# These describe the experiment as a whole, so they cannot differ between its conditions.
NOT_VARIED = ("name", "replications", "first_replication", "sweep", "conditions", *ALL_SECTIONS)
_TABLES_OF_STARTS = ("curriculum.start", "curriculum.start.world", "curriculum.start.objective")
# Without its section, such a setting would have the name of a tally, or of a setting of the world or method.
NAMED_IN_FULL = ("objective.", "curriculum.")
# The axis whose values are the names of a config's conditions.
CONDITION_AXIS = "condition"


class StudyError(ConfigError):
    """A mistake that lies in what the sweep or the conditions make of a setting, not in its own value."""


class Combination(NamedTuple):
    """One named condition with one value of each swept setting."""

    name: str
    swept: dict[str, Any]
    changes: dict[str, Any]  # the swept values, and those of the named condition
    config: Config  # still with its episode budget


class Condition(NamedTuple):
    label: str  # empty where the experiment has only one
    axes: dict[str, Any]  # this condition's value on each axis
    config: Config  # of its first replication


class PlannedRun(NamedTuple):
    condition: str
    axes: dict[str, Any]
    replication: int
    config: Config  # stands alone: one replication, no sweep, and its length in generations


def expand(config: Config) -> list[PlannedRun]:
    """Every run, replication by replication, so that a study that is cut short is still balanced."""
    first, planned = config.first_replication, conditions(config)
    return [
        PlannedRun(label, axes, replication, alone.model_copy(update={"first_replication": replication}))
        for replication in range(first, first + config.replications)
        for label, axes, alone in planned
    ]


def conditions(config: Config) -> list[Condition]:
    """Each named condition with each combination of the swept values. Raises ConfigError for bad ones."""
    found = []
    for name, swept, _, alone in combinations(config):
        resolved = alone.model_copy(update={"generations": alone.planned_generations, "episode_budget": 0})
        named = {CONDITION_AXIS: name} if name else {}
        found.append(Condition(_label(name, swept, config.sweep), named | swept, resolved))
    return found


def combinations(config: Config) -> list[Combination]:
    """The conditions as they were asked for. Raises ConfigError for bad ones."""
    found, problems = salvage_combinations(config)
    refuse(problems)
    return found


def salvage_combinations(config: Config) -> tuple[list[Combination], list[ConfigError]]:
    """Those that can run, and the mistakes in the others, each for the first condition that has it."""
    if problems := list(itertools.islice(_mistakes_in_axes(config), limits.MAX_LISTED_MISTAKES)):
        return [], problems
    base = config.table() | {"replications": 1, "sweep": {}, "conditions": {}}
    found = []
    failures: dict[str, ConfigError] = {}
    named = (config.conditions or {"": {}}).items()
    for (name, changes), *values in itertools.product(named, *config.sweep.values()):
        swept = dict(zip(config.sweep, values, strict=True))
        try:
            alone = parse_config(with_changes(base, changes | swept))
            _check_length_counts(alone, changes | swept)
        except ConfigError as error:
            for problem in error.problems:
                failures.setdefault(str(problem), in_condition(problem, name, swept))
            if len(failures) >= limits.MAX_LISTED_MISTAKES:
                break
        else:
            # Axes hold values as they were understood, so "PAL" and "pal" are one value.
            table = alone.table()
            axes = {key: _value_at(table, key) for key in swept}
            found.append(Combination(name, axes, changes | axes, alone))
    return found, [*failures.values(), *itertools.islice(_repeats(found, config), 1)]


def in_condition(problem: ConfigError, name: str, swept: dict[str, Any]) -> StudyError:
    label = textwrap.shorten(_label(name, swept), 200, placeholder="…")
    return StudyError(f"{problem} (In the condition {label}.)", problem.key)


def _check_length_counts(config: Config, changes: Mapping[str, Any]) -> None:
    """Refuse a condition whose `generations` an episode budget would undo."""
    if "generations" in changes and config.episode_budget:
        raise ConfigError(
            "generations has no effect while episode_budget sets the length. Change episode_budget instead, "
            "or set it to 0.",
            "generations",
        )


def _mistakes_in_axes(config: Config) -> Iterator[ConfigError]:
    for section, tables in (("sweep", [config.sweep]), ("conditions", config.conditions.values())):
        if (most := max(map(len, tables), default=0)) > limits.MAX_VARIED_SETTINGS:
            yield StudyError(
                f"{section} may vary at most {limits.MAX_VARIED_SETTINGS} settings, not {most:,}.", section
            )
            return
        for key in dict.fromkeys(itertools.chain(*tables)):
            if key in (*NOT_VARIED, *_TABLES_OF_STARTS) or key.startswith(("sweep.", "conditions.")):
                yield StudyError(f"{section} cannot vary {key}: name one setting of a run.", section)
    for name, changes in config.conditions.items():
        if not (0 < len(name) <= 80 and name.isprintable()):
            yield StudyError(
                f"A condition's name must be one line of 1 to 80 characters, not {shown(name)}.", "conditions"
            )
        elif both := changes.keys() & config.sweep.keys():
            yield StudyError(f"{min(both)} is both swept and set by the condition {name}.", "conditions")
    for key, values in config.sweep.items():
        if not values:
            yield StudyError(f"sweep must list at least one value for {key}.", "sweep")
    count = max(len(config.conditions), 1) * math.prod(map(len, config.sweep.values()))
    if count > limits.MAX_CONDITIONS or count * config.replications > limits.MAX_RUNS:
        yield ConfigError(
            f"sweep and replications make {count:,} conditions and {count * config.replications:,} runs, but "
            f"an experiment may have at most {limits.MAX_CONDITIONS:,} and {limits.MAX_RUNS:,}.",
            "sweep" if count > limits.MAX_CONDITIONS else "replications",
        )


def _repeats(found: list[Combination], config: Config) -> Iterator[StudyError]:
    """A repeated condition would count the same runs twice in every statistic."""
    seen = set()
    for name, swept, _, _ in found:
        if (place := repr((name, swept))) in seen:
            label = _label(name, swept, config.sweep)
            yield StudyError(f"sweep lists a value twice, so the condition {label} would repeat.", "sweep")
        seen.add(place)


def _value_at(table: dict[str, Any], key: str) -> Any:
    section, dot, name = key.partition(".")
    return table[section][name] if dot else table[key]


def _label(name: str, axes: dict[str, Any], sweep: dict[str, list[Any]] | None = None) -> str:
    parts = [name] if name else []
    for key, value in axes.items():
        section, _, short = key.rpartition(".")
        short = key if key.startswith(NAMED_IN_FULL) else short
        if isinstance(value, list) and sweep and value in sweep[key]:
            text = f"#{sweep[key].index(value) + 1}"
        else:
            text = value if isinstance(value, str) and sweep else shown(value)
        parts.append(f"{section if short == 'kind' else short} = {text}")
    return ", ".join(parts)


def run_title(condition: str, replication: int) -> str:
    return ", ".join(filter(None, [condition, f"replication {replication}"]))
