"""The options of `ridgelab` and `ridgelab fit`."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from ridgelab.engine.cli.import_flags import add_read_options
from ridgelab.engine.cli.outputs import add_output_options
from ridgelab.engine.cli.solve_options import add_solve_options
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.errors import InputError
from ridgelab.engine.solvers.methods import Method

AUTO, AUTO_1SE = "auto", "auto-1se"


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
    add_output_options(parser)
    add_solve_options(parser)
    return parser.parse_args(_attach_expressions(arguments))


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--target", metavar="EXPR", help="a column, or an expression such as log(price)")
    add("--features", metavar="LIST", help="terms such as 'size, poly(age, 3)', or auto to search")
    add(
        "--lambda",
        dest="lam",
        type=_number_or(float, AUTO, AUTO_1SE),
        metavar="L",
        help="a number (default 0), auto (lowest validation error) or auto-1se",
    )
    add("--scaling", choices=[*map(str, Scaling)], help="default: standard")
    add("--no-intercept", action="store_true", help="leave out θ₀")
    add("--weights", metavar="COLUMN", help="row weights; 3 counts as three copies of the row")
    add(
        "--penalty",
        action="append",
        type=_penalty,
        metavar="TERM=P",
        help="a term's penalty weight",
    )
    add = parser.add_argument_group("validation").add_argument
    add("--folds", type=_number_or(int, "loo"), metavar="N", help="a number (default 10), or loo")
    add("--folds-by", metavar="COLUMN", help="one fold for each value of this column")
    add("--ordered", action="store_true", help="train on the past, validate on what follows")
    add("--seed", type=int, metavar="N", help="for shuffling (default 0)")
    add = parser.add_argument_group("test set").add_mutually_exclusive_group().add_argument
    add("--test", type=float, metavar="FRACTION", help="keep this share of the rows back")
    add("--split-by", metavar="COLUMN", help="holds train, validation and test, or true and false")
    add = parser.add_argument_group("descent").add_argument
    add("--method", choices=[*map(str, Method)], help="default: preconditioned")
    add("--alpha", type=_number_or(float, AUTO), metavar="A", help="the learning rate, or auto")
    add("--steps", type=int, metavar="N", help="the most steps to take (default 100000)")
    add_read_options(parser)


def _number_or(number: Callable[[str], float], *words: str) -> Callable[[str], float | str]:
    def read(text: str) -> float | str:
        try:
            return text if text in words else number(text)
        except ValueError:
            wanted = " or ".join(["a whole number" if number is int else "a number", *words])
            raise argparse.ArgumentTypeError(f"“{text}” is not {wanted}") from None

    return read


def _penalty(text: str) -> tuple[str, float]:
    term, _, weight = text.rpartition("=")
    try:
        return term.strip(), float(weight)
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not of the form size^3=1000") from None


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
