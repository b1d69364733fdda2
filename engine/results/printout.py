"""The readable summary of a fit, as text for a terminal and as HTML for a notebook."""

import html
from typing import Any, TypeAlias

from ridgelab.engine.conclusions.goodness import goodness_of_fit
from ridgelab.engine.fit import Fit
from ridgelab.engine.wording import counted, exact, listed

Grid: TypeAlias = list[list[str]]
"""A table, with its headings first."""
Block: TypeAlias = str | Grid
"""A paragraph or a table."""

_SCORED = ("train", "validation", "test")
_TERM_TITLES = {
    "coefficient": "coefficient",
    "standard_error": "standard error",
    "t": "t",
    "p_value": "p",
    "interval": "95% interval",
    "odds_ratio": "odds ratio",
    "theta": "θ (scaled)",
}
_MOST_RANKED = 10
_DIGITS = {
    "coefficient": 12,
    "value": 12,
    "t": 3,
    "p_value": 2,
    "degrees_of_freedom": 3,
    "f": 3,
    "rise": 3,
}


def summary_of(fit: Fit, record: dict[str, Any]) -> list[Block]:
    blocks: list[Block] = [
        "\n".join(_heading(fit, record)),
        _terms(fit, record),
        _smooths(record),
        _constants(record),
        _entries(fit, record),
        _importance(fit, record),
        _scores(fit, record),
        "\n".join(_remarks(fit, record)),
    ]
    if record["predictions"] is not None:
        blocks.append("\n".join(["Predictions", *map(_full, record["predictions"])]))
    if solved := record.get("solved_rows"):
        blocks.append(_solved_rows(fit, solved))
    return [block for block in blocks if block]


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
    rows, penalty = record["rows"], fit.solver.penalty
    target = record["target"]
    if record["positive"] is not None:
        target = f"The chance that {target} is {record['positive']},"
    return [
        f"{target} from {', '.join(record['features']) or 'a constant'}",
        f"{rows['used']:,} of {counted(rows['read'], 'row')} used, λ = {exact(record['lambda'])} "
        f"({fit.design.loss.title}, {penalty.title})",
        fit.design.partition.counts,
        *(f"Penalty weight {exact(p)} on {name}" for name, p in record["penalties"].items()),
        fit.run.message,
    ]


def _terms(fit: Fit, record: dict[str, Any]) -> Grid:
    """A smooth's own terms mean little one by one, so they are left to the JSON."""
    in_smooths = {place for smooth in record["smooths"] for place in smooth["terms"]}
    terms = [term for place, term in enumerate(record["terms"]) if place not in in_smooths]
    if fit.design.intercept:
        own = {key: record.get(f"intercept_{key}") for key in _TERM_TITLES}
        own |= {"coefficient": record["intercept"], "theta": record["theta0"]}
        terms.insert(0, own | {"name": "(intercept)"})
    return _grid("term", terms, _TERM_TITLES)


def _smooths(record: dict[str, Any]) -> Grid:
    smooths = [smooth | {"terms": len(smooth["terms"])} for smooth in record["smooths"]]
    return _grid("curve", smooths, {"terms": "terms", "degrees_of_freedom": "degrees of freedom"})


def _constants(record: dict[str, Any]) -> Grid:
    rows = []
    for constant in record["constants"]:
        shown = constant | {"name": f"?{constant['name']}"}
        if constant["held"]:
            shown["standard_error"] = "held"
        elif not constant["determined"]:
            shown |= {"value": "not determined", "standard_error": None}
        rows.append(shown)
    return _grid("constant", rows, {"value": "value", "standard_error": "standard error"})


def _entries(fit: Fit, record: dict[str, Any]) -> Grid:
    """The F test of a lone term would only repeat its t test."""
    shown = [
        entry
        for entry in record["entries"]
        if entry["change"] is not None or (entry["f"] is not None and entry["terms"] > 1)
    ]
    without = {
        "error_without": f"validation {fit.design.loss.chief_score} without it",
        "change": "change",
    }
    return _grid("entry", shown, {"terms": "terms", "f": "F", "p_value": "p"} | without)


def _importance(fit: Fit, record: dict[str, Any]) -> Grid:
    rows = [
        one | {"share": f"{one['share']:.0%}", "stand_ins": listed(one["stand_ins"], 3) or None}
        for one in record["importance"][:_MOST_RANKED]
    ]
    rise = f"rise in {fit.design.loss.chief_score} if shuffled"
    titles = {"share": "share", "rise": rise, "stand_ins": "shared with"}
    return _grid("what matters", rows, titles) if len(rows) > 1 else []


def _solved_rows(fit: Fit, solved: dict[str, Any]) -> Grid:
    (unknown,) = (given for given in fit.model.schema.ranges if given.name == solved["input"])
    figures = zip(solved["values"], *solved["interval"].values(), strict=True)
    return [["reading", unknown.name, "95% low", "95% high"]] + [
        [str(number), *("none" if value is None else unknown.text(value) for value in row)]
        for number, row in enumerate(figures, 1)
    ]


def _scores(fit: Fit, record: dict[str, Any]) -> Grid:
    titles = {"rows": "rows", **fit.design.loss.score_names}
    if units := fit.model.schema.original_units:
        titles["original_rmse"] = f"RMSE of {units.column}"
    return _grid("", [record[name] | {"name": name} for name in _SCORED if record[name]], titles)


def _grid(corner: str, rows: list[dict[str, Any]], titles: dict[str, str]) -> Grid:
    """A column with nothing in it is left out."""
    keys = [key for key in titles if any(row.get(key) is not None for row in rows)]
    body = [[row["name"], *(_cell(key, row.get(key)) for key in keys)] for row in rows]
    return [[corner, *(titles[key] for key in keys)], *body] if rows else []


def _cell(key: str, value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list):
        return " to ".join(map(_brief, value))
    return f"{value:,}" if isinstance(value, int) else f"{value:.{_DIGITS.get(key, 6)}g}"


def _remarks(fit: Fit, record: dict[str, Any]) -> list[str]:
    total, misfit, penalty = (_brief(record["cost"][key]) for key in ("total", "fit", "penalty"))
    lines = [f"J = {total} (fit {misfit}, penalty {penalty})"]
    further = [one for one in goodness_of_fit(fit) if one.key not in record["train"]]
    if further:
        lines.append(", ".join(f"{one.title} {_brief(one.value)}" for one in further))
    if validation := record["validation"]:
        best, simplest = exact(validation["best_lambda"]), exact(validation["one_se_lambda"])
        lines.append(
            f"Validated by {validation['method']}: the best λ is {best}, "
            f"and the largest within one standard error is {simplest}."
        )
    notes = [f"Note: {note}" for note in record["notes"] if note != fit.run.message]
    remedy = [f"Try: {record['remedy']}."] if record["remedy"] else []
    return [*lines, record["verdict"], *remedy, *notes]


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
