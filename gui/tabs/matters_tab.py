"""What matters: a ranked bar for each input. A click plots that input's effect."""

from functools import partial

from PySide6.QtCore import QLineF, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ridgelab.engine.conclusions.importance import Importance, importance
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import listed, short, shortened
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, muted_label, tooltip
from ridgelab.gui.widgets.readout import fitted
from ridgelab.gui.widgets.view import View

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_NAME_SHARE = 0.38


def _stand_ins(found: Importance) -> str:
    return f"stands in for {listed(found.stand_ins, 2)}" if found.stand_ins else ""


class ImportanceBars(QStyledItemDelegate):
    """Name, bar and figure each have their own column, so that no bar runs through text."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view
        self.found: tuple[Importance, ...] = ()

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        lines = 2 if self.found[index.row()].stand_ins else 1
        return QSize(100, lines * self._view.fontMetrics().height() + theme.GAP)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        found, metrics, area = (
            self.found[index.row()],
            self._view.fontMetrics(),
            QRectF(option.rect),
        )
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.tint())
        line = QRectF(area).adjusted(theme.TIGHT, theme.TIGHT, -theme.TIGHT, 0)
        line.setHeight(metrics.height())
        left = line.left() + _NAME_SHARE * line.width()
        room = line.right() - metrics.horizontalAdvance("  0,000,000") - left
        name = fitted(
            found.name,
            shortened,
            lambda text: metrics.horizontalAdvance(text) < left - line.left() - theme.TIGHT,
        )
        painter.setPen(theme.ink())
        painter.drawText(line, _MIDDLE, name)
        painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, short(found.rise, 2))
        longest = max(each.rise + each.standard_error for each in self.found[:10])
        low, middle, high = (
            left + room * min(max((found.rise + side * found.standard_error) / longest, 0), 1)
            if longest > 0
            else left
            for side in (-1, 0, 1)
        )
        bar = QRectF(left, line.top() + 2, max(middle - left, 1), line.height() - 4)
        clear = found.rise > 2 * found.standard_error
        painter.fillRect(bar, theme.faded(theme.MODEL, 0.85) if clear else QColor(theme.MUTED))
        painter.drawLine(QLineF(low, bar.center().y(), high, bar.center().y()))
        painter.setPen(theme.muted())
        below = line.translated(0, metrics.height()).adjusted(theme.MARGIN, 0, 0, 0)
        note = metrics.elidedText(
            _stand_ins(found), Qt.TextElideMode.ElideRight, int(below.width())
        )
        painter.drawText(below, _MIDDLE, note)


class MattersTab(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lane = lanes["importance"]
        self._asked: tuple[object, ...] = ()

    def build(self) -> None:
        self.note = muted_label(wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName("What matters")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bars = ImportanceBars(self.list)
        self.list.setItemDelegate(self.bars)
        self.list.itemClicked.connect(self._plot)
        self.list.itemActivated.connect(self._plot)
        self.setLayout(column(self.note, self.list, margin=theme.GAP))

    def _plot(self, item: QListWidgetItem) -> None:
        self.store.edit("Change x axis", x_axis=Axis(Variable(item.text())).key)

    def refresh(self, frame: Frame) -> None:
        fit = frame.fit
        if self._asked == (fit.solver, fit.lam) and (self.bars.found or self._lane.busy_since):
            return
        if self._asked[:1] != (fit.solver,):
            self.list.clear()
            self.bars.found = ()
            self.note.setText("Shuffling each input…")
        self._asked = (fit.solver, fit.lam)
        score = fit.solver.loss.chief_score
        self._lane.run(partial(importance, fit), partial(self._show, score), self.note.setText)

    def _show(self, score: str, found: tuple[Importance, ...]) -> None:
        self.list.clear()
        self.bars.found = found
        for each in found:
            tip = (
                f"{each.name}: {each.share:.0%} of the total. Shuffling it raises the {score} by "
                f"{short(each.rise, 3)} ± {short(each.standard_error, 2)}."
            )
            if each.stand_ins:
                tip += f"\nIt {_stand_ins(each)}: they move together, and share the credit."
            QListWidgetItem(each.name, self.list).setToolTip(tooltip(tip))
        self.note.setText(
            f"How much the error on new rows ({score}) rises when an input is shuffled. "
            "A grey bar could be chance. Click one to plot its effect."
            if found
            else "There are too few rows to tell what matters."
        )
