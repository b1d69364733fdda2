"""The readable summary that `ridgelab fit` prints without --json."""

from typing import Any

from ridgelab.engine.wording import counted, exact


def printout(record: dict[str, Any], descent_message: str) -> str:
    rows, cost = record["rows"], record["cost"]
    intercept = {
        "name": "(intercept)",
        "coefficient": record["intercept"],
        "standard_error": record["intercept_standard_error"],
        "theta": record["theta0"],
    }
    table = [["term", "coefficient", "standard error", "θ (scaled)"]] + [
        [t["name"], _full(t["coefficient"]), _brief(t["standard_error"]), _brief(t["theta"])]
        for t in [intercept, *record["terms"]]
    ]
    validation = record["validation"]
    scores = [
        [name, _brief(record[name]["mse"]), _brief(record[name]["r2"])]
        for name in ("train", "validation", "test")
        if record[name]
    ]
    lines = [
        f"{record['target']} from {', '.join(record['features']) or 'a constant'}",
        f"{rows['used']:,} of {counted(rows['read'], 'row')} used, λ = {exact(record['lambda'])}",
        *(f"Penalty weight {exact(p)} on {name}" for name, p in record["penalties"].items()),
        descent_message,
        "",
        *_aligned(table),
        "",
        *_aligned([["", "MSE", "R²"], *scores]),
        "",
        f"J = {_brief(cost['total'])} (fit {_brief(cost['fit'])}, "
        f"penalty {_brief(cost['penalty'])})",
        *([_validation_line(validation)] if validation else []),
        record["verdict"],
        *(f"Note: {note}" for note in record["notes"] if note != descent_message),
    ]
    if record["predictions"] is not None:
        lines += ["", "Predictions", *map(_full, record["predictions"])]
    return "\n".join(lines)


def _validation_line(validation: dict[str, Any]) -> str:
    return (
        f"Validated by {validation['method']}: the best λ is {exact(validation['best_lambda'])}, "
        f"and the largest within one standard error is {exact(validation['one_se_lambda'])}."
    )


def _full(value: float | None) -> str:
    return "none" if value is None else f"{value:.12g}"


def _brief(value: float | None) -> str:
    return "none" if value is None else f"{value:.6g}"


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
