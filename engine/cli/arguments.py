"""The command's arguments, which follow from the declared options."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from ridgelab.engine.errors import InputError
from ridgelab.engine.options import Declared, options_of, words_of

_FILE = "a table or a saved experiment"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def window_arguments(arguments: Sequence[str], *holders: type) -> dict[str, Any]:
    parser = _Parser(
        prog="ridgelab",
        usage="ridgelab [FILE] [options]",
        description="Open the window. To fit without one, see: ridgelab fit --help",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=_FILE)
    return _parsed(parser, arguments, holders)


def fit_arguments(arguments: Sequence[str], *holders: type) -> dict[str, Any]:
    parser = _Parser(
        prog="ridgelab fit",
        usage="ridgelab fit FILE [options]",
        description="Fit a model and print it. Exits 2 on bad input and 3 if descent diverges.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help=_FILE)
    parser.add_argument("--json", action="store_true", help="print one object, at full precision")
    return _parsed(parser, arguments, holders)


def _parsed(parser: _Parser, arguments: Sequence[str], holders: Sequence[type]) -> dict[str, Any]:
    """By keyword, with each value still as text."""
    options = [declared for holder in holders for declared in options_of(holder)]
    group: Any = parser
    for declared in options:
        if declared.option.group:
            group = parser.add_argument_group(declared.option.group)
        group.add_argument(declared.flag, dest=declared.keyword, **_argparse_settings(declared))
    valued = {declared.flag for declared in options if declared.kind is not bool}
    return vars(parser.parse_args(_with_values_attached(arguments, valued)))


def _argparse_settings(declared: Declared) -> dict[str, Any]:
    text = declared.option.help.replace("%", "%%")
    if declared.kind is bool:
        return {"action": "store_true", "help": text}
    metavar = declared.option.metavar or "{" + ",".join(words_of(declared.kind)) + "}"
    if declared.repeatable:
        return {"action": "append", "metavar": metavar, "help": f"{text}; repeatable"}
    return {"metavar": metavar, "help": text}


def _with_values_attached(arguments: Sequence[str], valued: set[str]) -> list[str]:
    """argparse would take the value in `--features -x^2` for another option."""
    attached: list[str] = []
    for argument in arguments:
        if attached and attached[-1] in valued and not argument.startswith("--"):
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached
