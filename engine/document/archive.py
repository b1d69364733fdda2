"""The layout and limits of an experiment file, which its writer and its reader share."""

from ridgelab.engine.errors import InputError

VERSION = 2
MANIFEST = "ridgelab.json"
VALUES, LEVELS, EXCLUDED = "values", "levels", "excluded"
CHUNK_BYTES = 1 << 22
LEVELS_A_LINE = 500

MAX_UNPACKED_BYTES = 3_000_000_000
MAX_MANIFEST_BYTES = 16_000_000
MAX_LINE_BYTES = 16_000_000
_BYTES_A_LEVEL = 64
"""What a string costs in memory beyond its characters."""


def check_unpacked_size(size: int, level_count: int) -> None:
    _check("unpacked data", size + _BYTES_A_LEVEL * level_count, MAX_UNPACKED_BYTES)


def check_manifest_size(size: int) -> None:
    _check("settings", size, MAX_MANIFEST_BYTES)


def check_line_size(size: int) -> None:
    _check(f"text, {LEVELS_A_LINE} values at a time,", size, MAX_LINE_BYTES)


def _check(what: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(
            f"The experiment is too large: the limit for its {what} is {most // 10**6:,} MB."
        )
