"""Finding the team that a page asks about."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache, cached

from experiments.errors import Refused
from experiments.models import RecordedEpisode, Run, State
from experiments.selectors.runs import champion, final_team, run_config
from simulation.analysis.labels import label_of
from simulation.config.errors import shown
from simulation.config.model import Config
from simulation.config.plugins import missing_reason
from simulation.config.sweep import run_title
from simulation.config_files import parse_value
from simulation.core.arrays import Array
from simulation.core.settings import ConfigError, Setting, settings_by_name
from simulation.core.version import ENGINE_VERSION
from simulation.teams.probes import other_arenas, probe_range, probed_config
from simulation.teams.team import Team

_NAMING_A_TEAM = ("generation", "rival", "predator", "clone_of", "lesion", "arena", "setting", "value")
_TEAMS_KEPT = 32

COMPILING = (
    "Compiling the simulator for this arena and controller. It takes some seconds, the first time only."
)


@dataclass(frozen=True)
class StoredTeam:
    """A team as it is stored. Finding one simulates nothing; `team` is what does."""

    title: str
    query: dict[str, Any]  # names the same team again, even after its run has gone on
    config: Config = field(repr=False)
    genomes: Array = field(repr=False)

    @property
    def key(self) -> tuple[Any, ...]:
        """All that answers about it depend on. A run's id is no such thing, as a run can be extended."""
        return (self.title, *self.query.items(), self.config.model_dump_json(), self.genomes.tobytes())

    @cached(LRUCache(_TEAMS_KEPT), key=lambda self: self.key, lock=threading.Lock())
    def team(self) -> Team:
        team = Team(self.config, self.genomes)
        if "lesion" in self.query:
            team = team.with_lesion(self.query["lesion"])
        if "clone_of" in self.query:
            return team.with_clone(self.query["predator"], of=self.query["clone_of"])
        return team.without(self.query["predator"]) if "predator" in self.query else team


def why_not_simulated(run: Run) -> str:
    """Why only stored episodes can show a run, as a sentence. Empty if its teams can play here."""
    if run.engine_version != ENGINE_VERSION:
        return "Another version of the engine made this run, and this one would play its teams differently."
    return missing_reason(run.config, "world")


def can_simulate(run: Run) -> bool:
    return not why_not_simulated(run)


def stored_episode(run: Run, query: Mapping[str, Any], which: int | str) -> dict[str, Any] | None:
    """The episode that a query asks for, if the run has stored it."""
    if query.keys() & _NAMING_A_TEAM:
        return None
    episodes = run.recordings.values_list("data", flat=True)
    if can_simulate(run):
        return episodes.filter(label=which).first() if run.team else None
    return episodes.filter(label__in=[which, RecordedEpisode.Label.LATEST]).first()


def find_team(run: Run, query: Mapping[str, Any]) -> StoredTeam:
    """The team that a query names, from this run's starts. Raises Refused or ConfigError if there is none."""
    query = {name: query[name] for name in _NAMING_A_TEAM if name in query}
    source = run.experiment.runs.filter(pk=query["rival"]).first() if "rival" in query else run
    if source is None:
        raise Refused("This experiment has no such run.")
    if reason := why_not_simulated(source):
        raise Refused(f"{reason} It cannot be simulated again.")

    genomes = None if "generation" in query else final_team(source)
    title = "Final team"
    if genomes is None:
        generation = query.get("generation", source.generation - 1)
        if source.state == State.RUNNING:  # its live curve is a little ahead of what it has stored
            generation = min(generation, source.generation - 1)
        query["generation"] = generation
        genomes, title = _champion(source, generation), f"Champion of generation {generation:,}"
    config = run_config(source)
    if source != run:
        config = config.changed({name: run.config[name] for name in ("seed", "first_replication")})
        title = f"{title} of {run_title(source.condition, source.replication)}"
    if "arena" in query:
        config = in_arena(config, query["arena"])
        title += f", {describe_arena(query['arena']).lower()}"
    if "lesion" in query:
        if query["lesion"] not in (lesions := Team(config, genomes).lesions):
            raise Refused(
                f"The lesions that this team's controller can have are: {', '.join(lesions) or 'none'}."
            )
        title += f", {query['lesion']}"
    if "setting" in query:
        setting = probed_setting(config, query["setting"])
        config = checked_probe(config, setting, parse_value(query.get("value", "")))
        title += f", {describe_value(setting, getattr(config.world, setting.name)).lower()}"
    return StoredTeam(title + _treatment(query, len(genomes)), query, config, genomes)


