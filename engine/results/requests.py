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
            "A table: coefficients, predictions, residuals, path or solutions; csv is the "
            "predictions with --predict, the solutions with --solve-file, or else the coefficients",
            "FORMAT=PATH",
            parse=lambda text: text.split("=", 1),
        ),
    ] = ()
    save: Annotated[Path | None, Option("save the data and settings as an experiment", "PATH")] = (
        None
    )
    drop_each: Annotated[bool, Option("also validate the model without each entry in turn")] = False

    solve: Annotated[
        tuple[str, ...],
        Option(
            "find where the target is Y; price=300 gives Y in the units of price",
            "[COLUMN=]Y",
            "solving for an input",
        ),
    ] = ()
    solve_file: Annotated[
        object, Option("solve at each row of this table, which has the target's column", "FILE")
    ] = None
    readings: Annotated[int, Option("each Y is the mean of this many (default 1)", "N")] = 1
    solve_for: Annotated[
        str | None, Option("the input to find, where there are several", "COLUMN")
    ] = None
    hold: Annotated[
        tuple[str, ...],
        Option("another input's value while solving (default: its typical one)", "COLUMN=VALUE"),
    ] = ()

    @property
    def solves(self) -> bool:
        return bool(self.solve) or self.solve_file is not None

    def __post_init__(self) -> None:
        if not self.solves and (self.solve_for or self.hold or self.readings != 1):
            raise InputError(
                "--solve-for, --hold and --readings go with --solve or --solve-file. "
                "To hold a ?constant, use --fix."
            )
        if not 1 <= self.readings <= 10**9:
            raise InputError("--readings must be from 1 to a billion.")
        for format_name, path in self.export:
            if path == Path():
                raise InputError(f"--export {format_name} needs a file's name after the “=”.")
