"""The figures that the command prints, beside independent answers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

from tests.support import wave

RANDOM = np.random.default_rng(3)
X, Z, NOISE = RANDOM.normal(size=(3, 60))
SIGMA = RANDOM.uniform(0.5, 2, 60)
Y = 1 + 2 * X + 0.3 * Z + SIGMA * NOISE
DESIGN = sm.add_constant(np.column_stack([X, Z]))


def column(result, key):
    return [term[key] for term in result["terms"]]


def printed_rows(text):
    return {line.split()[0]: line.split()[1:] for line in text.splitlines() if line}


def test_the_three_kinds_of_weight(fit_json, write_csv):
    copies = np.arange(60) % 3 + 1
    path = write_csv(x=X, z=Z, s=SIGMA, n=copies, y=Y)
    relative, known, counted = (
        fit_json(path, "y", "x, z", *option.split())
        for option in ("--weights 1/s^2", "--sigma s", "--counts n")
    )
    wls = sm.WLS(Y, DESIGN, SIGMA**-2).fit()
    assert column(relative, "standard_error") == approx(wls.bse[1:])
    assert column(relative, "p_value") == approx(wls.pvalues[1:])
    assert np.array(column(relative, "interval")) == approx(wls.conf_int()[1:])
    assert (relative["intercept_t"], relative["chi_squared"]) == (approx(wls.tvalues[0]), None)
    assert column(known, "standard_error") == approx(wls.bse[1:] / wls.scale**0.5)
    assert known["chi_squared"] == approx(wls.ssr)
    repeated = sm.OLS(Y.repeat(copies), DESIGN.repeat(copies, axis=0)).fit()
    assert column(counted, "standard_error") == approx(repeated.bse[1:])


def test_a_penalised_fit_has_no_p_values_and_ranks_its_inputs(fit_json, command, write_csv):
    path = write_csv(z=Z, x=X, y=Y)
    result = fit_json(path, "y", "z, x", "--lambda", 1, "--drop-each")
    assert column(result, "p_value") == [None, None]
    assert [one["name"] for one in result["importance"]] == ["x", "z"]
    assert sum(one["share"] for one in result["importance"]) == approx(1)
    alone = fit_json(path, "y", "z", "--lambda", 1)["validation"]["rmse"]
    assert result["entries"][1]["error_without"] == approx(alone)
    assert "what matters" in command(path, "--features", "z, x").out


def test_a_yes_or_no_target(fit_json, command, write_csv):
    path = write_csv(x=X, z=Z, y=np.where(Y > 1, "pass", "fail"))
    logit = sm.Logit(Y <= 1, DESIGN).fit(disp=0, tol=1e-12)
    result = fit_json(path, "y", "x, z", "--positive", "fail", "--predict", path)
    assert (result["loss"], result["positive"]) == ("logistic", "fail")
    assert column(result, "odds_ratio") == approx(np.exp(logit.params[1:]))
    assert result["predictions"] == approx(logit.predict())
    rows = printed_rows(command(path, "--target", "y", "--features", "x, z").out)
    assert rows["rows"] == ["log-loss", "accuracy", "AUC"]
    assert float(rows["train"][1]) == approx(-logit.llf / 60, rel=1e-5)


def test_rows_are_counted_and_errors_come_in_the_targets_own_units(fit_json, command, tmp_path):
    path = tmp_path / "table.csv"
    table = pd.DataFrame({"x": X, "y": np.exp(Y / 4), "is_test": np.arange(60) >= 45})
    path.write_text(table.to_csv(index=False))
    options = "--split-by", "is_test", "--where", f"x != {float(X[0])}"
    result = fit_json(path, "log(y)", "x", *options)
    assert result["rows"] == {"read": 60, "used": 59}
    assert [result[part]["rows"] for part in ("train", "validation", "test")] == [44, 44, 15]
    line = np.polyfit(X[1:45], Y[1:45] / 4, 1)
    errors = np.exp(np.polyval(line, X[45:])) - table.y[45:]
    assert result["test"]["original_rmse"] == approx(np.mean(errors**2) ** 0.5)
    assert "44 train, 44 validate in turn, 15 test" in command(path, "--target=y", *options).out


def test_a_smooth_is_one_line_and_brings_an_automatic_lambda(fit_json, command, write_csv):
    path = write_csv(**wave(80))
    result = fit_json(path, "y", "smooth(x)")
    assert result["lambda"] == result["validation"]["best_lambda"] > 0
    assert result["smooths"][0]["degrees_of_freedom"] == approx(result["degrees_of_freedom"] - 1)
    assert fit_json(path, "y", "smooth(x)", "--lambda", 0)["lambda"] == 0
    assert fit_json(path, "y", "poly(x, 12)")["lambda"] == 0
    lines = command(path, "--features", "smooth(x)").out.splitlines()
    assert sum(line.startswith("smooth(x)") for line in lines) == 1


def test_constants_are_fitted_or_fixed(fit_json, command, write_csv):
    t = np.linspace(0, 10, 30)
    path = write_csv(t=t, y=1 + 5 * np.exp(-t / 3.5))
    (fitted,) = fit_json(path, "y", "exp(-t / ?tau)", "--start", "tau=1")["constants"]
    assert (fitted["name"], fitted["value"]) == ("tau", approx(3.5))
    printed = command(path, "--features", "exp(-t / ?tau)", "--fix", "?tau=2").out
    assert printed_rows(printed)["?tau"] == ["2", "held"]


@pytest.mark.parametrize("readings", [1, 4])
def test_a_file_of_readings_uses_each_rows_own_inputs(fit_json, write_csv, tmp_path, readings):
    path, out = write_csv(x=X, z=Z, y=Y), tmp_path / "out.csv"
    new = write_csv("new.csv", y=[2, "", 3, 900], z=[1, 0, -1, 0])
    options = ["--solve-for", "x", "--readings", readings, "--solve", 2, "--hold", "z=1"]
    result = fit_json(path, "y", "x, z", *options, "--solve-file", new, f"--export=csv={out}")
    solved, ols = result["solved_rows"], sm.OLS(Y, DESIGN).fit()
    for row, y, z in ((0, 2, 1), (2, 3, -1)):
        assert ols.predict([1, solved["values"][row], z]) == approx(y)
        # The band's upper edge meets the reading at the interval's low end.
        at_low = ols.get_prediction([1, solved["interval"]["low"][row], z], weights=readings)
        assert at_low.conf_int(obs=True)[0, 1] == approx(y)
    assert solved["flags"][1::2] == [["the reading is missing"], ["no x gives the reading"]]
    ends = [solved["interval"][end][0] for end in ("low", "high")]
    assert result["solutions"][0]["intervals"] == [approx(ends)]
    assert list(pd.read_csv(out).loc[0, ["x_low", "x_high"]]) == approx(ends)


def test_many_predictions_that_go_to_a_file_are_not_printed_too(command, write_csv, tmp_path):
    path, out = write_csv(**wave(1_001)), tmp_path / "out.csv"
    options = path, "--features=x", "--predict", path
    assert command(*options).out.count("\n") > 1_001
    assert command(*options, f"--export=csv={out}").out.endswith(f"predictions are in {out}.\n")
    assert len(pd.read_csv(out)) == 1_001
