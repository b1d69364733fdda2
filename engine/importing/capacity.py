"""How large a table may be. Each limit is checked before memory is spent on the cells."""

from ridgelab.engine.errors import InputError

MAX_CELLS = 250_000_000
MAX_COLUMNS = 20_000
MAX_FILE_BYTES = 8 * 10**9
MAX_LINE_BYTES = 8 * 10**6
MAX_SHEET_CELLS = 25_000_000
MAX_UNPACKED_BYTES = 10**9


def check_size(rows: int, columns: int, most: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"It has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > most:
        raise InputError(
            f"It has at least {rows:,} rows of {columns:,} columns; the limit is {most:,} cells."
        )


def check_unpacked(size: int) -> None:
    check_bytes(size, MAX_UNPACKED_BYTES, "It unpacks to")


def check_bytes(size: int, most: int, what: str) -> None:
    if size > most:
        raise InputError(f"{what} more than the limit of {most // 10**6:,} MB.")
