"""The app's own styles and modules, in a form that a page can carry inside itself."""

import base64
import json
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from django.contrib.staticfiles import finders
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

_RELATIVE_IMPORT = re.compile(r'^((?:import|export)\b[^";]*)"(\.[^"]+)"', re.MULTILINE)


def inline_styles(names: Iterable[str]) -> SafeString:
    return format_html("<style>{}</style>", mark_safe("\n".join(map(_source, names))))


def inline_modules(entry: str) -> SafeString:
    """Scripts that run the module `entry`. An import map holds it, and all that it imports, as data: URLs."""
    imports: dict[str, str] = {}

    def add(name: str) -> None:
        def by_name(statement: re.Match[str]) -> str:
            # Nothing is relative to a data: URL, so modules find each other by their static names.
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
            add(imported)
            return f'{statement[1]}"{imported}"'

        if name not in imports:
            imports[name] = ""  # ends a cycle of imports
            code = _RELATIVE_IMPORT.sub(by_name, _source(name))
            imports[name] = f"data:text/javascript;base64,{base64.b64encode(code.encode()).decode()}"

    add(entry)
    return format_html(
        '<script type="importmap">{}</script><script type="module">import "{}";</script>',
        mark_safe(json.dumps({"imports": imports})),
        entry,
    )


def _source(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")