def rivals(run: Run) -> list[tuple[int, str]]:
    """The id and title of each other run of the experiment that has a team to show."""
    others = run.experiment.runs.exclude(pk=run.pk).filter(generation__gt=0, engine_version=ENGINE_VERSION)
    rows = others.values_list("pk", "condition", "replication")
    return [(pk, run_title(condition, replication)) for pk, condition, replication in rows]


def can_ablate(config: Config) -> bool:
    """Whether its teams have a predator or a faculty to lose."""
    if config.world.predators != 1:
        return config.world.predators > 1
    return bool(Team(config, [[0] * config.world.genes]).lesions)


def in_arena(config: Config, name: str) -> Config:
    """The config that a team plays in once it is moved. There are few, as each may need a kernel of its own."""
    if name not in (arenas := other_arenas(config)):
        raise Refused(f"The other arenas that this team can move to are: {', '.join(arenas) or 'none'}.")
    return probed_config(config, arenas[name])


def describe_arena(name: str) -> str:
    return f"Arena: {name}"


def probed_settings(config: Config) -> dict[str, Setting]:
    """The settings that a page may change under a team. Others could make an episode arbitrarily dear.

    None is of the controller, so a team never needs more kernels than its world has kinds of arena.
    """
    settings = settings_by_name(type(config.world))
    return {name: settings[name] for name in config.world.probes()}


def probed_setting(config: Config, name: str) -> Setting:
    settings = probed_settings(config)
    if name not in settings:
        raise Refused(f"The settings that can be probed are {', '.join(settings)}.")
    return settings[name]


def probe_hint(config: Config, name: str) -> str:
    """The values that a probe takes, worded to follow "must be". Empty if there are none."""
    narrowed = probe_range(config, name)
    # Numbers stand as they are typed, where a comma parts one value from the next.
    return re.sub(r",(?=\d)|\.0\b", "", narrowed.allowed) if narrowed else ""


def checked_probe(config: Config, setting: Setting, value: Any) -> Config:
    """The config that `Team.under` plays in, or Refused with the values that would do."""
    try:
        return probed_config(config, {setting.name: value})
    except ConfigError:
        if not (hint := probe_hint(config, setting.name)):
            raise
        raise Refused(f"{setting.title} must be {hint} in this run's world, not {shown(value)}.") from None


def describe_value(setting: Setting, value: Any) -> str:
    """Such as "Arena side: 1500 mm"."""
    return f"{setting.title}: {label_of(value)} {setting.unit}".rstrip()


def _champion(run: Run, generation: int) -> Array:
    genomes = champion(run, generation)
    if genomes is not None:
        return genomes
    if not run.generation:
        raise Refused("That run has no team yet. Try again after its first generation.")
    raise Refused(f"That run has generations 0 to {run.generation - 1:,}.")


def _treatment(query: Mapping[str, Any], predators: int) -> str:
    if "predator" not in query:
        if "clone_of" in query:
            raise Refused("Say which predator the clone replaces.")
        return ""
    if predators < 2:
        raise Refused("Only a team of two or more can lose a predator.")
    if max(query["predator"], query.get("clone_of", 0)) > predators:
        raise Refused(f"The team has predators 1 to {predators}.")
    if "clone_of" in query:
        return f", with a clone of {query['clone_of']} for {query['predator']}"
    return f", without predator {query['predator']}"
