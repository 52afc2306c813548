"""Any text as LaTeX that compiles with T1 fonts and no further package, and about how wide it is set.

Cyrillic is set in the AMS's font, which every TeX has, because the T2A encoding needs a line in the preamble
and fonts that many installations lack. A character of another script is set if the document's font has it,
as it can under LuaLaTeX and XeLaTeX. Otherwise its code point stands for it, so names stay distinct.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

# What the commands below need, by command. A table defines those that it uses.
DEFINITIONS = {
    r"\ppcyr": r"\DeclareFontFamily{U}{ppcyr}{}\DeclareFontShape{U}{ppcyr}{m}{n}{<-9>wncyr8<9->wncyr10}{}"
    r"\def\ppcyr#1{{\usefont{U}{ppcyr}{m}{n}#1}}",
    r"\ppchar": r"\ifdefined\Umathchar\def\ppchar#1#2{\iffontchar\font#1 \symbol{#1}\else #2\fi}"
    r"\else\def\ppchar#1#2{#2}\fi",
}
# Runs of letters in the AMS's Cyrillic font, by the slot of the first.
_CYRILLIC_RUNS = {
    0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя",
    65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ",
    94: "ЬЪ",
    97: "абцдефгхијклмнопчрстувщшыз",
    126: "ьъ",
}
_CYRILLIC = {
    letter: rf"\char{slot}"
    for first, letters in _CYRILLIC_RUNS.items()
    for slot, letter in enumerate(letters, first)
} | {
    "Ї": r"\accent32\char4",
    "ї": r"\accent32\char61",
    "Ў": r"\accent64\char85",
    "ў": r"\accent64\char117",
    "Ѓ": r"\accent38\char71",
    "ѓ": r"\accent38\char103",
    "Ќ": r"\accent38\char75",
    "ќ": r"\accent38\char107",
}
# Latin, Greek, and common punctuation and signs. Beyond them pylatexenc writes for packages of all kinds.
_ENCODED_RANGES = ((0x20, 0x7E), (0xA1, 0x17F), (0x386, 0x3CE))
_ENCODED_SIGNS = "–—‘’“”„…•†‰€№™←↑→↓↔−√∞≈≠≤≥"
_NOT_IN_T1 = "ĦħĸĿŀŉŦŧſ\N{SOFT HYPHEN}"
_OVERRIDES = {
    '"': r"{\textquotedbl}",
    "ΐ": r"\ensuremath{\acute{\ddot{\iota}}}",
    # A line that starts with these would give an option to the line break before it.
    "[": "{[}",
    "*": "{*}",
}
# Upper bounds, in em.
_LETTERS_BY_WIDTH = {
    0.34: " .,:;!'|ijl[]",
    0.4: "()-frt",
    0.5: "0123456789acegosz",
    0.56: "bdhknpquvxy",
    0.8: "ABCDEFGHIJKLNOPQRSTUVXYZαβγδεζηθικλμνξοπρςστυφχψω+=<>",
    0.84: "mw%",
    1.4: "…",
}
_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}
_WIDEST = 1.15
_ACCENT_WIDTH = 0.5


class Glyph(NamedTuple):
    latex: str
    width: float  # in em


def glyphs(text: str) -> list[Glyph]:
    return [_glyph(character) for character in unicodedata.normalize("NFC", " ".join(text.split()))]


def width_of(text: str) -> float:
    return sum(glyph.width for glyph in glyphs(text))


def escaped(text: str, within: float | None = None) -> str:
    """With a width in em, a word that is not `within` it may break after any letter."""
    words = []
    for word in text.split():
        joint = r"\hspace{0pt}" if within and width_of(word) > within else ""
        words.append(joint.join(glyph.latex for glyph in glyphs(word)))
    return " ".join(words)


@cache
def _glyph(character: str) -> Glyph:
    from pylatexenc.latexencode import unicode_to_latex

    code = ord(character)
    if character in _CYRILLIC:
        is_wide = character.isupper() or character in "жмфшщъыюљњђћ"
        return Glyph(rf"\ppcyr{{{_CYRILLIC[character]}}}", 1.25 if is_wide else 0.62)
    is_encoded = any(first <= code <= last for first, last in _ENCODED_RANGES) or character in _ENCODED_SIGNS
    if is_encoded and character not in _NOT_IN_T1:
        latex = _OVERRIDES.get(character) or unicode_to_latex(character, unknown_char_warning=False)
        if latex.isascii():
            return Glyph(latex, _width(character))
    letter, *accents = list(unicodedata.normalize("NFD", character))
    # Vietnamese, say, is more readable without the accents that T1 lacks than as code points.
    stand_in = letter if accents and letter.isascii() and letter.isalpha() else f"[U+{code:04X}]"
    return Glyph(rf"\ppchar{{{code}}}{{{stand_in}}}", sum(map(_width, stand_in)))


def _width(character: str) -> float:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    # An accent may stand beside its letter, as in ď and Ά.
    return _WIDTHS.get(letter, _WIDEST) + (_ACCENT_WIDTH if accents else 0)
