"""The explore page, and the answers that it fetches."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial, wraps
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.access.pages import Access, View, scoped
from experiments.errors import Refused
from experiments.explore import findings, replays
from experiments.explore.simulation_queue import Overloaded, SimulationQueue, Unfinished
from experiments.forms.explore import read_query, read_values
from experiments.models import Run
from experiments.presenters.file_names import download_name
from experiments.presenters.reports import attachment
from experiments.selectors import teams
from experiments.selectors.runs import recorded_episodes, run_config
from simulation.analysis.figures import rendering
from simulation.analysis.table import Table
from simulation.behaviour.roles import ROLE_RULES, Role
from simulation.behaviour.strategies import STRATEGY_RULES
from simulation.behaviour.totals import Behaviour, observe
from simulation.config.model import Config
from simulation.core.episode import Episode
from simulation.core.settings import ConfigError, Setting
from simulation.evolution.evaluation import Evaluator
from simulation.teams.probes import other_arenas

T = TypeVar("T")
Query = dict[str, Any]

POLL_SECONDS = 2.0
FILE_SECONDS = 50.0  # a file cannot be polled for, and proxies give up after a minute
# Each size of work has threads of its own, so that what is quick never waits for what is slow.
REPLAYS, MEASURES, TRIALS = (SimulationQueue(threads=2) for _ in range(3))
# New work that a link holder may ask for in a minute.
VISITOR_ALLOWANCES = {REPLAYS: ("replays", 120), MEASURES: ("measures", 40), TRIALS: ("trials", 20)}
# As a probe's `setting`, this asks for each of the world's other arenas.
OTHER_ARENAS = "arenas"


class Compiling(Unfinished):
    """The work waits for a kernel."""


@scoped()
def page(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    can_simulate = teams.can_simulate(run)
    config = run_config(run) if can_simulate else None
    generation = request.GET.get("generation")
    team = {"generation": generation} if generation and can_simulate else {}
    context = {
        "run": run,
        "first_replay": urlencode({**team, "episode": request.GET.get("episode", "typical")}),
        "can_simulate": can_simulate,
        "reason": teams.why_not_simulated(run),
        "file_stem": download_name(run, "").removesuffix("."),
        "has_team": run.generation > 0 if can_simulate else run.recordings.exists(),
        "predators": run.config["world"]["predators"],
        "rivals": teams.rivals(run),
        "probed": [] if config is None else _probe_choices(config),
        "has_other_arenas": config is not None and bool(other_arenas(config)),
        "can_ablate": config is not None and teams.can_ablate(config),
        "by_fitness": config is not None and not config.objective.is_score,
        "role_rules": ROLE_RULES.items(),
        "role_names": [role.label for role in Role],
        "strategy_rules": STRATEGY_RULES.items(),
    }
    return render(request, "explore/page.html", context)


def answer(view: Callable[..., HttpResponse]) -> View:
    """Gives a view its checked query, and puts a refusal in plain text for the page's script to show."""

    @scoped()
    @wraps(view)
    def answered(request: HttpRequest, access: Access, run: Run, **route: Any) -> HttpResponse:
        try:
            return view(request, access, run, read_query(request.GET), **route)
        except (Refused, ConfigError) as refusal:
            return _text(str(refusal), 400)
        except Compiling:
            return _text(teams.COMPILING, 202, headers={"X-Compiling": "true"})
        except Unfinished:
            return _text("This is still being worked out. Ask again.", 202)
        except Overloaded:
            return _text("The server is busy with other analyses. Try again shortly.", 503)

    return answered


@answer
def replay(request: HttpRequest, access: Access, run: Run, query: Query) -> HttpResponse:
    which = _episode(query)
    if stored := teams.stored_episode(run, query, which):
        body = replays.stored_replay(stored)
    else:
        subject = teams.find_team(run, query)
        work = partial(replays.simulated_replay, subject, which)
        body = _work(REPLAYS, access, (subject.key, which), work, [subject.config])
    return HttpResponse(body, content_type="application/json")


@answer
def robot(request: HttpRequest, access: Access, run: Run, query: Query) -> HttpResponse:
    subject, asked = teams.find_team(run, query), (_episode(query), query.get("robot", 0))
    work = partial(replays.inside_of, subject, *asked)
    body = _work(REPLAYS, access, (subject.key, *asked), work, [subject.config])
    return HttpResponse(body, content_type="application/json")


@answer
def measures(request: HttpRequest, access: Access, run: Run, query: Query) -> HttpResponse:
    key, behaviour, named = _observed(run, query)
    played = [run_config(run)] if teams.can_simulate(run) else []
    found = _work(
        MEASURES, access, (key, "measures"), lambda: findings.behaviour_context(behaviour()), played
    )
    context = {"run": run, "query": urlencode(named), "can_simulate": teams.can_simulate(run), **found}
    return render(request, "explore/measures.html", context)


