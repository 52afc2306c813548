"""A stored config's controller, objective and curriculum in words. An older config has none of the three."""

from collections.abc import Iterable, Sequence
from typing import Any

from simulation.analysis.labels import ConfigTable, SettingLabels, in_sentence, label_of, tally_of
from simulation.config.curriculum import START, Curriculum
from simulation.config.model import Config

_START = f"curriculum.{START}"


def values_taken(config: ConfigTable, key: str, default: Any = None) -> list[Any]:
    """Each value that a section's setting takes in some run."""
    section, _, name = key.partition(".")
    own = config.get(section, {}).get(name, default)
    named = [changes.get(key, own) for changes in config["conditions"].values() or [{}]]
    values = config["sweep"].get(key, named)
    return [value for index, value in enumerate(values) if values.index(value) == index]


def keys_given(config: ConfigTable, section: str) -> list[str]:
    """The dotted keys of a section that the config, its sweep or a condition has."""
    varied = (key for changes in (config["sweep"], *config["conditions"].values()) for key in changes)
    own = [f"{section}.{name}" for name in config.get(section, {})]
    return list(dict.fromkeys([*own, *(key for key in varied if key.startswith(f"{section}."))]))


def weights_taken(config: ConfigTable) -> dict[str, list[float]]:
    """By the tally's name in a sentence, each weight that it has in some run, unless that is always 0."""
    weights = {key: values_taken(config, key, 0) for key in keys_given(config, "objective")}
    return {
        in_sentence(tally_of(key.partition(".")[2], [config]).title): taken
        for key, taken in weights.items()
        if any(taken)
    } or {"score": [1]}


def formula(config: ConfigTable) -> str:
    """Such as "fitness = held in the open + 0.3 × closeness − 0.01 × energy"."""
    terms = []
    for tally, (first, *others) in weights_taken(config).items():
        if others:
            terms.append(f"+ ({_either(map(label_of, [first, *others]))}) × {tally}")
        else:
            factor = "" if abs(first) == 1 else f"{label_of(abs(first))} × "
            terms.append(f"{'−' if first < 0 else '+'} {factor}{tally}")
    return "fitness = " + " ".join(terms).removeprefix("+ ")


def has_curriculum(config: ConfigTable) -> bool:
    return bool(_starts(config)) and any(_pace(config, "stages"))


def curriculum_story(config: ConfigTable) -> str:
    """What the curriculum does, in sentences. Empty if there is none."""
    if not has_curriculum(config):
        return ""
    moves = []
    for key in _starts(config):
        own = key.removeprefix(_START)
        labels = SettingLabels(own, [config])
        starts, ends = (
            _either(labels.value(value) for value in values_taken(config, each) if value is not None)
            for each in (key, own)
        )
        moves.append(f"{in_sentence(labels.title)} from {starts} to {ends} {labels.unit}".rstrip())
    stages, period = [count for count in _pace(config, "stages") if count], _pace(config, "period")
    opening = f"In {_counted(stages, 'step')}, it moves {_either(moves, 'and')}."
    timed = f"after {_counted(period, 'generation')}"
    tallies = _either(in_sentence(tally_of(name, [config]).title) for name in _pace(config, "tally"))
    threshold = _either(map(label_of, _pace(config, "threshold")))
    rules = {
        "schedule": timed,
        "earned": f"once the teams' mean of “{tallies}” reaches {threshold}, but at the earliest {timed}",
    }
    return f"{opening} Each step comes {', or '.join(rules[rule] for rule in _pace(config, 'advance'))}."


def curriculum_outlook(planned: Sequence[Config]) -> str:
    """When the full task begins, and whether the runs last that long. Empty if no run has a curriculum."""
    runs = [run for run in planned if run.curriculum.last_stage]
    if not runs:
        return ""
    begins = [run.curriculum.last_stage * run.curriculum.period for run in runs]
    for run, generation in zip(runs, begins, strict=True):
        if generation >= run.generations:
            return (
                f"A run of {_counted([run.generations], 'generation')} ends before the full task, which takes "
                f"{generation:,} to reach."
            )
    is_sure = len(set(begins)) == 1 and all(run.curriculum.advance == "schedule" for run in runs)
    return (
        f"The full task begins after {_counted([min(begins)], 'generation')}{'' if is_sure else ' or more'}."
    )


def gene_count(planned: Sequence[Config]) -> str:
    """Such as "33 genes for each predator"."""
    counts = [run.world.genes for run in planned]
    span = dict.fromkeys(f"{count:,}" for count in (min(counts), max(counts)))
    return f"{' to '.join(span)} genes for each predator"


def _starts(config: ConfigTable) -> list[str]:
    return [key for key in keys_given(config, "curriculum") if key.startswith(_START)]


def _pace(config: ConfigTable, name: str) -> list[Any]:
    return values_taken(config, f"curriculum.{name}", Curriculum.model_fields[name].default)


def _counted(counts: list[Any], noun: str) -> str:
    return f"{_either(map(label_of, counts))} {noun}{'s' * (counts != [1])}"


def _either(texts: Iterable[str], word: str = "or") -> str:
    *others, last = list(texts) or ["its own value"]
    return f"{', '.join(others)} {word} {last}" if others else last
