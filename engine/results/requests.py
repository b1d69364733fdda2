"""What a user can ask for once the model is fitted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ridgelab.engine.errors import InputError
from ridgelab.engine.options import Option


@dataclass(frozen=True)
class Requests:
    predict: Annotated[object, Option("predict each row of this table", "FILE", "results")] = None
    export: Annotated[
        tuple[tuple[str, Path], ...],
        Option(
            "the equation: python, sklearn, excel, c or latex. A report: html. A picture: figure. "
            "A table: coefficients, predictions, residuals or path; csv is the predictions with "
            "--predict, and the coefficients without",
            "FORMAT=PATH",
            parse=lambda text: text.split("=", 1),
        ),
    ] = ()
    save: Annotated[Path | None, Option("save the data and settings as an experiment", "PATH")] = (
        None
    )

    solve: Annotated[
        tuple[str, ...],
        Option(
            "find where the target is Y; price=300 gives Y in the units of price",
            "[COLUMN=]Y",
            "solving for an input",
        ),
    ] = ()
    solve_for: Annotated[
        str | None, Option("the input to find, where there are several", "COLUMN")
    ] = None
    hold: Annotated[
        tuple[str, ...],
        Option("another input's value while solving (default: its typical one)", "COLUMN=VALUE"),
    ] = ()

    def __post_init__(self) -> None:
        if not self.solve and (self.solve_for or self.hold):
            raise InputError("--solve-for and --hold go with --solve.")
        for format_name, path in self.export:
            if path == Path():
                raise InputError(f"--export {format_name} needs a file's name after the “=”.")
