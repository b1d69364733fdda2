"""How to validate, and which rows to keep back."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from ridgelab.engine.design.split import DEFAULT_FOLDS, Scheme
from ridgelab.engine.limits import MAX_FOLDS
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import Chooser, described, plain_label

_SCHEMES = {
    Scheme.SHUFFLED: "Shuffled folds",
    Scheme.LEAVE_ONE_OUT: "Leave one out",
    Scheme.GROUPS: "One fold for each value of a column",
    Scheme.ORDERED: "Ordered: train on the past",
}
_FRACTIONS = (0.1, 0.2, 0.25, 0.3, 0.5)


class ValidationDialog(QDialog):
    """Each change applies at once, and can be undone."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Validation and test set")
        self._store = store
        self.scheme = Chooser(
            "Folds", "Each fold is scored by a fit to the other rows", self._apply
        )
        self.scheme.offer([(text, scheme) for scheme, text in _SCHEMES.items()])
        self.scheme.setMinimumContentsLength(28)
        self.folds = described(QSpinBox(), "Number of folds")
        self.folds.setRange(1, MAX_FOLDS)
        self.folds.setSpecialValueText(f"automatic (up to {DEFAULT_FOLDS})")
        self.group = Chooser("Group column", "Rows with the same value stay together", self._apply)
        self.test = Chooser("Test set", "Rows that no fit and no choice ever sees", self._apply)
        self.seed = described(QSpinBox(), "Seed", "Another seed shuffles the rows another way")
        self.seed.setRange(0, 2**31 - 1)
        self._now = plain_label(wrap=True)
        form = QFormLayout(self)
        for control in (self.scheme, self.folds, self.group, self.test, self.seed):
            form.addRow(control.accessibleName(), control)
        form.addRow(self._now)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.close)
        form.addRow(buttons)
        for spinner in (self.folds, self.seed):
            spinner.setKeyboardTracking(False)
            spinner.valueChanged.connect(self._apply)
        store.experiment_changed.connect(self._show)
        store.frame_changed.connect(self._describe)
        self._show()
        self._describe()

    def _apply(self, _: object) -> None:
        scheme, (fraction, split_by) = self.scheme.value, self.test.value
        split = replace(
            self._store.experiment.split,
            scheme=scheme,
            folds=self.folds.value() if self.folds.value() > 1 else None,
            folds_by=self.group.value if scheme is Scheme.GROUPS else None,
            seed=self.seed.value(),
            test_fraction=fraction,
            split_by=split_by,
        )
        if scheme is Scheme.GROUPS and not split.folds_by:
            self.group.setEnabled(True)
            self.group.showPopup()
        else:
            self._store.edit("Change validation", split=split)

    def _show(self) -> None:
        split, names = self._store.experiment.split, list(self._store.experiment.table.by_name)
        fractions = sorted({*_FRACTIONS, split.test_fraction} - {0})
        self.group.offer([("choose a column", None), *((name, name) for name in names)])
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
        for spinner, value in ((self.folds, split.folds or 1), (self.seed, split.seed)):
            with QSignalBlocker(spinner):
                spinner.setValue(min(value, spinner.maximum()))
        self.folds.setEnabled(split.scheme in (Scheme.SHUFFLED, Scheme.ORDERED))
        self.group.setEnabled(split.scheme is Scheme.GROUPS)

    def _describe(self) -> None:
        if frame := self._store.frame:
            dealt = frame.fit.design.partition
            self._now.setText(
                f"Fitting {dealt.count:,} rows and testing on {len(dealt.test):,}; "
                f"validated by {dealt.description}."
            )
