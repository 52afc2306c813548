import re
from pathlib import Path

import frontend

FRONTEND = Path(frontend.__file__).parent
OWN_REQUEST = re.compile(r"\bfetch\s*\(|XMLHttpRequest|sendBeacon|\bhx-[a-z]+=")


def test_one_module_makes_all_of_the_browsers_requests():
    sources = [*FRONTEND.rglob("*.js"), *FRONTEND.rglob("*.html")]
    requesting = [path for path in sources if OWN_REQUEST.search(path.read_text(encoding="utf-8"))]
    assert requesting == [FRONTEND / "static/js/requests.js"]
