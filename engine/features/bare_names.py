"""Lets a name such as Lot Area be typed without backticks, as the window prints it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ridgelab.engine.features.grammar import KEYWORDS, LITERAL, NUMBER, PLAIN_NAME, SUPERSCRIPTS

_WORD_CHARACTER = rf"(?:[^\W{SUPERSCRIPTS}]|\.)"


@dataclass(frozen=True)
class Requoted:
    text: str
    added: tuple[int, ...] = ()
    """Where the added backticks stand in `text`."""

    def typed_position(self, position: int) -> int:
        return position - sum(place < position for place in self.added)


def readings(text: str, names: Iterable[str]) -> list[Requoted]:
    """`text` with backticks round its bare names, in the ways worth trying.

    A name made of words always wins. One with signs in it, such as a-b, is tried only after the
    arithmetic that it also spells.
    """
    lowered = text.lower()
    awkward = [name for name in names if name.lower() in lowered and _needs_backticks(name)]
    wordy = [name for name in awkward if re.fullmatch(r"[\w. ]+", name)]
    return list(dict.fromkeys([_requoted(text, wordy), _requoted(text, awkward)]))


def _needs_backticks(name: str) -> bool:
    if re.fullmatch(PLAIN_NAME, name):
        return name.lower() in KEYWORDS or any(digit in name for digit in SUPERSCRIPTS)
    return bool(name.strip()) and "`" not in name and not re.fullmatch(NUMBER, name)


def _requoted(text: str, names: list[str]) -> Requoted:
    if not names:
        return Requoted(text)
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = rf"(?<![\w.?])(?P<name>{longest_first})(?!{_WORD_CHARACTER})|{LITERAL}"
    added: list[int] = []

    def quote(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        added.extend([found.start() + len(added), found.end() + len(added) + 1])
        return f"`{found[0]}`"

    return Requoted(re.sub(pattern, quote, text, flags=re.IGNORECASE), tuple(added))
