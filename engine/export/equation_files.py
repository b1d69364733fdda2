"""A fit's equation in the format that a key names."""

from ridgelab.engine.export.equations.c import write_c
from ridgelab.engine.export.equations.latex import write_latex
from ridgelab.engine.export.equations.python import write_python
from ridgelab.engine.export.equations.spreadsheet import write_formula
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.export.pipeline import write_pipeline
from ridgelab.engine.export.probing import probed
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task

MODEL_WRITERS = {"excel": write_formula, "python": write_python, "c": write_c, "latex": write_latex}
"""These need only a `ProbedModel`, and so no rows."""


def equation_as(key: str, fit: Fit, task: Task) -> Written:
    return write_pipeline(fit, task) if key == "sklearn" else MODEL_WRITERS[key](probed(fit), task)
