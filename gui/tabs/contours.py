"""Contours of J over two θ, with descent's path."""

from ridgelab.engine.design.design import Design
from ridgelab.engine.views.contours import Contours
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import theta_name
from ridgelab.gui import theme
from ridgelab.gui.controller import Controller
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.chart import Chart
from ridgelab.gui.plots.legend import Entry
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, check_box, plain_label, row, side_panel
from ridgelab.gui.widgets.view import View


class ContoursTab(View):
    live = True

    def __init__(self, store: Store, controller: Controller) -> None:
        super().__init__(store)
        self._controller = controller
        self._design: Design | None = None
        self._framed: tuple[object, ...] = ()
        self.contours: Contours | None = None

    def build(self) -> None:
        self.chart = chart = Chart("Contours of J")
        self.rings, self.path = chart.line(theme.MUTED, 1), chart.line(theme.MODEL, 1.5)
        self._steps, self._minimum = chart.dots(theme.MODEL), chart.dots(theme.HELD_OUT, "+")
        self._steps.setSize(5)
        self._minimum.setSize(13)
        self.across = Chooser("Across", "The θ on the x axis", lambda _: self.redraw())
        self.up = Chooser("Up", "The θ on the y axis", lambda _: self.redraw())
        equal = check_box("Equal scales", "Show the contours' true shape", self._lock_aspect)
        hint = plain_label("Click the plot to start descent from there.", wrap=True)
        controls = row("Across", self.across), row("Up", self.up), equal, hint
        self.setLayout(row(chart, side_panel(*controls), margin=4))
        chart.range_changed.connect(self._draw)
        chart.clicked.connect(self._start_at)

    def _lock_aspect(self, locked: bool) -> None:
        self.chart.box.setAspectLocked(locked)
        self.chart.go_home()

    def _start_at(self, x: float, y: float) -> None:
        if self.contours and self.store.current and self.store.frame:
            start = Contours(self.store.frame.fit, self.contours.pair).start_at(x, y)
            if self.store.frame.fit.design is self._design:
                self._controller.play_from(start)

    def refresh(self, frame: Frame) -> None:
        fit, chart = frame.fit, self.chart
        if fit.design is not self._design:
            self._design = fit.design
            names = ["intercept", *(term.label for term in fit.design.terms)]
            choices = [(f"{theta_name(i)} {name}", i) for i, name in enumerate(names)]
            for chooser in (self.across, self.up):
                chooser.offer(choices if fit.design.intercept else choices[1:])
        if self.across.value == self.up.value:
            self.up.setCurrentIndex((self.across.currentIndex() + 1) % self.up.count())
        pair = (self.across.value, self.up.value)
        self.contours = Contours(fit, pair) if pair[0] != pair[1] else None
        if not self.contours:
            chart.set_legend([], "Contours need two θ: add a term.")
            self._draw()
            return
        chart.label_axes(theta_name(pair[0]), theta_name(pair[1]))
        chart.set_legend(
            [
                Entry(legend.SOLID, theme.MUTED, "equal J"),
                Entry(legend.DOT, theme.MODEL, "descent"),
                Entry("✚", theme.HELD_OUT, "minimum"),
            ],
            "The other θ are held at the minimum." if self.up.count() > 2 else "",
        )
        home = self.contours.home()
        framed, self._framed = self._framed, (fit.solver, pair, fit.lam, home)
        chart.set_home(*home, go=framed != self._framed)
        self._draw()

    def _draw(self) -> None:
        for item in (self.rings, self.path, self._steps, self._minimum):
            item.setVisible(self.contours is not None)
        if self.contours:
            x, y = self.contours.path_within(*self.chart.spans)
            self.rings.set(*self.contours.ellipses(*self.chart.spans))
            self.path.set(x, y)
            self._steps.setData(x=x[:60], y=y[:60])
            self._minimum.setData(pos=[self.contours.minimum])
