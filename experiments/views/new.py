"""Setting up an experiment and starting it."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from experiments.access.pages import Access, Need, scoped
from experiments.forms.config import ConfigForm
from experiments.forms.study import variable_settings
from experiments.models import Run
from experiments.selectors.forecasts import forecast, pilot, worker_threads
from experiments.selectors.task_descriptions import curriculum_outlook, curriculum_story, formula, gene_count
from experiments.services.experiments import create_experiment
from simulation.config.effects import canonical
from simulation.config.model import Config, parse_config
from simulation.config.new_input import accept
from simulation.config.plugins import broken_plugins
from simulation.config.sweep import conditions
from simulation.config_files import FIRST_PRESET, parse_toml, presets
from simulation.core.limits import MAX_CONFIG_BYTES
from simulation.core.settings import ConfigError

# A pilot is offered for an experiment that takes longer than this, if it saves at least half.
WORTH_A_PILOT_SECONDS = 60


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        name = request.GET.get("preset", FIRST_PRESET)
        return _page(request, ConfigForm.showing(_preset(name)), preset=name)
    form = ConfigForm(request.POST)
    if not form.is_valid():
        return _page(request, form, HTTPStatus.BAD_REQUEST)
    config = pilot(form.config, worker_threads()) if "pilot" in request.POST else form.config
    return _start(request, config, form.cleaned_data["notes"])


@require_POST
def check(request: HttpRequest) -> JsonResponse:
    """What the form says about itself while it is being filled in."""
    return JsonResponse(_checked(ConfigForm(request.POST)))


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    return _start(request, _preset(request.POST.get("preset", "")))


@require_POST
def open_file(request: HttpRequest) -> HttpResponse:
    """Fill the form from a config file. The form comes with it, and stays as it is if the file has mistakes."""
    try:
        config = _read_config(request.FILES.get("file"))
    except ConfigError as error:
        return _page(request, ConfigForm(request.POST), file_mistakes=error.problems)
    return _page(request, ConfigForm.showing(config, request.POST.get("notes", "")))


@scoped(Need.CLONE)
@require_safe
def clone(request: HttpRequest, access: Access, run: Run | None = None) -> HttpResponse:
    """The form, filled in with the settings of an experiment, or of one of its runs alone."""
    try:
        config = parse_config((run or access.experiment).config)
        config.check_installed()
        config = canonical(config)
    except ConfigError as error:
        messages.error(request, f"This version cannot use those settings: {error}")
        return redirect("new")
    return _page(request, ConfigForm.showing(config), original=access.experiment)


def _preset(name: str) -> Config:
    if name not in presets():
        raise Http404
    return presets()[name].config


def _read_config(file: UploadedFile | None) -> Config:
    if file is None:
        raise ConfigError("Choose a config file to open.")
    if (file.size or 0) > MAX_CONFIG_BYTES:
        raise ConfigError(f"A config may be at most {MAX_CONFIG_BYTES:,} bytes long.")
    try:
        return accept(parse_toml(file.read().decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise ConfigError(f"{file.name} is not UTF-8 text. Save it again with the encoding UTF-8.") from None


def _start(request: HttpRequest, config: Config, notes: str = "") -> HttpResponse:
    assert isinstance(request.user, User)
    experiment = create_experiment(request.user, config, "\n".join(notes.splitlines()))
    return redirect("experiment", experiment_id=experiment.pk)


def _page(
    request: HttpRequest, form: ConfigForm, status: int = HTTPStatus.OK, **context: Any
) -> HttpResponse:
    context |= {
        "form": form,
        "presets": presets().values(),
        "broken_plugins": broken_plugins(),
        "variable_settings": variable_settings(),
    }
    return render(request, "new/new.html", context, status=status)


def _checked(form: ConfigForm) -> dict[str, Any]:
    if not form.is_valid():
        return {
            "errors": {name: list(errors) for name, errors in form.errors.items()},
            "readings": form.readings,
        }
    config, workers = form.config, worker_threads()
    whole = forecast(config, workers)
    small = forecast(pilot(config, workers), workers) if whole.seconds > WORTH_A_PILOT_SECONDS else whole
    world, table = config.world, config.table()
    planned = [condition.config for condition in conditions(config)]
    return {
        "errors": {},
        "readings": form.readings,
        "idle": form.idle_fields(),
        "forecast": whole._asdict(),
        "pilot": small._asdict() if small.seconds < whole.seconds / 2 else None,
        "task": {
            "genes": gene_count(planned),
            "formula": formula(table),
            "curriculum": f"{curriculum_story(table)} {curriculum_outlook(planned)}".strip(),
        },
        "world": {
            "kind": world.kind,
            "scene": world.scene(),
            "predators": world.predators,
            "prey": world.prey_count,
            "scattered": world.scattered_radii,
        },
    }
