"""The one gate to an experiment.

Everything about an experiment is mounted twice: under `/experiments/<id>/` for people who are signed in, and
under `/shared/<token>/` for holders of a link. `scoped` turns either address into an `Access`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, URLResolver, include, path, reverse

from experiments.http.serving import client_address
from experiments.models import Experiment
from experiments.models.sharing import ShareLink
from experiments.selectors.sharing import visible_experiments, working_links
from experiments.services.allowances import Rate, RateLimited, spend

View = Callable[..., HttpResponseBase]

SCOPES = ("experiments/<int:experiment_id>/", "shared/<slug:token>/")
VISITOR_REQUESTS_PER_MINUTE = 600
# All holders of a link together get this many times what one address gets.
BUSY_VISITORS_PER_LINK = 5


class Need(Enum):
    """What a view lets its caller do."""

    VIEW = "see"
    CLONE = "clone"
    EDIT = "change"


class SignInRequired(Exception):
    pass


@dataclass(frozen=True)
class Access:
    """What one caller may do with one experiment. A link gives the same rights to all, even to the owner."""

    experiment: Experiment
    user: User | None = None
    link: ShareLink | None = None
    address: str = ""

    @property
    def is_visitor(self) -> bool:
        return self.link is not None

    @property
    def can_edit(self) -> bool:
        return self.user is not None and self.user.pk == self.experiment.owner_id

    @property
    def can_clone(self) -> bool:
        return self.user is not None

    @property
    def hide_owner(self) -> bool:
        return self.link is not None and self.link.hide_owner

    @property
    def owner_name(self) -> str:
        return "" if self.hide_owner else self.experiment.owner.get_username()

    def allows(self, need: Need) -> bool:
        return {Need.VIEW: True, Need.CLONE: self.can_clone, Need.EDIT: self.can_edit}[need]

    def url(self, name: str, **kwargs: Any) -> str:
        """The address of a scoped route, in the scope through which the caller came."""
        scope = {"token": self.link.token} if self.link else {"experiment_id": self.experiment.pk}
        return reverse(name, kwargs={**scope, **kwargs})

    def socket_url(self, name: str, **kwargs: Any) -> str:
        """The address of a page's websocket."""
        return "/ws" + self.url(name, **kwargs)

    def spend(self, work: str, per_minute: int) -> None:
        """Count one piece of `work` against a visitor's allowance, or raise RateLimited."""
        if self.link:
            spend(Rate(per_minute), work, self.link.token, self.address)
            spend(Rate(per_minute * BUSY_VISITORS_PER_LINK), work, self.link.token)


def find_access(request: HttpRequest, route: dict[str, Any]) -> Access:
    """The caller's access to the experiment that a route's arguments name.

    An experiment that the caller may not see raises Http404, like one that doesn't exist.
    """
    if "token" in route:
        link = get_object_or_404(working_links(), token=route["token"])
        return Access(link.experiment, link=link, address=client_address(request))
    if not request.user.is_authenticated:
        raise SignInRequired
    experiments = visible_experiments(request.user).select_related("owner")
    return Access(get_object_or_404(experiments, pk=route["experiment_id"]), user=request.user)


def admit(request: HttpRequest, route: dict[str, Any]) -> tuple[Access, dict[str, Any]]:
    """Let a request or socket in: its access, and the route's other arguments with `run_id` made a `run`."""
    access = find_access(request, route)
    access.spend("requests", VISITOR_REQUESTS_PER_MINUTE)
    arguments = {name: value for name, value in route.items() if name not in ("token", "experiment_id")}
    if "run_id" in arguments:
        arguments["run"] = get_object_or_404(access.experiment.runs, pk=arguments.pop("run_id"))
    return access, arguments


def scoped(need: Need = Need.VIEW) -> Callable[[View], View]:
    """Call `view(request, access, ...)` for callers who have the right, and refuse the others."""

    def decorate(view: View) -> View:
        @login_not_required
        @wraps(view)
        def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
            try:
                access, arguments = admit(request, route)
                request.access = access  # type: ignore[attr-defined]
                if not access.allows(need):
                    raise PermissionDenied(f"You may see this experiment, but not {need.value} it.")
                return view(request, access, **arguments)
            except SignInRequired:
                return redirect_to_login(request.get_full_path())
            except RateLimited as limit:
                response = render(request, "sharing/slow_down.html", {"reason": limit}, status=429)
                response["Retry-After"] = limit.retry_after
                return response

        return guarded

    return decorate


def mount(patterns: Sequence[URLPattern | URLResolver]) -> list[URLResolver]:
    """Serve `patterns` in both scopes. They keep their names: `reverse` tells them apart by argument."""
    return [path(scope, include(list(patterns))) for scope in SCOPES]


def template_context(request: HttpRequest) -> dict[str, object]:
    return {"access": getattr(request, "access", None), "csrf_cookie": settings.CSRF_COOKIE_NAME}
