"""The one way in for a config that a user gives: each value takes effect, or is refused.

What is already stored has run, and must keep opening. It goes through `parse_config` alone.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from simulation.config.changes import dotted, with_changes
from simulation.config.curriculum import Curriculum
from simulation.config.effects import effective_settings, never_met, no_effect, own_values
from simulation.config.errors import independent
from simulation.config.model import Config, salvage
from simulation.config.sections import ALL_SECTIONS
from simulation.config.sweep import Combination, StudyError, in_condition, salvage_combinations
from simulation.core.kinds import KindSettings
from simulation.core.limits import MAX_KEY_PARTS
from simulation.core.settings import ConfigError, refuse

_NO_CURRICULUM = dotted({"curriculum": Curriculum().model_dump()})


def accept(
    table: Mapping[str, Any],
    changes: Mapping[str, Any] | None = None,
    *,
    is_stored: Callable[[Config], bool] | None = None,
    unreadable: Sequence[ConfigError] = (),
) -> Config:
    """The config that a table describes after some changes. Raises one ConfigError with every mistake.

    A change has a dotted key, or gives a section a dict or the settings of a kind. A config that `is_stored` is
    being taken up again, so it only has to be able to run. `unreadable` are mistakes that the caller has found
    and left out of the table.
    """
    table = _plain(table)
    changes = {key: _plain(value) for key, value in _by_dotted_key(changes or {}).items()}
    config, found = salvage(with_changes(_without_axes(table, changes), changes))
    problems = [*unreadable, *independent(found, of=unreadable)]
    if config is not None:
        planned, found = salvage_combinations(config)
        problems += independent(found, of=problems)
        if not problems and is_stored and is_stored(config):
            return config
        if planned:
            problems += independent(_pointless(config, planned, table, changes), of=problems)
        # Conditions may be alike only because a mistake was left out of one.
        problems = problems or list(_twin_conditions(planned))
    refuse(problems)
    assert config is not None
    return config


def _by_dotted_key(changes: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in changes.items():
        if isinstance(value, KindSettings):
            value = value.model_dump(exclude_unset=True) | {"kind": value.kind}
        is_section = name in ALL_SECTIONS or str(name).startswith("curriculum.")
        flat |= dotted({name: value}) if is_section else {name: value}
    return flat


def _plain(value: Any, depth: int = MAX_KEY_PARTS) -> Any:
    """A value from Python as a file would hold it."""
    if not depth:
        raise ConfigError("The config nests lists or tables too deeply.")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(inner, depth - 1) for key, inner in value.items()}
    return [_plain(item, depth - 1) for item in value] if isinstance(value, list | tuple) else value


def _without_axes(table: Mapping[str, Any], changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """A swept setting that is given one value is no longer swept."""
    if not isinstance(sweep := table.get("sweep"), Mapping):
        return table
    return {**table, "sweep": {key: values for key, values in dotted(sweep).items() if key not in changes}}


def _pointless(
    config: Config, planned: list[Combination], table: Mapping[str, Any], changes: Mapping[str, Any]
) -> Iterator[ConfigError]:
    """Whatever could run, but not as its author means it to."""
    yield from _unscorable(planned)
    yield from _standing_starts(planned)
    yield from _ignored_changes(config, planned, changes)
    yield from _forgotten_switches(planned, table, changes)
    yield from _idle_axes(planned)


def _unscorable(planned: list[Combination]) -> list[ConfigError]:
    problems: dict[str, ConfigError] = {}
    failures = 0
    for one in planned:
        try:
            one.config.world.check_scorable()
        except ConfigError as error:
            failures += 1
            if failures == len(planned) and list(problems) in ([], [str(error)]):
                return [error]  # no condition is to blame
            problems.setdefault(str(error), in_condition(error, one.name, one.swept))
    return list(problems.values())


def _standing_starts(planned: list[Combination]) -> Iterator[ConfigError]:
    moves: dict[str, bool] = {}
    for one in planned:
        for key, start in one.config.curriculum.starts.items():
            moves[key] = moves.get(key, False) or start != attrgetter(key)(one.config)
    for key in (key for key in moves if not moves[key]):
        yield ConfigError(
            f"curriculum.start.{key} has no effect, as {key} starts at its own value.",
            f"curriculum.start.{key}",
        )


def _ignored_changes(
    config: Config, planned: list[Combination], changes: Mapping[str, Any]
) -> Iterator[ConfigError]:
    for key in filter(own_values(config).__contains__, changes):
        reached = [one.config for one in planned if key not in one.changes]
        if key in config.sweep:
            yield ConfigError(f"{key} is both swept and given one value. Keep one of the two.", key)
        elif not reached and all(key in named for named in config.conditions.values()):
            yield ConfigError(
                f"{key} has no effect, as every condition sets its own. Change theirs, as in "
                f"conditions.{planned[0].name}.{key}.",
                key,
            )
        elif reached and not any(key in own_values(run) for run in reached):
            yield ConfigError(f"{key} has no effect, as no condition is of a kind that has it.", key)
        elif unmet := never_met(key, reached):
            yield ConfigError(f"{key} has {no_effect(unmet)}", key)


def _forgotten_switches(
    planned: list[Combination], table: Mapping[str, Any], changes: Mapping[str, Any]
) -> Iterator[ConfigError]:
    """A table may keep a value that it switches off itself, as one that lists every setting has to."""
    written = _by_dotted_key(table)
    stated = written.keys() | changes.keys() | {key for one in planned for key in one.changes}
    stated |= {".".join(key.split(".")[:2]) for key in stated}  # any starting value states curriculum.start
    for key in written:
        if key not in changes:
            unmet = never_met(key, [one.config for one in planned if key not in one.changes])
            # No setting says that there is no curriculum, so a full listing has its defaults and no switch.
            is_listed = key in _NO_CURRICULUM and written[key] == _NO_CURRICULUM[key]
            if unmet and not is_listed and stated.isdisjoint(requirement.key for requirement in unmet):
                yield ConfigError(f"{key} has {no_effect(unmet)}", key)


def _idle_axes(planned: list[Combination]) -> Iterator[StudyError]:
    for key in dict.fromkeys(key for one in planned for key in one.changes):
        if unmet := never_met(key, [one.config for one in planned if key in one.changes]):
            yield StudyError(f"{key} has {no_effect(unmet)} Varying it would only repeat the same runs.", key)


def _twin_conditions(planned: list[Combination]) -> Iterator[StudyError]:
    runs: dict[str, list[dict[str, Any]]] = {}
    for one in planned:
        runs.setdefault(one.name, []).append(effective_settings(one.config))
    first_with: dict[str, str] = {}
    for name, settings in runs.items():
        if (twin := first_with.setdefault(repr(settings), name)) != name:
            yield StudyError(
                f"The conditions {twin} and {name} differ in nothing that has an effect, so they would repeat "
                "the same runs.",
                "conditions",
            )
