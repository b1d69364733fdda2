"""For a generated sample: how many points, how noisy, and a fresh draw."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from ridgelab.engine.tables.samples import generate
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Spinner, button, row

_MOST_ROWS = 1_000_000


class SampleControls(QWidget):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__()
        self._store, self._lane = store, lanes["sample"]
        self._shown: Table | None = None
        self.rows = Spinner(
            "Points",
            "More points tame an overfit curve",
            2,
            _MOST_ROWS,
            lambda _: self._generate(0),
        )
        self.noise = Spinner(
            "Noise",
            "How far points stray from the true curve",
            0,
            1000,
            lambda _: self._generate(0),
        )
        self.noise.setSingleStep(25)
        self.noise.setSuffix("%")
        self.redraw = button("New sample", "Draw fresh points", lambda: self._generate(1))
        parts = "Points", self.rows, "Noise", self.noise, None, self.redraw
        self.setLayout(row(*parts, gap=theme.TIGHT))
        store.experiment_changed.connect(self._show)
        store.frame_changed.connect(self._show)

    def _generate(self, seed_step: int) -> None:
        sample = self._store.experiment.table.origin
        if isinstance(sample, Sample):
            rows, noise, seed = self.rows.value(), self.noise.value() / 100, sample.seed + seed_step
            self._lane.run(
                lambda _: generate(replace(sample, rows=rows, noise=noise, seed=seed)),
                lambda table: self._store.edit("Change sample", merge=not seed_step, table=table),
            )

    def _show(self) -> None:
        table = self._store.experiment.table
        if table is self._shown:
            return
        self._shown, sample = table, table.origin
        self._lane.cancel()
        self.setHidden(not isinstance(sample, Sample))
        if isinstance(sample, Sample):
            self.rows.show_value(sample.rows)
            self.noise.show_value(round(sample.noise * 100))
