"""The list of experiments, and the presets to start from."""

from functools import cache

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.forms.search import SearchForm
from experiments.selectors.forecasts import forecast, worker_threads
from experiments.selectors.listing import find_experiments, listed
from experiments.services.examples import wait_for_examples
from simulation.config_files import presets

EXPERIMENTS_PER_PAGE = 20


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    wait_for_examples()
    search = SearchForm(request.GET)
    search.is_valid()  # A filter that makes no sense is left out of cleaned_data, and so ignored.
    found = find_experiments(request.user, **search.cleaned_data)
    page = Paginator(found, EXPERIMENTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "search": search,
        "searching": any(search.cleaned_data.values()),
        "page": page,
        "rows": listed(page),
        "presets": list(presets().values()),
    }
    return render(request, "home/home.html", context)


@require_safe
def preset_forecasts(request: HttpRequest) -> JsonResponse:
    """Apart from the page, because the first estimate waits for a kernel to compile."""
    return JsonResponse(_forecasts(tuple(worker_threads())))


@cache
def _forecasts(workers: tuple[int, ...]) -> dict[str, dict[str, float]]:
    return {name: forecast(preset.config, workers)._asdict() for name, preset in presets().items()}
