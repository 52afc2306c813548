"""Writes the reference page of all settings: `python -m simulation.config.reference > docs/settings.md`."""

import json
import re
from collections.abc import Iterable

from simulation.config.effects import no_effect
from simulation.config.model import Config
from simulation.core.settings import Setting, describe
from simulation.methods.base import MethodSettings
from simulation.methods.breeding import GeneticSettings
from simulation.worlds.base import WorldSettings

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


def page() -> str:
    parts = [_OPENING, "## The experiment", _table(describe(Config))]
    for name, world in WorldSettings.kinds().items():
        parts += [f'## `[world]` with `kind = "{name}"`', world.__doc__ or "", _table(describe(world))]
        if world.method_defaults:
            listed = " and ".join(
                f"`{key} = {json.dumps(value)}`" for key, value in world.method_defaults.items()
            )
            parts.append(f"In this world, a method's defaults are {listed}.")
    genetic = [
        f"`{name}`" for name, kind in MethodSettings.kinds().items() if issubclass(kind, GeneticSettings)
    ]
    common = describe(MethodSettings)
    parts += ["## `[method]`", "Every method has:", _table(common)]
    parts += [
        f"The genetic methods ({', '.join(genetic)}) add:",
        _table(describe(GeneticSettings)[len(common) :]),
    ]
    for name, method in MethodSettings.kinds().items():
        inherited = GeneticSettings if issubclass(method, GeneticSettings) else MethodSettings
        if own := [setting for setting in describe(method) if setting.name not in inherited.model_fields]:
            parts += [f"`{name}` adds:", _table(own)]
    return "\n\n".join(parts) + "\n"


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
