"""The readable summary that `ridgelab fit` prints without --json."""

from typing import Any

from engine.wording import counted, exact


def printout(record: dict[str, Any], descent_message: str) -> str:
    rows, cost = record["rows"], record["cost"]
    table = [
        ["term", "coefficient", "θ (scaled)"],
        ["(intercept)", _full(record["intercept"]), _brief(record["theta0"])],
        *([t["name"], _full(t["coefficient"]), _brief(t["theta"])] for t in record["terms"]),
    ]
    scores = [
        [name, _brief(record[name]["mse"]), _brief(record[name]["r2"])]
        for name in ("train", "validation", "test")
        if record[name]
    ]
    lines = [
        f"{record['target']} from {', '.join(record['features']) or 'a constant'}",
        f"{rows['used']:,} of {counted(rows['read'], 'row')} used, λ = {exact(record['lambda'])}",
        descent_message,
        "",
        *_aligned(table),
        "",
        *_aligned([["", "MSE", "R²"], *scores]),
        "",
        f"J = {_brief(cost['total'])} (fit {_brief(cost['fit'])}, "
        f"penalty {_brief(cost['penalty'])})",
        *(f"Note: {note}" for note in record["notes"] if note != descent_message),
    ]
    if record["predictions"] is not None:
        lines += ["", "Predictions", *map(_full, record["predictions"])]
    return "\n".join(lines)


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
