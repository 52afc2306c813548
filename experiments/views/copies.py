"""Copies of an experiment that leave the server: the single file, and the bundle."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from typing import IO

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from experiments.access.pages import Access, scoped
from experiments.access.rate_limits import limit_visitors, timed_download
from experiments.models import Experiment, Run
from experiments.presenters.file_names import download_name
from experiments.presenters.single_file.pages import experiment_file, run_file
from experiments.selectors.bundles import export_bundle

CHUNK_BYTES = 2**18


@scoped()
@require_GET
@limit_visitors("single files", per_minute=6)
def single_file(request: HttpRequest, access: Access, run: Run | None = None) -> HttpResponse:
    with timed_download(access):
        page = run_file(run) if run else experiment_file(access.experiment, request.GET)
    return HttpResponse(page, headers=_attachment(run or access.experiment, "html"))


@scoped()
@require_GET
@limit_visitors("bundles", per_minute=2)
def bundle(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    with timed_download(access):
        file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
        export_bundle(access.experiment, file)
    headers = _attachment(access.experiment, "zip") | {"Content-Length": str(file.tell())}
    return StreamingHttpResponse(_chunks(file), content_type="application/zip", headers=headers)


def _attachment(subject: Experiment | Run, ending: str) -> dict[str, str]:
    name = download_name(subject, ending)
    return {"Content-Disposition": str(content_disposition_header(as_attachment=True, filename=name))}


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django's FileResponse would read the whole file into memory first."""
    with file:
        file.seek(0)
        while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
            yield chunk
