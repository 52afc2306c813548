"""Analyses, arranged for the explore page's templates."""

import math
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode

from experiments.explore import rounding
from experiments.selectors.teams import describe_arena, describe_value, probed_settings
from simulation.analysis.table import MISSING, Table
from simulation.behaviour.roles import Role
from simulation.behaviour.strategies import Strategy
from simulation.behaviour.totals import TEAM_MEASURES, Behaviour
from simulation.config.model import Config
from simulation.core.measures import FITNESS, Measure
from simulation.core.settings import Setting

Context = dict[str, Any]

_COMMONEST_SPLITS = 5
_MOST_MAP_COLUMNS = 4
_ENDS = ("", "_low", "_high")
_CHANGES = {"score": "change", "fitness": "fitness_change"}


def behaviour_context(behaviour: Behaviour) -> Context:
    values = behaviour.measures()
    by_kind = {f"role_{role.label}" for role in Role} | {f"strategy_{strategy}" for strategy in Strategy}
    holds = behaviour.holds
    return {
        "episodes": behaviour.episodes,
        "headlines": [
            (measure, _headline(measure, values[measure.name]))
            for measure in TEAM_MEASURES
            if measure.name in values.keys() - by_kind
        ],
        "map_columns": math.ceil(behaviour.predators / math.ceil(behaviour.predators / _MOST_MAP_COLUMNS)),
        "role_names": [role.label for role in Role],
        "roles": [_role_bar(frames / behaviour.frames) for frames in behaviour.role_frames],
        "strategies": [
            {
                "name": strategy.label,
                "count": holds[strategy],
                "share": rounding.share(share),
                "time": rounding.share(behaviour.held_frames[strategy] / behaviour.held_frames.total()),
                "length": behaviour.held_frames[strategy] / holds[strategy] if holds[strategy] else None,
            }
            for strategy, share in behaviour.strategy_shares().items()
        ],
        # A capture ends its episode, and has no length to speak of.
        "holds_last": behaviour.held_frames.total() > holds.total(),
        "can_split": "split_share" in values,
        "splits": [
            (
                [", ".join(str(member + 1) for member in group) for group in split],
                rounding.share(frames / behaviour.frames, 1),
            )
            for split, frames in behaviour.splits.most_common(_COMMONEST_SPLITS)
        ],
    }


def ablation_context(table: Table, config: Config) -> Context:
    """For each figure, a matrix with a row for each predator (its removal, then each clone), and the lesions."""
    whole, *trials = records = table.records()
    mates = sorted({row["clone_of"] for row in trials} - {None})
    predators = sorted({row["predator"] for row in trials} - {None})
    lesions = [row | {"lesion": row["treatment"]} for row in trials if not row["predator"]]
    figures = []
    for figure in _figures_of(config):
        cells = {
            (row["predator"], row["clone_of"]): _trial(row, figure, "predator", "clone_of") for row in trials
        }
        figures.append(
            {
                "name": figure,
                "whole": _trial(whole, figure),
                "rows": [[cells.get((predator, mate)) for mate in (None, *mates)] for predator in predators],
                "lesions": [(row["lesion"], _trial(row, figure, "lesion")) for row in lesions],
            }
        )
    return {
        "figures": figures,
        "mates": mates,
        "several_prey": config.world.prey_count > 1,
        **_tallies(config, {_ablation_title(row): row for row in records}),
    }


def probe_context(table: Table, config: Config) -> Context:
    """Each row has the interval of its first figure as percentages of a scale that fits them all."""
    records, figures, settings = table.records(), _figures_of(config), probed_settings(config)
    plotted = figures[0]
    spans = [
        [row[plotted] if row[plotted + end] is None else row[plotted + end] for end in _ENDS]
        for row in records
    ]
    bottom = min(0, *(low for _, low, _ in spans))
    width = max(0, *(high for *_, high in spans)) - bottom or 1
    rows = []
    for row, span in zip(records, spans, strict=True):
        places = zip(("mean", "low", "high"), span, strict=True)
        rows.append(
            {
                "title": _probe_title(row, settings),
                "figures": [_trial(row, figure, "setting", "value", "arena") for figure in figures],
                "capture_rate": _interval(row, "capture_rate", rounding.share),
                "plot": {name: f"{(place - bottom) / width:.1%}" for name, place in places},
            }
        )
    counts = [config.world.prey_count, *(row["value"] for row in records if row.get("setting") == "prey")]
    return {
        "figures": figures,
        "rows": rows,
        "several_prey": max(counts) > 1,
        **_tallies(config, {_probe_title(row, settings): row for row in records}),
    }


def _figures_of(config: Config) -> list[str]:
    """What the team was evolved for comes first."""
    return ["score"] if config.objective.is_score else ["fitness", "score"]


def _ablation_title(row: Mapping[str, Any]) -> str:
    if row["clone_of"]:
        return f"Clone of {row['clone_of']} for {row['predator']}"
    if row["predator"]:
        return f"Without {row['predator']}"
    return "Whole team" if row["treatment"] == "none" else row["treatment"].capitalize()


def _probe_title(row: Mapping[str, Any], settings: Mapping[str, Setting]) -> str:
    if row.get("arena"):
        return describe_arena(row["arena"])
    return describe_value(settings[row["setting"]], row["value"]) if row.get("setting") else "As evolved"


def _tallies(config: Config, rows: Mapping[str, Mapping[str, Any]]) -> Context:
    """The mean of each tally in each titled row, with those that the objective weighs first."""
    weights = config.objective.weights
    tallies = [tally for tally in config.objective.measures() if tally != FITNESS]
    tallies.sort(key=lambda tally: tally.name not in weights)
    return {
        "tallies": [(tally, weights.get(tally.name)) for tally in tallies],
        "tally_rows": {
            title: [rounding.amount(row[tally.name]) for tally in tallies] for title, row in rows.items()
        },
    }


def _headline(measure: Measure, value: float) -> str:
    return rounding.share(value, 1) if measure.is_share else rounding.amount(value, 2)


def _role_bar(shares: Any) -> list[Context]:
    starts = accumulate(shares, initial=0)
    return [
        {"name": role.label, "share": rounding.share(share), "start": f"{start:.2%}", "width": f"{share:.2%}"}
        for role, share, start in zip(Role, shares, starts, strict=False)
    ]


def _trial(row: Mapping[str, Any], figure: str, *naming: str) -> Context:
    """A row's score or fitness as text, and the query that replays it."""
    change = _CHANGES[figure]
    low, high = row[f"{change}_low"], row[f"{change}_high"]
    return {
        "value": _interval(row, figure, rounding.amount),
        "change": _interval(row, change, rounding.change),
        "is_clear": low is not None and (low > 0 or high < 0),
        "query": urlencode({name: str(row[name]).lower() for name in naming if row.get(name) is not None}),
    }


def _interval(row: Mapping[str, Any], key: str, style: Callable[..., str]) -> Context:
    mean, low, high = (row[key + end] for end in _ENDS)
    return {"mean": MISSING, "range": ""} if mean is None else rounding.interval(mean, low, high, style)
