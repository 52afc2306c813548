"""Writes the reference page of all settings: `python -m simulation.config.reference > docs/settings.md`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from simulation.config.curriculum import Curriculum
from simulation.config.effects import no_effect
from simulation.config.model import Config
from simulation.core.settings import Setting, describe
from simulation.methods.base import MethodSettings
from simulation.methods.breeding import GeneticSettings
from simulation.worlds.base import WorldSettings
from simulation.worlds.tallies import Objective

_OPENING = """\
# Settings

<!-- Generated from the config model: python -m simulation.config.reference > docs/settings.md -->

A config is a TOML file in UTF-8. Every setting has a default, so write only what differs. The form has the same
settings, and `--set key=value` changes one by its dotted key.

```toml
name = "Team sizes"
generations = 100
replications = 10

[world]
kind = "khepera"

[method]
kind = "multiple_pools"

[sweep]                  # every combination runs
"world.predators" = [2, 3, 4]

[conditions.plain]       # named conditions change several settings at once, and cross with the sweep

[conditions.learning]
"world.learning" = true
"world.inherit_learning" = false
```

When a sweep, a condition or `--set` changes a `kind`, the settings that both kinds have keep their values.
Each world has its own `prey_speed`.

Nothing that you give is silently ignored:

- `--set` or `configure` on a swept setting fixes it at that value, and its axis leaves the sweep.
- A change, a sweep or a condition is refused if its setting has no effect in any run, and so are two conditions
  that come to the same.
- A file may keep a value that has no effect, as long as it also states the setting that switches it off.

*Source* says whether a paper states the default or we assumed it."""

_OBJECTIVE = """\
Each key is a tally, which the world counts in every episode, and its value is the tally's weight. Fitness is the
weighted sum. A weight is {allowed}, and at least one must not be 0. `score` keeps
its weight of 1 until you change it. Every world has:"""

_CURRICULUM = """\
A curriculum moves settings of the world, or weights, from a starting value to their own. Each starting value is a key:
`start.world.` or `start.objective.`, and then the name. It has the range of the setting that it starts, and a sweep
or a condition can set it too.

```toml
[curriculum]
start.world.prey_speed = 0.5    # from here to world.prey_speed
start.objective.closeness = 1   # from here to objective.closeness, which is 0
stages = 5

[sweep]
"curriculum.stages" = [0, 5]    # without it, and with it
```"""


def page() -> str:
    parts = [_OPENING, "## The experiment", _table(describe(Config))]
    for name, world in WorldSettings.built_in_kinds().items():
        parts += [f'## `[world]` with `kind = "{name}"`', world.__doc__ or "", _table(describe(world))]
        if world.method_defaults:
            listed = " and ".join(
                f"`{key} = {json.dumps(value)}`" for key, value in world.method_defaults.items()
            )
            parts.append(f"In this world, a method's defaults are {listed}.")
    genetic = [
        f"`{name}`"
        for name, kind in MethodSettings.built_in_kinds().items()
        if issubclass(kind, GeneticSettings)
    ]
    common = describe(MethodSettings)
    parts += ["## `[method]`", "Every method has:", _table(common)]
    parts += [
        f"The genetic methods ({', '.join(genetic)}) add:",
        _table(describe(GeneticSettings)[len(common) :]),
    ]
    for name, method in MethodSettings.built_in_kinds().items():
        inherited = GeneticSettings if issubclass(method, GeneticSettings) else MethodSettings
        if own := [setting for setting in describe(method) if setting.name not in inherited.model_fields]:
            parts += [f"`{name}` adds:", _table(own)]
    return "\n\n".join([*parts, *_task_parts(WorldSettings.built_in_kinds())]) + "\n"


def _task_parts(worlds: Mapping[str, type[WorldSettings]]) -> Iterator[str]:
    yield "## `[controller]`"
    for name, world in worlds.items():
        if settings := describe(world.controller_type):
            yield from (f"In the `{name}` world:", _table(settings))
        else:
            yield f"The `{name}` world has one controller, with no settings."
    yield from ("## `[objective]`", _OBJECTIVE.format(allowed=describe(Objective)[0].allowed))
    yield _tallies(describe(Objective))
    for name, world in worlds.items():
        yield from (
            f"`{name}` adds:",
            _tallies(describe(world.objective_type)[len(Objective.model_fields) :]),
        )
    yield from ("## `[curriculum]`", _CURRICULUM, _table(describe(Curriculum)))
    for name, world in worlds.items():
        yield f"In the `{name}` world, these can move: {', '.join(f'`{each}`' for each in world.gradual)}."


def _tallies(tallies: Iterable[Setting]) -> str:
    rows = (f"| `{each.name}` | `{each.default:g}` | {each.unit} | {each.help} |" for each in tallies)
    return "\n".join(["| tally | default weight | unit | meaning |", "| --- | --- | --- | --- |", *rows])


def _table(settings: Iterable[Setting]) -> str:
    rows = ["| setting | default | allowed | source | meaning |", "| --- | --- | --- | --- | --- |"]
    for setting in settings:
        long = setting.type in ("list", "table") and len(setting.default) > 8
        default = "built in" if long else f"`{json.dumps(setting.default)}` {setting.unit}".strip()
        needs = f" It has {no_effect(setting.only_if)}" if setting.only_if else ""
        meaning = setting.help + re.sub(r"\b\w+[._]\w+\b", r"`\g<0>`", needs)
        rows.append(
            f"| `{setting.name}` | {default} | {setting.allowed} | {setting.source or ''} | {meaning} |"
        )
    return "\n".join(rows)


if __name__ == "__main__":
    print(page(), end="")
