"""A folder's config.toml, which its user may have annotated."""

import re

import tomli_w

from simulation.config.model import NAME_AND_SIZE, Config
from simulation.config_files import parse_toml
from simulation.storage.configs import parse_stored, size_difference, study_difference

_VALUE = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s#]+)"""


def updated(data: bytes, config: Config) -> bytes | None:
    """The same file, comments and all, with the config's name and size. None if it is another study's."""
    try:
        text = data.decode()
        written = _parsed(text)
        for name in NAME_AND_SIZE:
            if getattr(written, name) != getattr(config, name):
                text = _with_setting(text, name, getattr(config, name))
        written = _parsed(text)
        differs = study_difference(written, config) or size_difference(written, config)
    except ValueError:
        return None
    return None if differs else text.encode()


def _parsed(text: str) -> Config:
    return parse_stored(parse_toml(text.removeprefix("\ufeff")))


def _with_setting(text: str, name: str, value: object) -> str:
    line = tomli_w.dumps({name: value})
    first_table = re.search(r"^[ \t]*\[|\Z", text, re.MULTILINE)
    assert first_table
    top, tables = text[: first_table.start()], text[first_table.start() :]
    if found := re.search(rf"^\ufeff?[ \t]*({name}[ \t]*=[ \t]*{_VALUE})", top, re.MULTILINE):
        return top[: found.start(1)] + line.strip() + top[found.end(1) :] + tables
    return f"{top}\n{line}\n{tables}"
