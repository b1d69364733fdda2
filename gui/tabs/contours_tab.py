"""Contours of J over two θ, with descent's path."""

from ridgelab.engine.design.design import Design
from ridgelab.engine.features.printing import label
from ridgelab.engine.views.contours import Contours, first_pair
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import theta_name
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.contour_plot import ContourPlot
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, check_box, column, described, row
from ridgelab.gui.widgets.view import View

_TIP = (
    "Each ring joins places of equal J, with the other θ held at the minimum. "
    "Click anywhere to start descent from there"
)


class ContoursTab(View):
    live = True

    def __init__(self, store: Store, lanes: Lanes, controller: Controller) -> None:
        super().__init__(store)
        self._controller, self._lanes = controller, lanes
        self._design: Design | None = None

    def build(self) -> None:
        self.chart = chart = ContourPlot("Contours of J", self._lanes)
        described(chart.view, chart.accessibleName(), _TIP)
        self.across = Chooser("Across", "The θ on the x axis", lambda _: self.redraw())
        self.up = Chooser("Up", "The θ on the y axis", lambda _: self.redraw())
        self.equal = check_box(
            "Equal scales", "Show the contours' true shape", chart.set_equal_scales
        )
        self.equal.setChecked(True)
        controls = row(self.across, self.up, self.equal, gap=theme.TIGHT)
        controls.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        layout = column(controls, chart, gap=theme.TIGHT)
        layout.setStretchFactor(chart, 1)
        self.setLayout(layout)
        chart.clicked.connect(self._start_at)

    def _start_at(self, x: float, y: float) -> None:
        shown, frame = self.chart.contours, self.store.frame
        if shown and frame and self.store.current and frame.fit.design is self._design:
            self._controller.play_from(Contours(frame.fit, shown.pair).start_at(x, y))

    def refresh(self, frame: Frame) -> None:
        fit, pair = frame.fit, first_pair(frame.fit)
        if fit.design is not self._design:
            same_terms = self._design and len(self._design.terms) == len(fit.design.terms)
            self._design = fit.design
            names = ["intercept", *(label(term.uncentred) for term in fit.design.terms)]
            choices = [(f"{theta_name(i)} {name}", i) for i, name in enumerate(names)]
            for chooser, first in zip((self.across, self.up), pair or (0, 0), strict=True):
                chooser.offer(choices if fit.design.intercept else choices[1:])
                chooser.choose(chooser.value if same_terms else first)
        if pair is None:
            self.chart.show_descent(None)
            self.chart.set_legend([], "Contours need two θ: add a term.")
            return
        if self.across.value == self.up.value:
            self.up.setCurrentIndex((self.across.currentIndex() + 1) % self.up.count())
        pair = self.across.value, self.up.value
        contours = Contours(fit, pair)
        self.chart.show_descent(contours, fit.run.step)
        entries = [Entry(legend.DOT, theme.MODEL, "descent")]
        if not fit.run.obstacle:
            entries.append(Entry(legend.PLUS, theme.HELD_OUT, "minimum"))
        if contours.outlined:
            entries.append(Entry(legend.SOLID, theme.DATA, "same fit"))
            entries.append(Entry(legend.SOLID, theme.PINNED, "same penalty"))
        self.chart.set_legend(entries)
