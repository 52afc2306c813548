"""A report as pages need it: the reader's choices, what its template shows, and its figures, cached."""

import base64
import hashlib
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.core.cache import cache
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from simulation.analysis.figures.rendering import NARROW_WIDTH_INCHES, PAGE_WIDTH_INCHES
from simulation.analysis.known_measures import unweighed_tallies
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report import CLOCKS, OVER_TIME, Report, UnknownChoice
from simulation.analysis.table import Table
from simulation.behaviour.totals import TEAM_MEASURES
from simulation.core.measures import Measure

# The address of an output in a format, which may also be one of PAGE_FIGURES, or "html" for a page's table.
# It is empty for one that is not on offer.
Address = Callable[[str, str], str]
FileName = Callable[[str, str], str]  # what a download is called, from its ending and what it holds

PAGE_FIGURES = {"wide": PAGE_WIDTH_INCHES, "narrow": NARROW_WIDTH_INCHES}
MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "csv": "text/csv;charset=utf-8",
    "tex": "application/x-tex;charset=utf-8",
    "zip": "application/zip",
}
MOST_ROWS_SHOWN = 300
_SENTENCES_UNFOLDED = 6
_KEEP_FIGURES_SECONDS = 3600
_drawing = threading.Lock()  # viewers who ask for the same figure at once wait for one drawing


def chosen_report(runs: Sequence[RunOutcome], query: Mapping[str, Any], against: str) -> Report:
    """The report that an address asks for. Raises UnknownChoice."""
    return Report(
        runs, measure=chosen_measure(query), along=query.get("along"), **chosen_clock(query, against)
    )


def chosen_measure(query: Mapping[str, Any]) -> str:
    return str(query.get("measure") or "score")


def wanted_curves(output: str, query: Mapping[str, Any]) -> bool | str:
    """The `curves` that an output needs of its runs."""
    return output in OVER_TIME and chosen_measure(query)


def chosen_clock(query: Mapping[str, Any], against: str) -> dict[str, Any]:
    return {"against": query.get("against") or against, "log": query.get("scale") == "log"}


def nearest_report(runs: Sequence[RunOutcome], query: Mapping[str, Any], against: str) -> Report:
    """For pages: a bookmark still opens while, say, an extended study has no results for its measure."""
    try:
        return chosen_report(runs, query, against)
    except UnknownChoice:
        return chosen_report(runs, {}, against)


def choices(report: Report, name: str) -> dict[str, str]:
    """The query that asks for an output of this report again."""
    clock = {"against": report.against, "scale": "log" if report.log else "linear"}
    return {"measure": report.measure.name, "along": report.along, **(clock if name in OVER_TIME else {})}


def version(report: Report, name: str) -> str:
    """Changes whenever the output may have. Only curves show runs that are under way."""
    shown = [run for run in report.design.runs if run.finished or name in OVER_TIME]
    facts = [
        (run.experiment, run.condition, run.replication, run.state, run.generation, run.digest)
        for run in shown
    ]
    return hashlib.sha256(repr((len(report.design.runs), facts)).encode()).hexdigest()[:12]


def page_figure(report: Report, name: str, shape: str) -> bytes:
    """One of PAGE_FIGURES. A newer version replaces the last, so a running study doesn't fill the cache."""
    subject = list(dict.fromkeys(run.experiment for run in report.design.runs))
    key = "figure-" + hashlib.sha256(repr((subject, name, shape, choices(report, name))).encode()).hexdigest()
    wanted = version(report, name)
    if (kept := cache.get(key)) and kept[0] == wanted:
        return kept[1]
    with _drawing:
        if not (kept := cache.get(key)) or kept[0] != wanted:
            kept = wanted, report.file(name, "svg", themed=True, width=PAGE_FIGURES[shape])
            cache.set(key, kept, _KEEP_FIGURES_SECONDS)
    return kept[1]


def report_context(report: Report, address: Address, file_name: FileName) -> dict[str, Any]:
    """For the template studies/report.html."""
    sentences = [(one.verdict, one.sentence(report.measure)) for one in report.comparisons[:MOST_ROWS_SHOWN]]
    unfolded = len(sentences)
    if unfolded > _SENTENCES_UNFOLDED:
        unfolded = min(sum(one.overall for one in report.comparisons) or unfolded, _SENTENCES_UNFOLDED)
    return {
        "report": report,
        "clocks": CLOCKS,
        "measure_groups": _measure_groups(report),
        "has_curves": any(run.generation for run in report.design.runs),
        "has_results": any(run.finished for run in report.design.runs),
        "summary": table_context(report.table("summary")),
        "sentences": sentences[:unfolded],
        "more_sentences": sentences[unfolded:],
        "outputs": {name: _output(report, name, address, file_name) for name in report.tables},
    }


def table_context(table: Table) -> dict[str, Any]:
    """For the template studies/table.html."""
    numeric = [column.numeric for column in table.brief_columns]
    return {
        "caption": table.caption,
        "columns": table.brief_columns,
        "rows": [list(zip(cells, numeric, strict=True)) for cells in table.cells(MOST_ROWS_SHOWN)],
        "total": len(table.rows),
    }


def attachment(data: bytes, filename: str) -> HttpResponse:
    """A file to save, whose ending is one of MEDIA_TYPES."""
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=filename)}
    return HttpResponse(data, content_type=MEDIA_TYPES[filename.rpartition(".")[2]], headers=headers)


def data_url(data: bytes, file_format: str) -> str:
    return f"data:{MEDIA_TYPES[file_format]};base64,{base64.b64encode(data).decode()}"


def _measure_groups(report: Report) -> dict[str, list[Measure]]:
    """For a menu, by heading. The first group has none."""
    aside = unweighed_tallies([run.config for run in report.design.runs])
    groups: dict[str, list[Measure]] = {}
    for measure in report.measures.values():
        heading = (
            "Roles and strategies"
            if measure in TEAM_MEASURES
            else "Other tallies"
            if measure in aside
            else ""
        )
        groups.setdefault(heading, []).append(measure)
    return groups


def _output(report: Report, name: str, address: Address, file_name: FileName) -> dict[str, Any]:
    downloads = [
        {
            "label": "LaTeX" if ending == "tex" else ending.upper(),
            "url": url,
            "name": file_name(ending, report.stem(name)),
        }
        for ending in report.formats(name)
        if (url := address(name, ending))
    ]
    return {
        "name": name,
        "caption": report.caption(name),
        "figure": {shape: address(name, shape) for shape in PAGE_FIGURES if name in report.figures},
        "table": address(name, "html"),
        "downloads": downloads,
    }
