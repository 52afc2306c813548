"""Figures and tables, one by one or all in a zip: of an experiment, of one run, or of several experiments."""

import hashlib
import io
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from urllib.parse import urlencode

from cachetools import LRUCache, cached
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from experiments.access.pages import Access, scoped
from experiments.access.rate_limits import limit_visitors, timed_download
from experiments.models import Run
from experiments.presenters import reports
from experiments.presenters.file_names import download_name
from experiments.selectors.outcomes import outcomes
from experiments.selectors.runs import history
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report import (
    Report,
    RunReport,
    UnknownChoice,
    fair_clock,
)
from simulation.analysis.report_files import study_files

OUTPUTS_PER_MINUTE = 120
ZIP_CACHE_BYTES = 16 * 2**20


@scoped()
@require_safe
@limit_visitors("figures", per_minute=OUTPUTS_PER_MINUTE)
def experiment_output(request: HttpRequest, access: Access, output: str, ending: str) -> HttpResponse:
    is_for_page = ending == "html" or _is_page_figure(request, ending)
    with nullcontext() if is_for_page else timed_download(access):
        runs = outcomes(access.experiment, curves=reports.wanted_curves(output, request.GET))
        file_name = partial(download_name, access.experiment)
        return output_response(request, runs, fair_clock(access.experiment.config), output, ending, file_name)


@scoped()
@require_safe
@limit_visitors("zips", per_minute=2)
def experiment_zip(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    with timed_download(access):
        runs, name = outcomes(experiment, curves=True), download_name(experiment, "zip", "report")
        return zip_response(runs, fair_clock(experiment.config), name)


@scoped()
@require_safe
@limit_visitors("histories", per_minute=30)
def run_history(request: HttpRequest, access: Access, run: Run, ending: str) -> HttpResponse:
    with timed_download(access), _unknown_is_404():
        if (generations := history(run)) is None:
            raise Http404("This run has not finished a generation yet.")
        clock = reports.chosen_clock(request.GET, "generations")
        report = RunReport(generations, run.config, measure=request.GET.get("measure"), **clock)
        file = report.file("history", ending)
        return reports.attachment(file, download_name(run, ending, report.stem("history")))


def output_response(
    request: HttpRequest,
    runs: Sequence[RunOutcome],
    against: str,
    name: str,
    ending: str,
    file_name: reports.FileName,
) -> HttpResponse:
    with _unknown_is_404():
        report = reports.chosen_report(runs, request.GET, against)
        if ending == "html":
            return render(request, "studies/table.html", {"table": reports.table_context(report.table(name))})
        if _is_page_figure(request, ending):
            figure = reports.page_figure(report, name, request.GET["shape"])
            return HttpResponse(figure, content_type=reports.MEDIA_TYPES["svg"])
        return reports.attachment(report.file(name, ending), file_name(ending, report.stem(name)))


def output_addresses(report: Report, route: Callable[..., str], **query: list[int]) -> reports.Address:
    """Addresses that `output_response` answers. What a page shows carries its version, and so is redrawn."""

    def address(name: str, file_format: str) -> str:
        is_for_page = file_format in (*reports.PAGE_FIGURES, "html")
        extra = {"version": reports.version(report, name)} if is_for_page else {}
        if file_format in reports.PAGE_FIGURES:
            file_format, extra["shape"] = "svg", file_format
        parameters = urlencode({**query, **reports.choices(report, name), **extra}, doseq=True)
        return f"{route(output=name, ending=file_format)}?{parameters}"

    return address


def zip_response(runs: Sequence[RunOutcome], against: str, filename: str) -> HttpResponse:
    return reports.attachment(_zipped(runs, against), filename)


@cached(
    LRUCache(ZIP_CACHE_BYTES, getsizeof=len),
    key=lambda *facts: hashlib.sha256(repr(facts).encode()).digest(),
    condition=threading.Condition(),  # those who ask for one zip at once wait for one making of it
)
def _zipped(runs: Sequence[RunOutcome], against: str) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in study_files(runs, against):
            archive.writestr(name, content)
    return data.getvalue()


def _is_page_figure(request: HttpRequest, ending: str) -> bool:
    return ending == "svg" and request.GET.get("shape") in reports.PAGE_FIGURES


@contextmanager
def _unknown_is_404() -> Iterator[None]:
    try:
        yield
    except UnknownChoice as error:
        raise Http404(str(error)) from None
