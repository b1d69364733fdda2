from pytest import approx

from tests.walking import shown_and_fresh_fits, walk, write_tables


def test_a_random_walk_ends_on_the_same_numbers_as_a_fresh_fit(window, tmp_path):
    assert walk(window, 0, 300, write_tables(tmp_path)) == []
    shown, fresh = shown_and_fresh_fits(window)
    assert shown.theta == approx(fresh.theta, rel=1e-9)
    assert shown.cost == approx(fresh.cost, rel=1e-9)
