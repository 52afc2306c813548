"""What keeps pages, and the secrets in their addresses, to the people they are meant for."""

import logging
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# A figure opened in a tab of its own is a document, and matplotlib styles it inline.
FIGURE_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

DATABASE_OUTAGE = (OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


class KnownHostsOnly(MiddlewareMixin):
    """Django refuses other names too, but with a traceback and advice about a setting that users don't have."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.get_host()
        except DisallowedHost:
            advice = (
                "This server does not answer to that name. Use the address that “predprey serve” printed, "
                "or start it with PREDPREY_URL set to the address that you want."
            )
            return HttpResponseBadRequest(advice, content_type="text/plain; charset=utf-8")
        return None


class SignedInOnly(LoginRequiredMiddleware):
    """Django's reads the session even for a public view, so /health would fail along with the database."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponseBase | None:
        is_public = not getattr(view, "login_required", True)
        try:
            return None if is_public else super().process_view(request, view, *arguments)
        except DATABASE_OUTAGE as error:  # process_exception hears only of a view's own errors
            return _without_database(request, error)


class DatabaseOutages(MiddlewareMixin):
    """Open pages keep asking during an outage. Each gets the reason, and the log is spared a traceback."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _without_database(request, error) if isinstance(error, DATABASE_OUTAGE) else None


def _without_database(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("The database failed: %s", str(error).partition("\n")[0])
    reason = "The server cannot reach its database."
    if "text/html" in request.headers.get("Accept", ""):
        # Rendered without the request, whose user is in the database.
        return HttpResponse(render_to_string("503.html", {"reason": reason}), status=503)
    return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=503)


class PrivacyHeaders(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_figure = response.get("Content-Type", "").startswith("image/svg")
        response["Content-Security-Policy"] = FIGURE_POLICY if is_figure else CONTENT_SECURITY_POLICY
        response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
        # A proxy's cache would go on answering for a link that has been revoked.
        patch_cache_control(response, private=True)
        return response
