"""The question to ask when a column can be read two ways, and its answers."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ridgelab.engine.tables.read_options import DECIMAL_MARKS

_READING = re.compile(r"(?:” is|, or) ([^“”]+?) with --(decimal|dates) ([a-z-]+)")


class Answer(NamedTuple):
    value: str
    """What the quoted cell would be."""
    option: str
    """The field of `ReadOptions` to set."""
    setting: str


def doubt_about(name: str, cell: str, line: int, values: Mapping[str, str]) -> str:
    """`values` has what the cell would be under each decimal mark or date order."""
    readings = ", or ".join(
        f"{value} with --{'decimal' if setting in DECIMAL_MARKS else 'dates'} {setting}"
        for setting, value in values.items()
    )
    return f"“{name}” can be read more than one way. On line {line + 1:,}, “{cell}” is {readings}."


def answers_to(message: str) -> list[Answer]:
    """Empty if the message is not a doubt."""
    return [Answer(*match) for match in _READING.findall(message)]


def question_in(message: str) -> str:
    return message[: message.rindex("” is ")] + "” is:"
