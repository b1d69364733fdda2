"""The user's overrides for reading a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    separator: str | None = None
