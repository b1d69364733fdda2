"""Looks through the markup of an ods workbook."""

from xml.parsers import expat
from zipfile import ZipFile

from ridgelab.engine.importing.capacity import MAX_SHEET_CELLS, check_size, check_unpacked
from ridgelab.engine.importing.formats.sheet_survey import Merge, Survey, chunks
from ridgelab.engine.task import Task


def survey_ods(archive: ZipFile, task: Task) -> dict[str, Survey]:
    walk, parser = _OdsWalk(), expat.ParserCreate()
    parser.StartElementHandler = walk.start
    parser.CharacterDataHandler = lambda text: walk.add_text(len(text))
    for name in archive.namelist():
        # Reading to the end exposes a part that is longer than it claims to be.
        for chunk in chunks(archive, name, task):
            if name == "content.xml":
                parser.Parse(chunk)
    return walk.surveys


class _OdsWalk:
    """One element can stand for any number of equal rows or cells."""

    def __init__(self) -> None:
        self.surveys: dict[str, Survey] = {}
        self._survey, self._hidden = Survey(), False
        self._row = self._column = self._width = self._text = 0
        self._rows = self._cells = 1

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._row = self._width = 0
            self._survey = self.surveys[attributes.get("table:name", "")] = Survey(
                lists_merges=True
            )
        elif name == "table:table-row":
            self._rows = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self._row, self._column = self._row + self._rows, 0
            self._hidden = attributes.get("table:visibility", "visible") != "visible"
        elif name.endswith("table-cell"):
            self._cells = max(int(attributes.get("table:number-columns-repeated", 1)), 1)
            self._column += self._cells
            if any(key.startswith("office:") for key in attributes):
                self._filled_cell(attributes)
            elif "table:formula" in attributes and len(attributes) < 3:
                self._survey.unsolved_formulas += 1
        elif name == "text:s":
            self.add_text(abs(int(attributes.get("text:c", 1))))

    def add_text(self, length: int) -> None:
        self._text += length * self._rows * self._cells
        check_unpacked(self._text)

    def _filled_cell(self, attributes: dict[str, str]) -> None:
        self._width = max(self._width, self._column)
        check_size(self._row, self._width, MAX_SHEET_CELLS)
        self.add_text(len(attributes.get("office:string-value", "")))
        if self._hidden:
            self._survey.hidden_rows, self._hidden = self._survey.hidden_rows + self._rows, False
        vote = {"percentage": 1, "float": -1}.get(attributes.get("office:value-type", ""), 0)
        for place in range(self._column - self._cells, self._column):
            self._survey.percent_votes[place] += vote
        if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
            top = self._row - 1
            self._survey.merges.append(Merge(range(top, top + height), self._column - 1))