@answer
def heat_maps(request: HttpRequest, access: Access, run: Run, query: Query, ending: str) -> HttpResponse:
    """With `columns` it is for the page, and follows its theme. With `narrow` it is for a phone."""
    if ending not in rendering.FIGURE_FORMATS:
        raise Http404
    key, behaviour, _ = _observed(run, query)
    columns, narrow = query.get("columns"), query.get("narrow", False)

    def draw() -> bytes:
        from simulation.analysis.figures.behaviour import plot_heat_maps  # matplotlib is slow to import

        measured = behaviour()  # first, since every figure on the server waits while one is drawn
        themed = bool(columns) and ending == "svg"
        figure = partial(plot_heat_maps, measured, columns=columns or 3, narrow=narrow)
        return rendering.render(figure, ending, themed=themed)

    body = _work(MEASURES, access, (key, ending, columns, narrow), draw, for_file=True)
    return attachment(body, download_name(run, ending, "heat-maps"))


@answer
def ablation(request: HttpRequest, access: Access, run: Run, query: Query, csv: bool = False) -> HttpResponse:
    subject = _whole_team(run, query)
    key = (subject.key, "ablation")
    table = _work(TRIALS, access, key, lambda: subject.team().ablate(), [subject.config], for_file=csv)
    if csv:
        return attachment(table.to_csv().encode(), download_name(run, "csv", "ablation"))
    found = findings.ablation_context(table, subject.config)
    context = {"run": run, "query": urlencode(subject.query), **found}
    return render(request, "explore/ablation.html", context)


@answer
def probes(request: HttpRequest, access: Access, run: Run, query: Query, csv: bool = False) -> HttpResponse:
    """The world's suggestions, which need no new kernel; its other arenas; or `setting` at each `value` listed."""
    subject = _whole_team(run, query)
    config, name = subject.config, query.get("setting")
    asked, settings, played = {}, None, []
    if name == OTHER_ARENAS:
        asked = {"setting": name}
        played = [teams.in_arena(config, arena) for arena in other_arenas(config)]
    elif name:
        asked = {"setting": name, "value": query.get("value", "")}
        setting, values = teams.probed_setting(config, name), read_values(asked["value"])
        played = [teams.checked_probe(config, setting, value) for value in values]
        settings = {name: values}

    def probe() -> Table:
        return subject.team().probe_arenas() if name == OTHER_ARENAS else subject.team().probe(settings)

    key = (subject.key, "probes", name, repr(settings))
    table = _work(TRIALS, access, key, probe, [config, *played], for_file=csv)
    if csv:
        return attachment(table.to_csv().encode(), download_name(run, "csv", "probes"))
    found = findings.probe_context(table, config)
    context = {"run": run, "query": urlencode(subject.query | asked), **found}
    return render(request, "explore/probes.html", context)


def _work(
    queue: SimulationQueue,
    access: Access,
    key: Hashable,
    work: Callable[[], T],
    played: Sequence[Config] = (),
    *,
    for_file: bool = False,
) -> T:
    """`played` has the configs whose kernels the work needs."""

    def admit() -> None:
        access.spend(*VISITOR_ALLOWANCES[queue])

    patience = FILE_SECONDS if for_file else POLL_SECONDS
    try:
        return queue.result(key, work, experiment=access.experiment.pk, patience=patience, admit=admit)
    except Unfinished:
        if for_file:  # a browser would save "ask again" as the file
            raise Overloaded from None
        if not all(Evaluator(config).world.is_compiled for config in played):
            raise Compiling from None
        raise


def _probe_choices(config: Config) -> list[tuple[Setting, str]]:
    settings = teams.probed_settings(config).values()
    return [(setting, hint) for setting in settings if (hint := teams.probe_hint(config, setting.name))]


def _episode(query: Query) -> int | str:
    which = query.get("episode", "typical")
    return int(which) if which.isdigit() else which


def _whole_team(run: Run, query: Query) -> teams.StoredTeam:
    if not run.config["world"]["predators"]:
        raise Refused("This run has no predators to measure.")
    return teams.find_team(run, {name: query[name] for name in query.keys() & {"generation"}})


def _observed(run: Run, query: Query) -> tuple[Hashable, Callable[[], Behaviour], Query]:
    """A team's behaviour, not yet worked out, with a key for it and the query that names the team again."""
    if teams.can_simulate(run):
        subject = _whole_team(run, query)
        return subject.key, lambda: subject.team().behaviour, subject.query
    stored = {episode["number"]: episode for episode in recorded_episodes(run).values()}
    if (behaviour := observe(map(Episode.from_json, stored.values()))) is None:
        raise Refused("This run has no stored episode with predators to measure.")
    return (behaviour.places.tobytes(), repr(behaviour.scene), behaviour.frames), lambda: behaviour, {}


def _text(message: str, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8", headers=headers)
