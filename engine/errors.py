"""Errors whose message is written for the user."""

import difflib
from collections.abc import Iterable

from ridgelab.engine.wording import clipped


class InputError(Exception):
    """The data or a setting cannot be used. The message names the cause."""


class FormulaError(InputError):
    """A fault at one position of a typed term."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(f"In “{clipped(text, 80)}”, at character {position + 1}: {reason}")
        self.reason = reason
        self.text = text
        self.position = position


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists a few if none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean “{by_folded[nearest[0]]}”?"
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:8])}{', …' if len(names) > 8 else '.'}"
