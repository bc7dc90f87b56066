"""Two periods on one ruler. The moves are planted, so the right answer is known."""

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.cli import main
from samescale.notes import InputError
from samescale.recipe.page.view import RecipeView, next_period_settings
from samescale.recipe.periods.moves import Period, compare_periods
from samescale.study.source import Upload
from samescale.study.study import Study

CENTRES = np.array([[100.0, 2], [500, 10], [900, 2]])
NAMES = ["A", "B", "C"]


@pytest.fixture
def may():
    rng = np.random.default_rng(0)
    values = CENTRES[np.arange(300) % 3] + rng.normal(size=(300, 2)) * [20, 0.4]
    return pd.DataFrame(values.round(2), columns=["Sales", "Visits"]).assign(Customer=[f"C{n:03}" for n in range(300)])


@pytest.fixture
def recipe(may):
    return ss.Recipe.fit(may, ["Sales", "Visits"], segments=NAMES)


def compared(recipe, before, after, key=("Customer",)):
    return compare_periods(recipe.contents, Period(before, before), Period(after, after), key, "Sales")


def study_of(before, after, **settings):
    files = {"batch": Upload("june.csv", after.to_csv(index=False).encode())}
    study = Study(Upload("may.csv", before.to_csv(index=False).encode()).read(), settings, files=files)
    return study.choosing(next_period_settings(study))


def run_compare(folder, recipe, before, after, *more):
    recipe.save(folder / "recipe.json")
    before.to_csv(folder / "may.csv", index=False)
    after.to_csv(folder / "june.csv", index=False)
    files = (str(folder / name) for name in ("recipe.json", "may.csv", "june.csv"))
    return main(["compare", *files, "--key", "Customer", "-o", str(folder / "moves.csv"), *more])


def test_two_copies_of_one_table_give_no_moves_in_any_order(may, recipe):
    moves = compared(recipe, may, may.sample(frac=1, random_state=1))
    assert (moves.moved.sum(), moves.new.sum(), moves.gone.sum(), moves.doubts) == (0, 0, 0, [])


def test_planted_moves_are_found_exactly_and_the_command_writes_them(may, recipe, tmp_path, capsys):
    june = may.copy()
    june.loc[[0, 3, 6], ["Sales", "Visits"]] = CENTRES[1]
    june.loc[1, ["Sales", "Visits"]] = CENTRES[2]
    june.loc[[10, 11], "Customer"] = ["N1", "N2"]
    assert run_compare(tmp_path, recipe, may, june.iloc[::-1]) == 0
    table = pd.read_csv(tmp_path / "moves.csv", index_col="Customer")
    assert set(table.index[table["Moved"].notna()]) == {"C000", "C001", "C003", "C006"}
    assert table["Present"][lambda own: own != "Both"].to_dict() == {
        "C010": "Gone",
        "C011": "Gone",
        "N1": "New",
        "N2": "New",
    }
    for when, period in (("before", may), ("after", june)):
        applied = recipe.apply(period).set_index("Customer")["Segment"]
        assert table[f"Segment {when}"].dropna().to_dict() == applied.to_dict()
    worth = may["Sales"][[0, 1, 3, 6]].sum()
    assert capsys.readouterr().out.startswith(
        f"4 of the 298 rows in both periods changed segment, with under 1% of the earlier Sales ({worth:.0f})."
    )


def test_a_move_that_ends_beside_the_boundary_is_by_a_hair(may, recipe):
    first, second = (may.iloc[start::3, :2].mean().to_numpy() for start in (0, 1))
    june = may.copy()
    for row, way in ((0, 0.49), (3, 0.54), (6, 0.56)):
        june.loc[row, ["Sales", "Visits"]] = first + way * (second - first)
    assert compared(recipe, may, june).table()["Moved"].dropna().to_dict() == {3: "By a hair", 6: "Yes"}


@pytest.mark.parametrize(("cell", "code", "said"), [("C007", "repeated-key", "C007"), (None, "blank-key", "Customer")])
def test_a_key_that_repeats_or_is_blank_is_refused_by_name(may, recipe, cell, code, said):
    june = may.copy()
    june.loc[0, "Customer"] = cell
    with pytest.raises(InputError, match=said) as refusal:
        compared(recipe, may, june)
    assert (refusal.value.note.code, refusal.value.note.column) == (code, "Customer")
    assert "later" in str(refusal.value)


