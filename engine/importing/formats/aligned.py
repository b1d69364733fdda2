"""Splits lines that have spaces between their cells."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from ridgelab.engine.importing.formats.grid import usual
from ridgelab.engine.importing.shapes import has_value

JUDGED_CHARACTERS = 2_000
# A quoted text or a word, with its unit as in "time (s)"; or words with single spaces between.
_WORDS = re.compile(r'"[^"]*"(?!\S)|\S+(?: [(\[][^\s\d$]\S*[)\]](?!\S))?')
_PHRASES = re.compile(r'"[^"]*"(?!\S)|\S+(?: \S+)*')
_LEAD_IN = re.compile(r"\s*(?:#|//|%|\w+:)(?=\s)")


class Aligned:
    """Cells with spaces between them. Texts may hold single spaces, and cells may be blank."""

    def __init__(self, sample: Sequence[str]) -> None:
        groups = groupby(sample, lambda line: has_value(line[:JUDGED_CHARACTERS].split()))
        runs = [list(lines) for has_values, lines in groups if has_values]
        valued = max(reversed(runs), key=lambda run: min(len(run), 3), default=[])

        def evenness(pattern: re.Pattern[str]) -> tuple[int, int]:
            width = usual([len(pattern.findall(line)) for line in valued or sample])
            return (width > 1) * sum(len(pattern.findall(line)) == width for line in sample), width

        padded = any(re.search(r"\S(  |\t| \t)", line.rstrip()) for line in sample)
        self.pattern = max((_WORDS, _PHRASES), key=evenness) if padded else _WORDS
        self.by_words = self.pattern is _WORDS
        counts = [len(self.pattern.findall(line)) for line in valued or sample]
        headings = {len(self.pattern.findall(line)) for line in sample if line not in valued}
        self._width = max([usual(counts), *headings.intersection(counts[len(counts) // 2 :])])
        found = ([match.span() for match in self.pattern.finditer(line)] for line in sample)
        columns = zip(*(spans for spans in found if len(spans) == self._width), strict=True)
        spans = [(min(a for a, _ in cells), max(b for _, b in cells)) for cells in columns]
        self._spans = spans if all(a[1] < b[0] for a, b in pairwise(spans)) else []

    def split(self, line: str) -> list[str]:
        lead = _LEAD_IN.match(line)
        if lead and not has_value((rest := line[lead.end() :]).split()):
            names = self._split(" " * lead.end() + rest)
            if len(names) == self._width and all(names):
                return [f"# {names[0]}", *names[1:]]
        return self._split(line)

    def _split(self, line: str) -> list[str]:
        cells = self.pattern.findall(line)
        if len(cells) != self._width:
            others = (_PHRASES.findall(line), _WORDS.findall(line), self._by_position(line))
            cells = next((other for other in others if len(other) == self._width), cells)
        return [cell.strip('"') for cell in cells] if '"' in line else cells

    def _by_position(self, line: str) -> list[str]:
        cells = [""] * len(self._spans)
        for cell in self.pattern.finditer(line):
            under = [
                i for i, (a, b) in enumerate(self._spans) if cell.start() < b and a < cell.end()
            ]
            if len(under) != 1 or cells[under[0]]:
                return []
            cells[under[0]] = cell[0]
        return cells if any(cells) else []
