"""What descent minimises: J's formula, its two parts, and how much each row counts."""

from ridgelab.engine.tables.table import Kind
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, column, form
from ridgelab.gui.widgets.cost_formula import CostBar, CostFormula
from ridgelab.gui.widgets.fold import Fold


class CostFold(Fold):
    def __init__(self, store: Store) -> None:
        super().__init__("Cost", "The cost J: the misfit, plus λ's penalty on large θ")
        self._store = store
        self._shown: tuple[object, ...] = ()
        self.formula, self.bar = CostFormula(store), CostBar(store)
        self.weights = Chooser(
            "Row weights",
            "A column of weights: 3 counts as three copies of the row",
            lambda name: store.edit("Change row weights", weights=name),
        )
        self.fill(column(self.formula, self.bar, form(self.weights)))
        store.experiment_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        experiment = self._store.experiment
        if self._shown == (shown := (experiment.table, experiment.weights)):
            return
        self._shown = shown
        numbers = [c.name for c in experiment.table.columns if c.kind is Kind.NUMBER]
        self.weights.offer([("none", None), *((name, name) for name in numbers)])
        self.weights.choose(experiment.weights)
        self.header.set_summary("squared error + ridge")