@pytest.mark.parametrize("written", [str, float, "{:05}".format])
def test_a_key_is_found_as_a_number_or_as_text(may, recipe, written):
    may["Customer"] = np.arange(300)
    moves = compared(recipe, may, may.assign(Customer=may["Customer"].map(written)))
    assert len(moves.table()) == 300


def test_capitals_do_not_make_a_new_key_and_a_key_may_have_two_columns(may, recipe):
    assert not compared(recipe, may, may.assign(Customer=may["Customer"].str.lower())).new.any()
    may = may.assign(Store=np.arange(300) // 10, Customer=np.arange(300) % 10)
    moves = compared(recipe, may, may.iloc[1:], ["Store", "Customer"])
    assert moves.labels(np.flatnonzero(moves.gone)) == ["0, 0"]


def test_other_units_come_first_and_fail_the_command(may, recipe, tmp_path, capsys):
    assert run_compare(tmp_path, recipe, may, may.assign(Sales=may["Sales"] * 100)) == 1
    assert capsys.readouterr().out.startswith(
        "These moves are not real. Later period: “Sales” has likely changed units"
    )


def test_a_period_of_another_length_comes_first(tmp_path, capsys):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 360, 2000), "D")
    lines = pd.DataFrame(
        {"Customer": rng.integers(0, 80, 2000), "Day": days, "Amount": rng.gamma(2, 30, 2000).round(2)}
    )
    step = ss.RollUp("Customer", {"Spend": ("Amount", "sum"), "Orders": ("Amount", "count"), "Last": ("Day", "max")})
    recipe = ss.Recipe.fit(lines, ["Spend", "Orders"], segments=2, steps=[step])
    assert run_compare(tmp_path, recipe, lines, lines[lines["Day"] < "2025-04-01"]) == 1
    assert "not real. Later period: The batch covers 90 days" in capsys.readouterr().out


@pytest.fixture
def towns():
    places = np.arange(20)
    return pd.DataFrame(
        {"Town": [f"Town {n}" for n in places], "Pay": 3000.0 - 50 * places, "Rent": 500.0 + 20 * places}
    )


RANKED = {"target": "", "rankings.columns": ["Pay", "Rent"], "rankings.directions": {"Pay": "up", "Rent": "down"}}


def test_risers_are_ranked_among_those_in_both_periods_with_the_column_that_explains_each(towns):
    later = towns.copy()
    later.loc[10, "Rent"] = 560  # 7 steps of rent make up 3.5 places
    later.loc[20] = ["Newtown", 3000, 490]
    view = RecipeView(study_of(towns, later, **RANKED))
    table = view.changes().moves.table().set_index("Town")
    assert table["Places gained"][lambda own: own != 0].to_dict() == {
        "Town 7": -1,
        "Town 8": -1,
        "Town 9": -1,
        "Town 10": 3,
    }
    assert table["Mainly on"].dropna().to_dict() == {"Town 10": "Rent"}
    assert table.loc["Town 0", ["Rank before", "Rank after"]].tolist() == [1, 2]
    assert view.rank_moves().headline.startswith("Town 10 rose most, by 3 places, mainly on Rent, from 700 to 560.")


def test_a_recipe_holds_segments_and_a_ranking_on_other_columns(may, tmp_path):
    may["Rating"] = np.arange(300) * 7 % 300 / 10
    ranked = {"rankings.columns": ["Rating"], "rankings.directions": {"Rating": "up"}, "recipe.segments": True}
    view = RecipeView(study_of(may, may, target="", features=["Sales", "Visits"], **ranked, **{"segments.k": 3}))
    ss.Recipe(view.recipe()[0]).save(tmp_path / "recipe.json")
    applied = ss.Recipe.load(tmp_path / "recipe.json").apply(may)
    assert applied["Score"].to_numpy() == pytest.approx(may["Rating"] / 29.9)
    assert applied.groupby(np.arange(300) % 3)["Segment"].nunique().tolist() == [1, 1, 1]


def test_a_column_that_went_blank_is_no_move(may, recipe, tmp_path, capsys):
    assert run_compare(tmp_path, recipe, may, may.assign(Sales=may["Sales"].where(may.index < 30))) == 1
    assert capsys.readouterr().out.startswith("These moves are not real.")
    assert run_compare(tmp_path, recipe, may, may.assign(Visits=may["Visits"].mask(may.index == 1))) == 0
    assert "Of the moves, 1 may come only from a gap" in capsys.readouterr().out
