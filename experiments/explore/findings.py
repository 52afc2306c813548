"""Analyses, arranged for the explore page's templates."""

import math
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode

from experiments.explore import rounding
from experiments.selectors.teams import describe_value
from simulation.analysis.table import MISSING, Table
from simulation.behaviour.roles import Role
from simulation.behaviour.strategies import Strategy
from simulation.behaviour.totals import TEAM_MEASURES, Behaviour
from simulation.core.measures import Measure
from simulation.core.settings import Setting

Context = dict[str, Any]

_COMMONEST_SPLITS = 5
_MOST_MAP_COLUMNS = 4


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


def ablation_context(table: Table) -> Context:
    """A matrix with a row for each predator: its removal, then a clone of each predator that has any."""
    whole, *trials = table.records()
    cells = {(row["predator"], row["clone_of"]): _trial(row, "predator", "clone_of") for row in trials}
    mates = sorted({mate for _, mate in cells if mate})
    predators = sorted({predator for predator, _ in cells})
    rows = [[cells.get((predator, mate)) for mate in (None, *mates)] for predator in predators]
    return {"whole": _trial(whole), "mates": mates, "rows": rows}


def probe_context(table: Table, settings: Mapping[str, Setting], prey: int) -> Context:
    """Each row has its interval as percentages of a scale that fits them all."""
    records = table.records()
    top = max(max(row["score_high"] or row["score"] for row in records), 1e-9)
    rows = []
    for row in records:
        setting = settings.get(row["setting"])
        low, high = (row["score"] if row[end] is None else row[end] for end in ("score_low", "score_high"))
        places = {"low": max(low, 0), "mean": row["score"], "high": high}
        rows.append(
            {
                **_trial(row, "setting", "value"),
                "title": describe_value(setting, row["value"]) if setting else "As evolved",
                "plot": {name: f"{place / top:.1%}" for name, place in places.items()},
            }
        )
    counts = [prey, *(row["value"] for row in records if row["setting"] == "prey")]
    return {"rows": rows, "several_prey": max(counts) > 1}


def _headline(measure: Measure, value: float) -> str:
    return rounding.share(value, 1) if measure.is_share else rounding.amount(value, 2)


def _role_bar(shares: Any) -> list[Context]:
    starts = accumulate(shares, initial=0)
    return [
        {"name": role.label, "share": rounding.share(share), "start": f"{start:.2%}", "width": f"{share:.2%}"}
        for role, share, start in zip(Role, shares, starts, strict=False)
    ]


def _trial(row: Mapping[str, Any], *naming: str) -> Context:
    """A row's figures as text, and the query that replays it."""
    low, high = row["change_low"], row["change_high"]
    return {
        "score": _interval(row, "score", rounding.amount),
        "change": _interval(row, "change", rounding.change),
        "capture_rate": _interval(row, "capture_rate", rounding.share),
        "is_clear": low is not None and (low > 0 or high < 0),
        "query": urlencode({name: str(row[name]).lower() for name in naming if row[name] is not None}),
    }


def _interval(row: Mapping[str, Any], key: str, style: Callable[..., str]) -> Context:
    mean, low, high = (row[key + end] for end in ("", "_low", "_high"))
    return {"mean": MISSING, "range": ""} if mean is None else rounding.interval(mean, low, high, style)
