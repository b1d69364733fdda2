"""The scores, how to validate, and which rows to keep back. Each change applies at once."""

from ridgelab.engine.design.split import DEFAULT_FOLDS, ROW_ORDER, Scheme, Split
from ridgelab.engine.limits import MAX_FOLDS
from ridgelab.engine.tables.table import Kind
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, Spinner, column, form
from ridgelab.gui.widgets.fold import Fold
from ridgelab.gui.widgets.score_table import ScoreTable

_SCHEMES = {
    Scheme.SHUFFLED: "Shuffled folds",
    Scheme.LEAVE_ONE_OUT: "Leave one out",
    Scheme.GROUPS: "A fold for each group",
    Scheme.ORDERED: "Train on the past",
}
_FRACTIONS = (0.1, 0.2, 0.25, 0.3, 0.5)


class ValidationFold(Fold):
    def __init__(self, store: Store) -> None:
        super().__init__("Validation", "How the model is tried on rows that it has not seen")
        self._store = store
        self._shown: tuple[object, ...] = ()
        self.scores = ScoreTable(store)
        self.scheme = Chooser(
            "Method",
            "The rows are dealt into folds, each scored by a fit to the others",
            self._apply,
        ).offer([(text, scheme) for scheme, text in _SCHEMES.items()])
        self.folds = Spinner("Folds", "The number of folds", 1, MAX_FOLDS, self._apply)
        self.folds.setSpecialValueText(f"up to {DEFAULT_FOLDS}")
        self.group = Chooser("Group by", "Rows with the same value stay together", self._apply)
        self.order = Chooser("Order by", "The column that says which rows are later", self._apply)
        self.test = Chooser("Test set", "Rows that no fit and no choice ever sees", self._apply)
        self.seed = Spinner(
            "Seed", "Another seed shuffles the rows another way", 0, 2**31 - 1, self._apply
        )
        self._form = form(self.scheme, self.folds, self.group, self.order, self.test, self.seed)
        self.fill(column(self.scores, self._form))
        store.experiment_changed.connect(self._show)
        store.frame_changed.connect(self._describe)
        self._show()

    def _apply(self, _: object) -> None:
        scheme, (fraction, split_by) = self.scheme.value, self.test.value
        split = Split(
            scheme=scheme,
            folds=self.folds.value() if self.folds.value() > 1 else None,
            folds_by=self.group.value if scheme is Scheme.GROUPS else None,
            seed=self.seed.value(),
            test_fraction=fraction,
            split_by=split_by,
            order_by=self.order.value if scheme is Scheme.ORDERED else None,
        )
        self._show_rows(scheme)
        if scheme is Scheme.GROUPS and not split.folds_by:
            self.group.setFocus()
        else:
            self._store.edit("Change validation", split=split)

    def _show(self) -> None:
        split, table = self._store.experiment.split, self._store.experiment.table
        if self._shown == (split, table):
            return
        self._shown, names = (split, table), list(table.by_name)
        fractions = sorted({*_FRACTIONS, split.test_fraction} - {0})
        self.group.offer([("choose a column", None), *((name, name) for name in names)])
        numbers = [column.name for column in table.columns if column.kind is not Kind.TEXT]
        self.order.offer(
            [("a date or year", None), ("the rows' order", ROW_ORDER), *((n, n) for n in numbers)]
        ).choose(split.order_by)
        self.test.offer(
            [
                ("none", (0.0, None)),
                *((f"{fraction:.0%} of the rows", (fraction, None)) for fraction in fractions),
                *((f"as marked in {name}", (0.0, name)) for name in names),
            ]
        )
        self.scheme.choose(split.scheme)
        self.group.choose(split.folds_by)
        self.test.choose((split.test_fraction, split.split_by))
        self.folds.show_value(split.folds or 1)
        self.seed.show_value(split.seed)
        self._show_rows(split.scheme)

    def _show_rows(self, scheme: Scheme) -> None:
        self._form.setRowVisible(self.folds, scheme is not Scheme.LEAVE_ONE_OUT)
        self._form.setRowVisible(self.order, scheme is Scheme.ORDERED)
        self._form.setRowVisible(self.group, scheme is Scheme.GROUPS)

    def _describe(self) -> None:
        assert self._store.frame is not None
        self.header.set_summary(self._store.frame.fit.design.partition.description)
