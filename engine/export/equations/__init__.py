"""The fitted model as an equation: typeset, or as text that other programs run."""

import importlib
from dataclasses import dataclass

from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task

__all__ = ["FORMATS", "Format", "Written", "export", "typeset"]


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    module: str
    """Holds the format's `write`. It is imported on first use, to keep the launch quick."""


FORMATS: dict[str, Format] = {
    "excel": Format("Spreadsheet formula", ".txt", "spreadsheet"),
    "python": Format("Python", ".py", "python"),
    "sklearn": Format("scikit-learn pipeline", ".py", "pipeline"),
    "c": Format("C", ".c", "c"),
    "latex": Format("LaTeX", ".tex", "latex"),
}


def export(fit: Fit, format_key: str, task: Task) -> Written:
    writer = importlib.import_module(f"{__name__}.{FORMATS[format_key].module}")
    written: Written = writer.write(fit, task)
    return written


def typeset(fit: Fit, task: Task, most_terms: int | None = None) -> Written:
    """Escaped HTML for Qt's rich text and for browsers, cut short after `most_terms`."""
    from ridgelab.engine.export.equations import rich_text

    return rich_text.write(fit, task, most_terms)
