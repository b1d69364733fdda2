"""What descent minimises: J's loss and penalty, and how much each row counts."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from ridgelab.engine.design.target import LOSSES
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.tables.table import Kind
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.column_picker import ExpressionChooser
from ridgelab.gui.widgets.controls import Chooser, column, described, form, holder, row
from ridgelab.gui.widgets.cost_formula import CostBar, CostFormula
from ridgelab.gui.widgets.fold import Fold
from ridgelab.gui.widgets.slider import Slider

_WEIGHTINGS = {
    None: ("all alike", "every row counts the same"),
    Weighting.RELATIVE: ("by weights", "a row of twice the weight is twice as precise"),
    Weighting.SIGMA: ("by their σ", "each row's standard deviation is known; adds χ²"),
    Weighting.COUNTS: ("as counts", "each row stands for that many copies"),
}
_LOSS_TIP = (
    "What a miss costs. Squared error suits most numbers. The logistic loss is for a target of two "
    "classes, such as yes and no. Huber's loss lets far rows count for less"
)
_MIX_STEPS = 20
_MIX_TIP = (
    "Ridge shrinks every θ a little. The lasso sets some to exactly 0, and so chooses terms. "
    "Between them lies the elastic net"
)


class CostFold(Fold):
    def __init__(self, store: Store) -> None:
        super().__init__("Cost", "The cost J: the misfit, plus λ's penalty on large θ")
        self._store = store
        self._shown: tuple[object, ...] = ()
        self._solver: Solver | None = None
        self.formula, self.bar = CostFormula(), CostBar(store)
        self.loss = Chooser("Loss", _LOSS_TIP, self._set_loss)
        self.loss.offer([(loss.title, name) for name, loss in LOSSES.items()])
        self.positive = Chooser(
            "Chance of",
            "The class whose probability the model gives",
            lambda level: store.edit("Change positive class", positive=level),
        )
        self.mix = described(Slider(_MIX_STEPS), "Ridge to lasso", _MIX_TIP)
        self.mix.valueChanged.connect(self._set_mix)
        self.mix.sliderPressed.connect(partial(store.set_dragging, True))
        self.mix.sliderReleased.connect(partial(store.set_dragging, False))
        mix = described(
            holder(row("ridge", self.mix, "lasso", gap=theme.TIGHT)), "Penalty", _MIX_TIP
        )
        self.weighting = Chooser(
            "Weigh rows",
            "\n".join(f"{text}: {meaning}" for text, meaning in _WEIGHTINGS.values()),
            self._set_weighting,
        ).offer([(text, kind) for kind, (text, _) in _WEIGHTINGS.items()])
        self.weights = ExpressionChooser(
            "Given by", "A column, or an expression of columns", "0.02 * price", self._set_weights
        )
        self._form = form(self.loss, self.positive, mix, self.weighting, self.weights)
        self.fill(column(self.formula, self.bar, self._form))
        store.experiment_changed.connect(self._show_settings)
        store.frame_changed.connect(self._show_cost)
        self._show_settings()

    def _set_loss(self, name: str) -> None:
        self._store.edit("Change loss", loss=name, positive=None)

    def _set_mix(self, position: int) -> None:
        self._store.edit("Change penalty", merge=True, l1=position / _MIX_STEPS)

    def _set_weighting(self, kind: Weighting | None) -> None:
        if kind is None:
            self._store.edit("Weigh rows alike", weights=None, weighting=Weighting.RELATIVE)
        elif self._store.experiment.weights:
            self._store.edit("Change row weights", weighting=kind)
        self._form.setRowVisible(self.weights, kind is not None)

    def _set_weights(self, text: str) -> None:
        kind = self.weighting.value or Weighting.RELATIVE
        self._store.edit("Change row weights", weights=text or None, weighting=kind)

    def _show_settings(self) -> None:
        experiment = self._store.experiment
        with QSignalBlocker(self.mix):
            self.mix.setValue(round(experiment.l1 * _MIX_STEPS))
        if self._store.current:  # The edit was refused.
            self._show_loss()
        if self._shown == (shown := (experiment.table, experiment.weights, experiment.weighting)):
            return
        self._shown = shown
        numbers = [c.name for c in experiment.table.columns if c.kind is Kind.NUMBER]
        self.weights.show_choice(numbers, experiment.weights)
        self.weighting.choose(experiment.weighting if experiment.weights else None)
        self._form.setRowVisible(self.weights, bool(experiment.weights))

    def _show_loss(self) -> None:
        assert self._store.frame is not None
        loss = self._store.frame.fit.solver.loss
        self.loss.choose(loss.name)
        self._form.setRowVisible(self.positive, loss.classes is not None)
        if loss.classes:
            self.positive.offer([(level, level) for level in sorted(loss.classes)])
            self.positive.choose(loss.classes[1])

    def _show_cost(self) -> None:
        assert self._store.frame is not None
        fit = self._store.frame.fit
        if fit.solver is not self._solver:
            self._solver = solver = fit.solver
            self.formula.set_formula(solver.formula)
            self._show_loss()
            weighted = "weighted " if fit.experiment.weights else ""
            self.header.set_summary(f"{weighted}{solver.loss.title} + {solver.penalty.title}")
