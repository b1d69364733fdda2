"""The source of the estimators that scikit-learn lacks, for pipelines that need them."""

TERMS = '''class Terms(TransformerMixin, BaseEstimator):
    """Like FunctionTransformer(terms), which does not take a dict."""

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return terms(X)'''

SCALER = '''class Scaler(TransformerMixin, BaseEstimator):
    """Ridgelab's feature scaling: standard, sample or range."""

    def __init__(self, method, centred):
        self.method = method
        self.centred = centred

    def fit(self, X, y=None, sample_weight=None):
        weights = np.ones(len(X)) if sample_weight is None else sample_weight
        self.centre_ = np.average(X, axis=0, weights=weights) * self.centred
        if self.method == "range":
            scale = np.ptp(X, axis=0) if self.centred else np.abs(X).max(axis=0)
        else:
            count = weights.sum()
            count -= self.method == "sample" and self.centred and count > 1
            scale = np.sqrt(weights @ (X - self.centre_) ** 2 / count)
        self.scale_ = np.where(scale > 0, scale, 1.0)
        return self

    def transform(self, X):
        return (X - self.centre_) / self.scale_'''

WEIGHTED_RIDGE = '''class WeightedRidge(RegressorMixin, BaseEstimator):
    """Ridge with the penalty alpha * sum((root_penalties * coef_) ** 2)."""

    def __init__(self, alpha, root_penalties, fit_intercept):
        self.alpha = alpha
        self.root_penalties = root_penalties
        self.fit_intercept = fit_intercept

    def fit(self, X, y, sample_weight=None):
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        centre = weights @ X / weights.sum() * self.fit_intercept
        level = weights @ y / weights.sum() * self.fit_intercept
        # The penalty is least squares too: one more row for each term.
        penalty = np.diag(np.sqrt(self.alpha) * np.array(self.root_penalties))
        matrix = np.vstack([(X - centre) * np.sqrt(weights)[:, None], penalty])
        wanted = np.concatenate([(y - level) * np.sqrt(weights), np.zeros(len(penalty))])
        lengths = np.hypot.reduce(matrix, axis=0)
        lengths[lengths == 0] = 1.0
        self.coef_ = np.linalg.lstsq(matrix / lengths, wanted, rcond=None)[0] / lengths
        self.intercept_ = level - centre @ self.coef_
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_'''
