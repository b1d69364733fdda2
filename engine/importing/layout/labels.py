"""The words that label a row of totals or statistics, or stand for a failed reading."""

import re

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|итого|всего|合计|合計"
)
_STATISTICS = {
    "sum": rf"(?:{TOTAL})(?:[ :(].*)?|.* total",
    "mean": r"mean|average|avg|overall|mittelwert|moyenne",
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
FAILURE = re.compile(
    r"(?i)\b(?:err(?:or)?|fail\w*|fault|time[d ]*out|over(?:load|flow|range)|ovl|off(?:line)?|lost"
    r"|missing|bad|invalid|broken|no|not|none|unknown|pending|tb[acd]|n\.?d|absent|closed|skipped"
    r"|restart\w*|reset|calibrat\w+|maintenance|dn[fs])\b"
)
"""What stands in a row of data in place of its readings, and is seldom a column's name."""
SUMMARY_TITLE = re.compile(r"(?i)(?:summary|statistics|summary statistics|results|totals):?")


def statistic_named(label: str) -> str:
    """One of the keys above; empty for any other label."""
    found = len(label) < 100 and _LABEL.fullmatch(label)
    return (found and found.lastgroup) or ""
