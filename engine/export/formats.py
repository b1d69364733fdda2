"""Every form in which a fit can be written. Imported at launch, so it holds no writer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str


EQUATIONS = {
    "excel": Format("Spreadsheet formula", ".txt"),
    "python": Format("Python", ".py"),
    "sklearn": Format("scikit-learn pipeline", ".py"),
    "c": Format("C", ".c"),
    "latex": Format("LaTeX", ".tex"),
}
RESULTS = {
    "html": Format("Report", ".html"),
    "coefficients": Format("Coefficients", ".csv"),
    "predictions": Format("Predictions", ".csv"),
    "residuals": Format("Residuals", ".csv"),
    "path": Format("λ path", ".csv"),
}
FIGURE_KINDS = ("png", "svg", "pdf")
FORMATS = EQUATIONS | RESULTS | {"figure": Format("Figure", ".png")}
