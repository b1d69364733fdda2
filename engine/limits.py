"""How much Ridgelab takes on. Input past a limit is refused before memory is spent on it."""

MAX_DEGREE = 40
MAX_TERMS = 2_500
MAX_BASIS_COLUMNS = 4_000
MAX_FORMULA_LENGTH = 2_000
MAX_NESTING = 120
MAX_FORMULA_PARTS = 2_000
MAX_LEVELS = 200
MAX_SMOOTH_INPUTS = 40
MAX_FOLDS = 1_000
MAX_STEPS = 1_000_000_000
MAX_LAMBDA = 1e300
# Squared errors must stay inside the range of a double.
MAX_TARGET = 1e140
MIN_TARGET = 1e-140
