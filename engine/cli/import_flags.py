"""The options that say how to read a table."""

import argparse
from dataclasses import fields

from ridgelab.engine.tables.read_options import (
    COLUMN_TYPES,
    COMMA,
    DATE_ORDERS,
    POINT,
    SEPARATORS,
    ReadOptions,
)

_CHOICES = [field.name for field in fields(ReadOptions) if field.compare]


def add_read_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table (all found from the file)").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or by position from 1")
    add("--header-row", type=int, metavar="N", help="the line with the names, or 0 for none")
    add("--separator", type=_separator, metavar="SIGN", help=f"a sign, or {', '.join(SEPARATORS)}")
    add("--decimal", type=_decimal, choices=[POINT, COMMA], help="the decimal mark")
    add("--dates", choices=DATE_ORDERS, help="how to read a date such as 01/02/03")
    add("--encoding", metavar="NAME", help="such as cp1251 or shift_jis")
    add(
        "--type",
        dest="types",
        action="append",
        type=_column_type,
        metavar="COLUMN=TYPE",
        help=f"repeatable; one of {', '.join(COLUMN_TYPES)}",
    )
    add("--missing", action="append", metavar="CODE", help="repeatable; a code such as -200")


def read_options(options: argparse.Namespace) -> ReadOptions:
    given = {name: getattr(options, name) for name in _CHOICES if hasattr(options, name)}
    for repeatable in ("types", "missing"):
        given[repeatable] = tuple(given[repeatable] or ())
    return ReadOptions(**given)


def with_read_options(options: argparse.Namespace, chosen: ReadOptions) -> argparse.Namespace:
    return argparse.Namespace(**vars(options) | {name: getattr(chosen, name) for name in _CHOICES})


def _separator(text: str) -> str:
    return SEPARATORS.get(text, text.replace("\\t", "\t"))


def _decimal(text: str) -> str:
    return {".": POINT, ",": COMMA}.get(text, text)


def _column_type(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    return name.strip().strip("`"), kind.strip()
