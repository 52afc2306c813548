"""Limits on the work that holders of a share link can ask of a view."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from experiments.access import Access, View


def limit_visitors(work: str, *, per_minute: int) -> Callable[[View], View]:
    """Goes under `@scoped`, which answers 429. Views that name the same `work` share one allowance."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, access: Access, **arguments: Any) -> HttpResponseBase:
            access.spend(work, per_minute)
            return view(request, access, **arguments)

        return limited

    return decorate
