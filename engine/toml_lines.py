"""The line on which each table and key of a TOML text stands, which `tomllib` does not tell."""

import re
from collections import Counter
from typing import TypeAlias

Address: TypeAlias = tuple[str | int, ...]
"""The way to a value in what `tomllib` gives, such as ("lesson", 0, "title")."""

# Strings and comments are matched so that nothing inside one is taken for a key.
_TOKEN = re.compile(
    r"""
      ^[ \t]*+ \[\[ (?P<array>[\w. \t]++) \]\]
    | ^[ \t]*+ \[ (?P<table>[\w. \t]++) \]
    | ^[ \t]*+ ["']? (?P<key>[\w-]++) ["']? [ \t]*+ [=.]
    | "{3} (?:\\.|[^\\])*? "{3,5} | '{3} .*? '{3,5}
    | " (?:\\.|[^"\\])*+ " | '[^']*+' | \#[^\n]*+
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def line_of(address: Address, text: str) -> int:
    """From 1, in valid TOML. For what has no line of its own, that of the table that holds it."""
    starts = _starts(text)
    while address and address not in starts:
        address = address[:-1]
    return text.count("\n", 0, starts.get(address, 0)) + 1


def _starts(text: str) -> dict[Address, int]:
    starts: dict[Address, int] = {}
    entries: Counter[Address] = Counter()
    table: Address = ()
    for token in _TOKEN.finditer(text):
        if header := token["array"] or token["table"]:
            *parents, name = (part.strip() for part in header.split("."))
            table = ()
            for parent in parents:
                table = (*table, parent)
                if entries[table]:
                    table = (*table, entries[table] - 1)
            table = (*table, name)
            starts.setdefault(table, token.start())
            if token["array"]:
                entries[table] += 1
                table = (*table, entries[table] - 1)
                starts[table] = token.start()
        elif key := token["key"]:
            starts.setdefault((*table, key), token.start())
    return starts
