"""The words that label a row of totals or statistics."""

import re

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|итого|всего|合计|合計"
)
_STATISTICS = {
    "sum": rf"(?:{TOTAL})(?:[ :(].*)?|.* total",
    "mean": r"mean|average|avg|mittelwert|moyenne",
    "median": r"median",
    "min": r"min|minimum",
    "max": r"max|maximum",
    "count": r"count|n",
    "spread": r"range|iqr|var|variance|s\.?d|s\.?e\.?m?|st\w*\.? ?(?:dev|err)\w*|std"
    r"|%? ?(?:cv|rsd) ?(?:%|\(%\))?",
}
_LABEL = re.compile(
    "(?i)(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _STATISTICS.items()) + r")[.:]?"
)
UNMISTAKABLE = re.compile(r"(?i)(?:grand |sub-? ?)totals?(?: .*)?")
"""Total is also a company, Mean a mood and Max a person; but nothing is named so."""


def statistic_named(label: str) -> str:
    """One of the keys above; empty for any other label."""
    found = len(label) < 100 and _LABEL.fullmatch(label)
    return (found and found.lastgroup) or ""
