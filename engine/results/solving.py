"""Solves for an input, as the requests ask."""

from typing import Any

from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.results.record import numbers
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.results.solved_rows import SolvedRows, solve_rows
from ridgelab.engine.tables.table import Kind, match_name
from ridgelab.engine.task import Task
from ridgelab.engine.views.answers import Solved, goal_names, solve_for
from ridgelab.engine.views.section import typical_values
from ridgelab.engine.wording import listed


def add_solutions(
    requests: Requests, fit: Fit, record: dict[str, Any], task: Task
) -> SolvedRows | None:
    """Adds `solutions` and `solved_rows` to `record`, with their notes."""
    if not requests.solves:
        return None
    inputs = {given.name: given for given in fit.design.schema.ranges}
    unknown, values = _unknown(requests.solve_for, inputs), typical_values(fit.design)
    for text in requests.hold:
        given, value = _held(text, inputs)
        if given is unknown:
            raise InputError(f"{given.name} cannot be both held and solved for.")
        values[given.name] = given.read(value, _number)
    held = {name: value for name, value in values.items() if name != unknown.name}
    holding = _holding(held, inputs)
    record["solutions"] = []
    for text in requests.solve:
        goal, original = _goal(text, fit)
        solved = solve_for(fit, unknown, goal, original, values, task, requests.readings)
        record["solutions"].append(
            {"target": goal_names(fit)[0 if original else -1], "goal": goal}
            | _record(solved)
            | {"held": {name: _cell(inputs[name], value) for name, value in held.items()}}
        )
        record["notes"].append(f"{solved.sentence} Held: {holding}." if held else solved.sentence)
    if requests.solve_file is None:
        return None
    rows = solve_rows(fit, unknown, requests.solve_file, held, task, requests.readings)
    held = {name: value for name, value in held.items() if not rows.table.find(name)}
    record["solved_rows"] = {
        "input": unknown.name,
        "values": numbers(rows.values),
        "interval": {"low": numbers(rows.low), "high": numbers(rows.high)},
        "flags": rows.flags_by_row(),
        "held": {name: _cell(inputs[name], value) for name, value in held.items()},
    }
    record["notes"] += rows.notes
    if held:
        record["notes"].append(f"Held for every reading: {_holding(held, inputs)}.")
    return rows


def _holding(held: dict[str, float], inputs: dict[str, Input]) -> str:
    return listed([f"{name} = {inputs[name].text(value)}" for name, value in held.items()], 8)


def _record(solved: Solved) -> dict[str, Any]:
    unknown, found, intervals = solved.unknown, solved.solutions, solved.intervals
    return {
        "input": unknown.name,
        "values": list(found.values),
        "intervals": None if intervals is None else [[one.low, one.high] for one in intervals],
        "split": None if intervals is None else [one.split for one in intervals],
        "extrapolated": [unknown.outside(value) for value in found.values],
        "searched": list(found.searched),
        "flat": found.flat,
    }


def _cell(given: Input, value: float) -> str | float:
    return given.text(value) if given.column.kind is Kind.TEXT else value


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _input(name: str, inputs: dict[str, Input]) -> Input:
    if (match := match_name(name, inputs)) is None:
        raise InputError(f"The model has no input “{name}”. {suggestion(name, inputs)}")
    return inputs[match]


def _unknown(name: str | None, inputs: dict[str, Input]) -> Input:
    numeric = [given.name for given in inputs.values() if not given.levels]
    if not numeric:
        raise InputError("--solve needs a model with an input that is a number or a date.")
    if name is None and len(numeric) > 1:
        raise InputError(f"Say which input to find with --solve-for: {listed(numeric, 8)}.")
    unknown = _input(name or numeric[0], inputs)
    if unknown.levels:
        raise InputError(f"{unknown.name} is a category, so it cannot be solved for.")
    return unknown


def _held(text: str, inputs: dict[str, Input]) -> tuple[Input, str]:
    """Names and levels may hold = themselves, so the longest name that fits wins."""
    cuts = [at for at, sign in enumerate(text) if sign == "="]
    if not cuts:
        raise InputError(f"--hold takes COLUMN=VALUE, not “{text}”.")
    cut = max((at for at in cuts if match_name(text[:at].strip(), inputs)), default=cuts[0])
    return _input(text[:cut].strip(), inputs), text[cut + 1 :]


def _goal(text: str, fit: Fit) -> tuple[float, bool]:
    """The number, and whether it is in the target's original units."""
    name, _, number = (part.strip() for part in text.rpartition("="))
    goal, names = _number(number), goal_names(fit)
    match = names[-1] if name in ("", fit.experiment.target) else match_name(name, names)
    if goal is None or match is None:
        raise InputError(f"--solve takes a number, or {names[0]}=NUMBER, not “{text}”.")
    return goal, match != names[-1]
