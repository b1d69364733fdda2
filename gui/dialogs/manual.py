"""The manual in docs/, readable offline."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ridgelab.gui.widgets.controls import Chooser, column, row

_DOCS = Path(str(files("ridgelab.docs")))


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Ridgelab help")
        self.browser = QTextBrowser()
        self.browser.setAccessibleName("Help page")
        self.browser.setOpenLinks(False)
        self.browser.anchorClicked.connect(lambda link: self.open_page(Path(link.path()).stem))
        self._titles = {
            page.stem: page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            for page in sorted(_DOCS.glob("*.md"))
        }
        self._pages = Chooser("Page", "The page to read", self.open_page)
        self._pages.offer([(title, stem) for stem, title in self._titles.items()])
        self.setLayout(column(row("Page", self._pages), self.browser, margin=8))
        self.resize(820, 620)

    def open_page(self, stem: str) -> None:
        if stem in self._titles:
            self._pages.choose(stem)
            self.browser.setSource(QUrl.fromLocalFile(_DOCS / f"{stem}.md"))
            self.show()
            self.raise_()
