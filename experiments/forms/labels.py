"""A config's messages name settings as a file does. The form shows their labels instead."""

import re
from collections.abc import Mapping

from simulation.config.sweep import NAMED_IN_FULL

# What the user wrote is quoted, and stays as it is.
_WORD_OR_QUOTE = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|(?P<word>[a-z]\w*(?:\.[a-z]\w*)*)(?P<equals> = )?""")
_ADVICE_ON_KEYS = re.compile(r" (Did you mean|The settings here are) .*?[.?](?= \(|$)")


def labelled(message: str, titles: Mapping[str, str], choices: Mapping[str, str]) -> str:
    """`titles` are those of settings, by dotted key, and `choices` those of kinds and other choices."""
    # A condition is named without sections: "noise_mm = 3, method = pal".
    short = {
        key.removesuffix(".kind").rpartition(".")[2]: title
        for key, title in titles.items()
        if not key.startswith(NAMED_IN_FULL)
    }

    def label(match: re.Match[str]) -> str:
        word, equals = match["word"] or "", match["equals"] or ""
        if equals and (title := titles.get(word) or short.get(word)):
            return title + equals
        if match.start() == 0:
            return titles.get(
                word, f"The {word}" if word in ("sweep", "conditions", "objective") else match[0]
            )
        if word in titles and not word.isalpha():
            return f"“{titles[word]}”"
        is_value = not word.isalpha() or message[: match.start()].endswith((" = ", " is ", " for ", " of "))
        return choices[word] + equals if is_value and word in choices else match[0]

    message = _ADVICE_ON_KEYS.sub("", message)
    return _WORD_OR_QUOTE.sub(label, message)
