"""Configs as TOML: users' files, the presets, and `--set key=value`."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from simulation.config.errors import shown
from simulation.config.model import NAME_AND_SIZE, Config, parse_config
from simulation.config.new_input import accept
from simulation.config.sections import ALL_SECTIONS
from simulation.core import limits
from simulation.core.settings import ConfigError

PRESET_FOLDER = Path(__file__).with_name("config") / "presets"
STUDY_FILE, CONFIG_FILE = "study.json", "config.toml"  # in an output folder
FIRST_PRESET = "quickstart"
# tomllib needs time and memory by the square of a dotted key's length, so such a key must not reach it.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{limits.MAX_KEY_PARTS}}}", re.MULTILINE)


class Preset(NamedTuple):
    name: str
    summary: str  # the file's opening comment
    config: Config


@cache
def presets(folder: Path = PRESET_FOLDER) -> dict[str, Preset]:
    found = {}
    for path in sorted(folder.glob("*.toml"), key=lambda path: (path.stem != FIRST_PRESET, path.stem)):
        text = path.read_text(encoding="utf-8")
        summary = " ".join(line.removeprefix("# ") for line in text.partition("\n\n")[0].splitlines())
        found[path.stem] = Preset(path.stem, summary, parse_config(parse_toml(text)))
    return found


def new_config(
    base: Config | str | Path | None,
    changes: Mapping[str, Any] | None = None,
    *,
    is_stored: Callable[[Config], bool] | None = None,
) -> Config:
    """The defaults, or a preset, TOML file or config, with a user's changes. See `accept`."""
    if base is None or isinstance(base, Config):
        return accept({} if base is None else base.table(), changes, is_stored=is_stored)

    def has_run(config: Config) -> bool:
        return bool(is_stored and is_stored(config)) or _has_run_beside(Path(base), config)

    return accept(parse_toml(_read(base)), changes, is_stored=has_run)


def load_config(
    source: str | Path, overrides: Iterable[str] = (), *, is_stored: Callable[[Config], bool] | None = None
) -> Config:
    """The config in a TOML file or a preset, after overrides of the form `key=value`."""
    changes = {}
    for override in overrides:
        key, equals, value = (part.strip() for part in override.partition("="))
        if not (key and equals):
            raise ConfigError(f"--set takes key=value, such as world.predators=4, not {shown(override)}.")
        changes[key] = value if key == "name" and not value.startswith(('"', "'")) else parse_value(value)
        if key in ALL_SECTIONS and changes[key] == {}:  # it would seem to clear the section, as sweep={} does
            advice = "curriculum.stages=0 switches it off" if key == "curriculum" else "Name its settings"
            raise ConfigError(f"--set {key}={{}} would change nothing. {advice}.", key)
    return new_config(source, changes, is_stored=is_stored)


def parse_toml(text: str) -> dict[str, Any]:
    if len(text) > limits.MAX_CONFIG_BYTES:
        raise ConfigError(f"A config may be at most {limits.MAX_CONFIG_BYTES:,} characters long.")
    if _DEEP_KEY.search(text):
        raise ConfigError(
            f"The config nests tables too deeply: a key may have at most {limits.MAX_KEY_PARTS} parts."
        )
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ConfigError("The config nests lists or tables too deeply.") from None
    except ValueError as error:
        raise ConfigError(f"The config is not valid TOML: {error}.{_quote_line(text, str(error))}") from None


def parse_value(text: str) -> Any:
    """One value as it is typed on a command line: as in TOML, but text needs no quotes."""
    try:
        table = parse_toml(f"value = {text}")
    except ConfigError:
        # Splitting [500, 1,000] at its commas would make three values of two.
        if not (text.startswith("[") and text.endswith("]")) or re.search(r"\[|\d,0\d", text[1:]):
            return text
        return [parse_value(item.strip()) for item in text[1:-1].split(",")]
    return table["value"] if len(table) == 1 else text  # further lines must not be dropped


def to_toml(config: Config) -> str:
    return tomli_w.dumps({key: value for key, value in config.table().items() if value != {}})


def _read(source: str | Path) -> str:
    names = [path.stem for path in sorted(PRESET_FOLDER.glob("*.toml"))]
    # A folder may share a preset's name, as `evolve nitschke --out nitschke` makes one.
    is_preset = str(source).casefold() in names and not Path(source).is_file()
    path = PRESET_FOLDER / f"{str(source).casefold()}.toml" if is_preset else Path(source)
    try:
        if (path / STUDY_FILE).is_file():
            raise ConfigError(f"{source} is an output folder. Its config is {path / CONFIG_FILE}.")
        with path.open(encoding="utf-8-sig") as file:
            return file.read(limits.MAX_CONFIG_BYTES + 1)
    except FileNotFoundError:
        raise ConfigError(f"{source} is neither a file nor a preset ({', '.join(names)}).") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{source} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"{source} cannot be read: {error.strerror}.") from None


def _has_run_beside(file: Path, config: Config) -> bool:
    """Whether a file is an output folder's own, and the config still that folder's study, of whatever size."""
    try:
        stored = parse_config(json.loads((file.parent / STUDY_FILE).read_bytes())["config"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False
    size = {key: getattr(config, key) for key in NAME_AND_SIZE}
    return file.is_file() and stored.model_copy(update=size) == config


def _quote_line(text: str, complaint: str) -> str:
    """The line that tomllib complains of. Before Python 3.14, only its message says which that is."""
    number = complaint.rpartition("(at line ")[2].partition(",")[0]
    if not number.isdigit():
        return ""
    line = text.split("\n")[int(number) - 1].strip()
    return (
        f" The line reads {line[:80]!r}. Write key = value, with text in straight quotes, true and false in "
        "lower case, and a point in decimals."
    )
