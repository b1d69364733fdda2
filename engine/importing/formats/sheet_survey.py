"""What a workbook's markup says and the library does not, gathered before the library is given it.

A survey also refuses a workbook that would unpack to too much: the library holds a sheet as a full
rectangle, and ends the process if it cannot have the memory.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipExtFile, ZipFile

from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted


class Merge(NamedTuple):
    """A cell that reaches over several lines."""

    lines: range
    place: int


@dataclass
class Survey:
    hidden_rows: int = 0
    unsolved_formulas: int = 0
    percent_votes: Counter[int] = field(default_factory=Counter)
    """By column: the numbers that are shown as percentages, less those that are not."""
    merges: list[Merge] = field(default_factory=list)
    lists_merges: bool = False
    """True for ods, whose merged cells the library does not report."""

    def notes(self) -> Iterator[str]:
        if self.hidden_rows:
            yield f"The sheet has {counted(self.hidden_rows, 'hidden row')}, read like the others."
        if self.unsolved_formulas > 0:
            yield (
                f"The sheet has {counted(self.unsolved_formulas, 'formula')} with no stored value, "
                "taken as missing. Open the workbook in a spreadsheet program and save it again."
            )


def chunks(archive: ZipFile, name: str, task: Task) -> Iterator[bytes]:
    """Each runs on to the end of a closing tag, so that no cell's start is cut in two."""
    with archive.open(name) as stream:
        while chunk := stream.read(2**18):
            task.check()
            ahead = stream.peek(512) if isinstance(stream, ZipExtFile) else b""
            closing = re.search(rb"</[^>]*>", ahead)
            yield chunk + stream.read(closing.end() if closing else 0)


def elements(archive: ZipFile, name: str, task: Task) -> Iterator[tuple[str, dict[str, str]]]:
    """Each tag with its attributes, all without prefixes. Nothing if there is no such part."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: found.append((tag, attributes))
    for chunk in chunks(archive, name, task) if name in archive.namelist() else ():
        parser.Parse(chunk)
        for tag, attributes in found:
            yield tag.split(":")[-1], {key.split(":")[-1]: text for key, text in attributes.items()}
        found.clear()
