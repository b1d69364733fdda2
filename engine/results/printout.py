"""The readable summary of a fit, as text for a terminal and as HTML for a notebook."""

import html
from typing import Any, TypeAlias

from ridgelab.engine.fit import Fit
from ridgelab.engine.wording import counted, exact

Grid: TypeAlias = list[list[str]]
"""A table, with its headings first."""
Block: TypeAlias = str | Grid
"""A paragraph or a table."""

_SCORED = ("train", "validation", "test")


def summary_of(fit: Fit, record: dict[str, Any]) -> list[Block]:
    blocks: list[Block] = [
        "\n".join(_heading(fit, record)),
        _terms(record),
        _scores(fit, record),
        "\n".join(_remarks(fit, record)),
    ]
    if record["predictions"] is not None:
        blocks.append("\n".join(["Predictions", *map(_full, record["predictions"])]))
    return blocks


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join(block if isinstance(block, str) else _aligned(block) for block in blocks)


def as_html(blocks: list[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append("<p>" + html.escape(block).replace("\n", "<br>") + "</p>")
        else:
            rows = [_html_row(block[0], "th"), *(_html_row(row, "td") for row in block[1:])]
            parts.append("<table>" + "".join(rows) + "</table>")
    # The classes keep a notebook from typesetting whatever stands between two dollar signs.
    return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(parts) + "</div>"


def _heading(fit: Fit, record: dict[str, Any]) -> list[str]:
    rows = record["rows"]
    return [
        f"{record['target']} from {', '.join(record['features']) or 'a constant'}",
        f"{rows['used']:,} of {counted(rows['read'], 'row')} used, λ = {exact(record['lambda'])}",
        fit.design.partition.counts,
        *(f"Penalty weight {exact(p)} on {name}" for name, p in record["penalties"].items()),
        fit.run.message,
    ]


def _terms(record: dict[str, Any]) -> Grid:
    intercept = {
        "name": "(intercept)",
        "coefficient": record["intercept"],
        "standard_error": record["intercept_standard_error"],
        "theta": record["theta0"],
    }
    return [["term", "coefficient", "standard error", "θ (scaled)"]] + [
        [t["name"], _full(t["coefficient"]), _brief(t["standard_error"]), _brief(t["theta"])]
        for t in [intercept, *record["terms"]]
    ]


def _scores(fit: Fit, record: dict[str, Any]) -> Grid:
    titles = fit.model.loss.score_names
    return [["", "rows", *titles.values()]] + [
        [name, f"{record[name]['rows']:,}", *(_brief(record[name][key]) for key in titles)]
        for name in _SCORED
        if record[name]
    ]


def _remarks(fit: Fit, record: dict[str, Any]) -> list[str]:
    total, misfit, penalty = (_brief(record["cost"][key]) for key in ("total", "fit", "penalty"))
    lines = [f"J = {total} (fit {misfit}, penalty {penalty})"]
    if validation := record["validation"]:
        best, simplest = exact(validation["best_lambda"]), exact(validation["one_se_lambda"])
        lines.append(
            f"Validated by {validation['method']}: the best λ is {best}, "
            f"and the largest within one standard error is {simplest}."
        )
    notes = [f"Note: {note}" for note in record["notes"] if note != fit.run.message]
    return [*lines, record["verdict"], *notes]


def _full(value: float | None) -> str:
    return "none" if value is None else f"{value:.12g}"


def _brief(value: float | None) -> str:
    return "none" if value is None else f"{value:.6g}"


def _aligned(rows: Grid) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    )


def _html_row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"
