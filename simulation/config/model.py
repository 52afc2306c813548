"""An experiment's config: every setting, checked as a whole."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, SerializeAsAny, ValidationError, model_validator

from simulation.config.changes import (
    dotted,
    with_changes,
)
from simulation.config.curriculum import Curriculum, Task
from simulation.config.errors import BadValue, explain, independent, shown
from simulation.config.plugins import (
    PLUGINS,
    SECTIONS,
    Missing,
    broken_plugins,
    missing_reason,
    needed_plugins,
    stated_plugins,
)
from simulation.config.sections import ALL_SECTIONS, DEFAULT_KINDS, kind_named, task_sections
from simulation.config.sizes import check_generation, check_genes, check_history
from simulation.core import limits
from simulation.core.kinds import KindSettings
from simulation.core.settings import ConfigError, Settings, equals, plain_word, refuse, setting
from simulation.methods.base import MethodSettings
from simulation.worlds.base import WorldSettings
from simulation.worlds.tallies import Objective

# A config that differs from another only in these is the same study, and can go on from its runs.
NAME_AND_SIZE = ("name", "generations", "episode_budget", "replications")


class Config(Settings):
    """Make one with `parse_config`, which turns whatever is wrong into one ConfigError."""

    name: str = setting("Untitled", "Name", "What to call the experiment.", main=True, items=(1, 200))
    seed: int = setting(
        1, "Seed", "One config with one seed always gives the same result.", main=True, between=(0, 2**53 - 1)
    )
    generations: int = setting(
        100,
        "Generations",
        "How long to evolve.",
        main=True,
        between=(1, limits.MAX_GENERATIONS),
        only_if=[equals("episode_budget", 0)],
    )
    episodes: int = setting(
        10,
        "Episodes",
        "Episodes that each team plays in each generation: its lifetime.",
        unit="per team",
        main=True,
        between=(1, 1000),
    )
    episode_budget: int = setting(
        0,
        "Episode budget",
        "If not 0, it replaces the number of generations: each run evolves for as many whole generations as "
        "this many episodes pay for, so that methods are compared at equal cost.",
        unit="episodes",
        between=(0, 10**13),
    )
    test_episodes: int = setting(
        200,
        "Test episodes",
        "Fresh episodes behind each reported score, rounded up to whole lifetimes.",
        between=(100, 10_000),
    )
    replications: int = setting(
        1,
        "Replications",
        "Independent runs of each condition. Equal numbers share their randomness across conditions.",
        between=(1, 1000),
    )
    first_replication: int = setting(
        1,
        "First replication",
        "Set it to run one replication of a study alone.",
        between=(1, limits.MAX_REPLICATION),
    )
    world: SerializeAsAny[WorldSettings]
    method: SerializeAsAny[MethodSettings]
    controller: SerializeAsAny[Settings]
    objective: SerializeAsAny[Objective]
    curriculum: Curriculum
    sweep: dict[str, list[Any]] = {}
    conditions: dict[str, dict[str, Any]] = {}
    plugins: dict[str, str] = Field({}, exclude=True)  # follows from the kinds: see simulation.config.plugins

    @model_validator(mode="after")
    def _check_as_a_whole(self) -> Self:
        if isinstance(self.world, Missing) or isinstance(self.method, Missing):
            return self  # it was checked where it ran
        self.method.check(self.world)
        self.curriculum.check(self.task)
        teams = self.method.teams_until(1, self.world.predators)
        check_genes(teams, self.world)
        check_generation(
            teams, self.episodes, counting=self.counts_tallies(0) or self.objective.needs_counting
        )
        if self.episode_budget:
            cheapest, dearest = self.episodes_until(1), self.episodes_until(limits.MAX_GENERATIONS)
            if not cheapest <= self.episode_budget <= dearest:
                raise ConfigError(
                    f"episode_budget must be 0, or from {cheapest:,} (one generation) to {dearest:,} "
                    f"({limits.MAX_GENERATIONS:,} generations), not {self.episode_budget:,}.",
                    "episode_budget",
                )
        check_history(self.planned_generations, self.world)
        if self.first_replication > (latest := limits.MAX_REPLICATION + 1 - self.replications):
            raise ConfigError(
                f"first_replication must be at most {latest:,} with {self.replications:,} replications, not "
                f"{self.first_replication:,}.",
                "first_replication",
            )
        return self

    @property
    def task(self) -> Task:
        """The full task, which a curriculum leads up to."""
        return Task(self.world, self.objective)

    def counts_tallies(self, stage: int) -> bool:
        """Whether training in this stage needs the tallies that a kernel counts only on request."""
        curriculum = self.curriculum
        objective = curriculum.task_at(stage, self.task).objective
        earning = stage < curriculum.last_stage and curriculum.advance == "earned"
        return (
            objective.needs_counting
            or self.method.selects_by(objective).needs_counting
            or (earning and curriculum.tally not in Objective.model_fields)
        )

    def episodes_until(self, generation: int) -> int:
        """How many episodes evolution plays before this generation."""
        return self.episodes * self.method.teams_until(generation, self.world.predators)

    @property
    def planned_generations(self) -> int:
        """The length of a run: `generations`, or what the episode budget pays for."""
        if not self.episode_budget:
            return self.generations
        lengths = range(1, limits.MAX_GENERATIONS + 1)
        return bisect_right(lengths, self.episode_budget, key=self.episodes_until)

    @property
    def total_episodes(self) -> int:
        """Episodes that one run plays for evolution."""
        return self.episodes_until(self.planned_generations)

    @property
    def compares_lengths(self) -> bool:
        """Whether the sweep or a condition sets how long its runs are."""
        varied = {key for changes in (self.sweep, *self.conditions.values()) for key in changes}
        return bool(varied & {"generations", "episode_budget"})

    def table(self) -> dict[str, Any]:
        """Every setting as plain values, for JSON or TOML."""
        return self.model_dump(mode="json") | ({PLUGINS: dict(self.plugins)} if self.plugins else {})

    @property
    def missing(self) -> str:
        """A sentence on the plug-ins that it needs in order to evolve here. Only a stored config can lack any."""
        return missing_reason({PLUGINS: self.plugins})

    def check_installed(self) -> None:
        if self.missing:
            raise BadValue(" ".join([self.missing, *broken_plugins(self.plugins)]), PLUGINS)

    def changed(self, changes: Mapping[str, Any]) -> "Config":
        """A copy with some settings changed, by dotted key. A user's changes go through `accept`."""
        return parse_config(with_changes(self.table(), changes))


