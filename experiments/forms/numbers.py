"""Numbers as people type them. What is ambiguous is refused."""

import re

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'_](?=\d{3}\b)")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_FRACTION = re.compile(r"(\d{1,15}) ?/ ?([1-9]\d{0,15})")
_DASHES = str.maketrans("−–", "--")


class Unreadable(ValueError):
    """Its text follows a setting's name: "world.gaits" + " has 3 numbers in line 2…"."""


def read_integer(text: str) -> int | float | str:
    """Text that is no whole number is passed on, for the config to refuse in its own words."""
    plain = _plain(text)
    if _DOTTED_THOUSANDS.fullmatch(plain):
        raise Unreadable(f"is ambiguous as {plain}. Write a whole number without a point.")
    if _THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "")
    if re.fullmatch(r"[-+]?\d{1,30}", plain):
        return int(plain)
    return float(plain) if _NUMBER.fullmatch(plain) and "," not in plain else text


def read_number(text: str) -> float | str:
    """A fraction is understood, and so is a decimal comma unless it could also separate thousands."""
    plain = _plain(text)
    if fraction := _FRACTION.fullmatch(plain):
        return int(fraction[1]) / int(fraction[2])
    if _THOUSANDS.fullmatch(plain):
        if "." not in plain and plain.count(",") == 1:
            either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
            raise Unreadable(f"is ambiguous as {plain}. Write {either}.")
        plain = plain.replace(",", "")
    number = plain_number(plain)
    return text if number is None else number


def plain_number(cell: str) -> float | None:
    """A number without thousands, as in a list or table, so that a comma in it is a decimal comma."""
    plain = cell.translate(_DASHES)
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _plain(text: str) -> str:
    return _SPACE_IN_THOUSANDS.sub("", text.strip().translate(_DASHES))
