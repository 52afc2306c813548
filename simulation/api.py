"""From a config to results, for scripts and notebooks."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from simulation.analysis.report import Report
from simulation.analysis.table import counted
from simulation.config.model import Config, parse_config, with_changes
from simulation.config.sweep import expand
from simulation.config_files import load_config
from simulation.core.settings import KindSettings
from simulation.evolution.history import figure_rows
from simulation.study import run_study
from simulation.study.progress import progress_bar
from simulation.study.runs import StudyRun
from simulation.teams.team import Team

Records = list[dict[str, Any]]


def configure(base: Config | str | Path | None = None, /, **settings: Any) -> Config:
    """A config: the defaults, or a preset, TOML file or other config, with `settings` changed.

    `world` and `method` take a dict of the settings to change. `method` also takes the settings of a method
    of your own. Whatever cannot run raises ConfigError.
    """
    changes: dict[str, Any] = {}
    for name, value in settings.items():
        if isinstance(value, KindSettings):
            value = value.model_dump(exclude_unset=True) | {"kind": value.kind}
        if name in ("world", "method") and isinstance(value, Mapping):
            changes |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            changes[name] = value
    table = {} if base is None else (base if isinstance(base, Config) else load_config(base)).table()
    config = parse_config(with_changes(table, changes))
    expand(config)  # a sweep's values are checked only as it unfolds
    return config


def evolve(
    config: Config | str | Path,
    *,
    threads: int | None = None,
    out: str | Path | None = None,
    progress: bool = True,
) -> "Results":
    """Finish every run of a config, on all cores by default. A folder `out` keeps them, and resumes them."""
    config = configure(config)
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}.")
    with progress_bar() if progress else nullcontext() as show:
        runs = run_study(config, threads=threads, folder=None if out is None else Path(out), on_progress=show)
    return Results(runs)


class Results:
    """Finished runs. Tables are lists of dicts, one for each row, as `pandas.DataFrame` takes them."""

    def __init__(self, runs: list[StudyRun]) -> None:
        self._runs = runs

    def __len__(self) -> int:
        return len(self._runs)

    def __repr__(self) -> str:
        return f"<Results of {self._runs[0].plan.config.name!r}: {counted(len(self), 'run')}>"

    def runs(self) -> Records:
        """A row for each run: its condition, replication, score, capture rate and other measures."""
        return self.report().table("runs").records()

    def history(self) -> Records:
        """A row for each generation of each run. A champion that was not tested has NaN as fresh figures."""
        rows = []
        for index, run in enumerate(self._runs):
            plan = run.plan
            labels = {"run": index, "condition": plan.condition, **plan.axes, "replication": plan.replication}
            rows += [labels | row for row in figure_rows(run.history)]
        return rows

    def report(self, **choices: Any) -> Report:
        """The tables, figures and comparisons of the experiment page."""
        return Report([run.outcome() for run in self._runs], **choices)

    def team(self, run: int = 0, *, generation: int | None = None) -> Team:
        """A run's final team, or the champion of one of its generations. Both count from 0."""
        if not -len(self) <= run < len(self):
            raise IndexError(f"The runs are 0 to {len(self) - 1}, and there is no run {run}.")
        chosen = self._runs[run]
        if generation is None:
            assert chosen.result is not None
            return Team(chosen.plan.config, chosen.result.team)
        if not -chosen.generation <= generation < chosen.generation:
            raise IndexError(f"The run has generations 0 to {chosen.generation - 1}, not {generation}.")
        return Team(chosen.plan.config, chosen.history["champion"][generation])
