"""Ridgelab: explore regression with your own features, a λ slider and live gradient descent.

Everything heavy is imported on first use, and Qt only by `explore` and the window.
"""

from typing import TYPE_CHECKING, Any

from ridgelab.engine.errors import InputError

if TYPE_CHECKING:
    from ridgelab.result import Result

__all__ = ["InputError", "Result", "explore", "fit", "run"]


def fit(table: Any, **options: Any) -> "Result":
    """Fits a model to a path, a data frame or a dict of columns.

    The keywords are the options of `ridgelab fit --help`, with _ for -, except that λ is `lam` and
    α is `learning_rate`. A repeatable option takes a list, or a dict for NAME=VALUE.
    """
    from ridgelab.interface import fit_table

    return fit_table(table, options)


def explore(table: Any = None, **options: Any) -> "Result":
    """Opens the window, and returns the model that it held when it was closed."""
    from ridgelab.interface import explore_table

    return explore_table(table, options)


def __getattr__(name: str) -> Any:
    if name == "Result":
        from ridgelab.result import Result

        return Result
    if name == "__version__":
        from importlib.metadata import version

        return version("ridgelab")
    raise AttributeError(f"module 'ridgelab' has no attribute '{name}'")


def run() -> int:
    """The `ridgelab` command, on the process's own arguments."""
    from ridgelab.command import main

    return main()
