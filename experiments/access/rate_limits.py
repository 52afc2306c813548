"""Limits on the work that holders of a share link can ask of a view."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from experiments.access.pages import Access, View
from experiments.services.allowances import Rate, settle, spend

# Seconds of processor time for all holders of a link: two minutes at once, and then a tenth of a core.
DOWNLOAD_TIME = Rate(120, seconds=1200)


def limit_visitors(work: str, *, per_minute: int) -> Callable[[View], View]:
    """Goes under `@scoped`, which answers 429. Views that name the same `work` share one allowance."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, access: Access, **arguments: Any) -> HttpResponseBase:
            access.spend(work, per_minute)
            return view(request, access, **arguments)

        return limited

    return decorate


@contextmanager
def timed_download(access: Access) -> Iterator[None]:
    """Make a file inside this. A large study's can cost a hundred small ones, which counting would miss."""
    if access.link is None:
        yield
        return
    key = ("download time", access.link.token)
    spend(DOWNLOAD_TIME, *key)
    started = time.thread_time()
    try:
        yield
    finally:
        settle(DOWNLOAD_TIME, time.thread_time() - started, *key)
