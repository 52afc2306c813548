"""Every address of the app, and who may use it. `test_routes.py` fails until a new route is listed here."""

from typing import NamedTuple

EVERYONE = {"owner", "colleague", "other user", "link holder", "revoked link holder", "stranger"}
SIGNED_IN = {"owner", "colleague", "other user"}
READERS = {"owner", "colleague", "link holder"}
NAMED = {"owner", "colleague"}
OWNER = {"owner"}  # of the experiment, and of the installation


class Route(NamedTuple):
    request: str  # a method, or SOCKET, and a path
    allowed: set[str]
    answer: int = 200  # to those who are allowed
    form: dict[str, str] | None = None
    costly: bool = False  # it simulates or draws, so link holders need an allowance for it


# Under /experiments/<id>/ and under /shared/<token>/.
SCOPED = [
    Route("GET ", READERS, costly=True),
    Route("GET report/final.svg", READERS, costly=True),
    Route("GET report/runs.html", READERS, costly=True),
    Route("GET report.zip", READERS, costly=True),
    Route("GET page.html", READERS, costly=True),
    Route("GET bundle.zip", READERS, costly=True),
    Route("GET runs/{run}/", READERS),
    Route("GET runs/{run}/result/", READERS),
    Route("GET runs/{run}/history.csv", READERS, costly=True),
    Route("GET runs/{run}/page.html", READERS, costly=True),
    Route("GET runs/{run}/play/", READERS),
    Route("GET runs/{run}/explore/", READERS),
    Route("GET runs/{run}/explore/replay/?episode=7", READERS, costly=True),
    Route("GET runs/{run}/explore/robot/", READERS, costly=True),
    Route("GET runs/{run}/explore/measures/", READERS, costly=True),
    Route("GET runs/{run}/explore/heat-maps.svg", READERS, costly=True),
    Route("GET runs/{run}/explore/ablation/", READERS, costly=True),
    Route("GET runs/{run}/explore/ablation.csv?generation=0", READERS, costly=True),
    Route("GET runs/{run}/explore/probes/", READERS, costly=True),
    Route("GET runs/{run}/explore/probes.csv?generation=0", READERS, costly=True),
    Route("GET clone/", NAMED),
    Route("GET runs/{run}/clone/", NAMED),
    Route("POST control/", OWNER, 204, {"action": "pause"}),
    Route("POST runs/{run}/control/", OWNER, 204, {"action": "pause"}),
    Route("POST notes/", OWNER, 204, {"notes": "Mine"}),
    Route("POST replications/", OWNER, 302, {"count": "1"}),
    Route("POST delete/", OWNER, 302),
    Route("GET share/", OWNER),
    Route("POST share/links/", OWNER),
    Route("POST share/links/{link}/revoke/", OWNER),
    Route("POST share/colleagues/", OWNER),
    Route("POST share/colleagues/{colleague}/remove/", OWNER),
    Route("SOCKET ", READERS),
    Route("SOCKET runs/{run}/", READERS),
    Route("SOCKET runs/{run}/play/", READERS),
]

# Under both too, but it answers everyone: with yes or no.
HAS_ACCESS = Route("GET access/", READERS)

_BOTH = "experiment={experiment}&experiment={second}"

UNSCOPED = [
    Route("GET /health", EVERYONE),
    Route("GET /sign-in/", EVERYONE),
    Route("GET /sign-in/link/?{sign_in}", EVERYONE, 302),
    Route("GET /join/{invitation_token}/", EVERYONE),
    Route("POST /sign-out/", SIGNED_IN, 302),
    Route("GET /account/", SIGNED_IN),
    Route("GET /", SIGNED_IN),
    Route("GET /presets/", SIGNED_IN),
    Route("GET /new/", SIGNED_IN),
    Route("POST /new/check/", SIGNED_IN),
    Route("POST /new/open/", SIGNED_IN),
    Route("POST /start/", SIGNED_IN, 302, {"preset": "quickstart"}),
    Route("GET /import/", SIGNED_IN),
    Route("GET /workers/", SIGNED_IN),
    Route(f"GET /compare/?{_BOTH}", NAMED),
    Route(f"GET /compare/standing/?{_BOTH}", EVERYONE),
    Route(f"GET /compare/final.svg?{_BOTH}", NAMED),
    Route(f"GET /compare/report.zip?{_BOTH}", NAMED),
    Route("GET /people/", OWNER),
    Route("POST /people/{colleague}/suspend/", OWNER, 302),
    Route("POST /people/{colleague}/reinstate/", OWNER, 302),
    Route("POST /invitations/{invitation}/withdraw/", OWNER, 302),
]
