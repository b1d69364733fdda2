"""The lines of a file that were not taken as rows of its table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridgelab.engine.wording import counted

_MOST_LISTED = 200


@dataclass(frozen=True)
class SkippedLines:
    """Lines count from 1, as in an editor."""

    first: int
    last: int
    rows: int
    """How many of them hold values."""
    why: str
    """Follows “lines”, as in “of another table”."""
    text: str
    """How the first begins."""

    @property
    def span(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


def skipped_note(skipped: Sequence[SkippedLines], restorable: bool = False) -> list[str]:
    """A sentence for each reason."""
    notes = []
    for why in dict.fromkeys(lines.why for lines in skipped):
        alike = [lines for lines in skipped if lines.why == why]
        count = sum(lines.last - lines.first + 1 for lines in alike)
        which = f"{'from ' if count > 1 else ''}line {alike[0].first:,}, “{alike[0].text}”"
        notes.append(f"Skipped {counted(count, 'line')} {why} ({which}).")
    if restorable and (rows := [lines for lines in skipped if lines.rows]):
        span = replace(rows[0], last=rows[-1].last).span
        notes[-1] += f" Import options, or --keep-lines {span}, restores skipped rows."
    return notes


def in_few_runs(skipped: Sequence[SkippedLines]) -> tuple[SkippedLines, ...]:
    """Few enough to list and to save: the last run stands for all those past the limit."""
    listed, rest = skipped[:_MOST_LISTED], skipped[_MOST_LISTED:]
    if not rest:
        return tuple(listed)
    return (*listed, replace(rest[0], last=rest[-1].last, rows=sum(run.rows for run in rest)))