def parse_config(table: Mapping[str, Any]) -> Config:
    """The config that a table describes, with defaults for what it leaves out.

    A kind that the table states among its `plugins` may be missing here, and then has a stand-in.
    """
    config, problems = _salvage(table)
    refuse(problems)
    assert config is not None
    return config


def salvage(table: Mapping[str, Any]) -> tuple[Config | None, list[ConfigError]]:
    """Every mistake in new input, and the config that is left, if any, with defaults in their places."""
    config, problems = _salvage(table)
    try:
        if config:
            config.check_installed()
    except ConfigError as error:
        return None, [error, *problems]
    return config, problems


def _salvage(table: Mapping[str, Any]) -> tuple[Config | None, list[ConfigError]]:
    problems: list[ConfigError] = []
    while len(problems) < limits.MAX_LISTED_MISTAKES:
        try:
            return _parse_until_a_mistake(table), problems
        except ConfigError as error:
            problems += independent(error.problems, of=problems)
            rest = _without(table, [problem.key for problem in error.problems])
            if rest == table:
                break
            table = rest
    return None, problems


def _without(table: Mapping[str, Any], keys: list[str]) -> dict[str, Any]:
    """A whole section goes where its kind is at fault, or a setting that it leaves to the default."""
    rest = dict(table)
    for key in keys:
        section, _, name = key.partition(".")
        if key in rest or section not in ALL_SECTIONS:
            rest.pop(key, None)
        elif isinstance(entries := rest.get(section), Mapping) and name in entries and name != "kind":
            rest[section] = {other: value for other, value in entries.items() if other != name}
        else:
            rest.pop(section, None)
    return rest


def _parse_until_a_mistake(table: Mapping[str, Any]) -> Config:
    plugins = stated_plugins(table)
    world = _parse_section("world", table.get("world", {}), plugins, defaults={})
    assert isinstance(world, WorldSettings)
    method = _parse_section("method", table.get("method", {}), plugins, defaults=world.method_defaults)
    task = {
        section: _parse_task_section(section, table.get(section, {}), kind, world)
        for section, kind in task_sections(type(world)).items()
    }
    parts = {**table, **task, "world": world.with_controller(task["controller"]), "method": method}
    if isinstance(sweep := table.get("sweep"), Mapping):
        parts["sweep"] = dotted(sweep)
    if isinstance(conditions := table.get("conditions"), Mapping):
        if len({str(name).strip() for name in conditions}) < len(conditions):
            raise ConfigError("Two conditions' names differ only in the spaces around them.", "conditions")
        parts["conditions"] = {
            name: dotted(changes) if isinstance(changes, Mapping) else changes
            for name, changes in conditions.items()
        }
    try:
        return Config.model_validate(parts | {PLUGINS: needed_plugins(parts)})
    except ValidationError as error:
        raise explain(
            error,
            Config,
            "",
            neighbours={"world": type(world), "method": type(method), **task_sections(type(world))},
        ) from None


def _parse_section(
    section: str, table: Any, plugins: Mapping[str, str], defaults: Mapping[str, Any]
) -> KindSettings:
    if isinstance(table, SECTIONS[section]):
        return table
    if not isinstance(table, Mapping):
        raise ConfigError(
            f"{section} must be a table of settings, not {shown(table)}. "
            f'To choose a {section}, set {section}.kind, such as "{DEFAULT_KINDS[section]}".',
            section,
        )
    word = table.get("kind", DEFAULT_KINDS[section])
    kind = kind_named(section, word, plugins)
    known_defaults = {name: value for name, value in defaults.items() if name in kind.model_fields}
    neighbours: dict[str, Any] = {"": Config} | {
        name: kind_named(name, default) for name, default in DEFAULT_KINDS.items()
    }
    neighbours |= task_sections(kind if issubclass(kind, WorldSettings) else neighbours["world"])
    del neighbours[section]
    try:
        settings = kind.model_validate({**known_defaults, **table, "kind": plain_word(word)})
    except ValidationError as error:
        raise explain(error, kind, f"{section}.", neighbours=neighbours) from None
    if isinstance(settings, Missing):
        settings._reason = missing_reason({PLUGINS: needed_plugins({section: table, PLUGINS: plugins})})
    return settings


def _parse_task_section(section: str, table: Any, kind: type[Settings], world: WorldSettings) -> Settings:
    if not isinstance(table, Mapping):
        raise ConfigError(f"{section} must be a table of settings, not {shown(table)}.", section)
    if table and not kind.model_fields and not isinstance(world, Missing):
        key = f"{section}.{str(next(iter(table)))[:60]}"
        raise ConfigError(f"{key} is not a setting: the {world.kind} world has only one {section}.", key)
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        neighbours = {"world": type(world), **task_sections(type(world))}
        del neighbours[section]
        raise explain(error, kind, f"{section}.", neighbours=neighbours) from None
