"""What the record says of a fit's worth: its statistics, its entries and which inputs matter."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from ridgelab.engine.conclusions.dropping import without_each_entry
from ridgelab.engine.conclusions.goodness import goodness_of_fit, original_rmse
from ridgelab.engine.conclusions.importance import importance
from ridgelab.engine.conclusions.significance import entry_tests
from ridgelab.engine.fit import Fit
from ridgelab.engine.results.record import strict
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task

_MOST_INPUTS_PRINTED = 100
"""Ranking more is too slow for a printout that nobody asked it of."""


def add_findings(
    record: dict[str, Any], fit: Fit, task: Task, in_full: bool, drop_each: bool
) -> None:
    statistics = {statistic.key: statistic.value for statistic in goodness_of_fit(fit)}
    record |= {"statistics": statistics, "chi_squared": statistics.get("chi_squared")}
    record |= {"entries": [], "importance": []}
    if fit.run.status is Status.DIVERGED:
        return
    for name, rmse in original_rmse(fit, task).items():
        if record[name]:
            record[name]["original_rmse"] = rmse
    record["entries"] = strict(_entries(fit, task, drop_each))
    if in_full or 1 < len(fit.design.inputs) <= _MOST_INPUTS_PRINTED:
        ranked = importance(fit, task)
        record["importance"] = [asdict(one) | {"stand_ins": list(one.stand_ins)} for one in ranked]


def _entries(fit: Fit, task: Task, drop_each: bool) -> list[dict[str, Any]]:
    tests = entry_tests(fit)
    dropped = {one.entry: one for one in without_each_entry(fit, task)} if drop_each else {}
    records = []
    for entry, count in Counter(term.feature for term in fit.design.terms).items():
        test, without = tests.get(entry), dropped.get(entry)
        records.append(
            {
                "name": fit.experiment.features[entry].text,
                "terms": count,
                "f": test and test.f,
                "p_value": test and test.p_value,
                "error_without": without and without.error,
                "change": without and without.change,
            }
        )
    return records
