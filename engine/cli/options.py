"""The options of `ridgelab` and `ridgelab fit`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from engine.cli.reading import add_read_options
from engine.errors import InputError
from engine.fitting.methods import Method
from engine.fitting.scaling import Scaling


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse_window_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="ridgelab",
        description="Open the window. To fit without one, see: ridgelab fit --help",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a saved experiment")
    _add_model_options(parser)
    return parser.parse_args(_attach_expressions(arguments))


def parse_fit_options(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="ridgelab fit",
        description="Fit a model and print it. Exits 2 on bad input and 3 if descent diverges.",
    )
    parser.add_argument("file", type=Path, help="a table or a saved experiment")
    _add_model_options(parser)
    add = parser.add_argument_group("results").add_argument
    add("--predict", type=Path, metavar="FILE", help="predict each row of this table")
    add("--json", action="store_true", help="print one JSON object, at full precision")
    return parser.parse_args(_attach_expressions(arguments))


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--target", metavar="EXPR", help="a column, or an expression such as log(price)")
    add("--features", metavar="LIST", help="terms such as 'size, sqrt(size)' or 'poly(size, 8)'")
    add("--lambda", dest="lam", type=float, metavar="L", help="the penalty's strength (default 0)")
    add("--scaling", choices=[*map(str, Scaling)], help="default: standard")
    add("--no-intercept", action="store_true", help="leave out θ₀")
    add = parser.add_argument_group("descent").add_argument
    add("--method", choices=[*map(str, Method)], help="default: preconditioned")
    add("--alpha", type=float, metavar="A", help="the learning rate (default: automatic)")
    add("--steps", type=int, metavar="N", help="the most steps to take (default 100000)")
    add_read_options(parser)


def _attach_expressions(arguments: Sequence[str]) -> list[str]:
    """argparse would take the value in `--features -x^2` for another option."""
    attached: list[str] = []
    for argument in arguments:
        follows = attached and attached[-1] in ("--features", "--target", "--penalty", "--lambda")
        if follows and not argument.startswith("--"):
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached
