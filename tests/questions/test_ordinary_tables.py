"""Tables that are common enough, and that a careless analysis breaks on."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import samescale as ss
from samescale.briefing.contents import compose
from samescale.numerics.distances import most_in_common, rank
from samescale.preparing.models.scoring import make_scoring
from samescale.preparing.plan import Split
from samescale.preparing.rows.row_order import order_by_contents
from samescale.questions.models.analysis import grid_scoring
from samescale.questions.neighbours import analysis
from samescale.reuse import directly
from samescale.scaling.treatment import RAW, Scaling
from tests.assertions import codes
from tests.support import churners, dataset, random_table, sample, slides, study


@pytest.mark.parametrize("split", [{}, {"split": "group", "split_by": "shop"}])
def test_a_very_rare_class_is_scored(split):
    frame = random_table(0, 100_000).assign(
        fraud=lambda table: table.index < 170, shop=lambda table: table.index % 20_000
    )
    found = ss.compare_models(frame, "fraud", ["bell", "tail"], models="tree", scalers="standard", **split)
    assert found.metric == "balanced accuracy" and found.table["converged"].all()
    chosen = Split(split.get("split", "random"), split.get("split_by"))
    scoring = grid_scoring(dataset(frame, target="fraud", features=["bell", "tail"], split=chosen))
    assert np.count_nonzero(scoring.outcome) >= 50 and len(scoring.rows) == 1_500


def test_a_sample_keeps_common_classes_in_proportion():
    frame = random_table(0, 20_000).assign(kind=np.repeat(list("abc"), [10_000, 6_000, 4_000]))
    outcome = make_scoring(dataset(frame, target="kind"), most_rows=1_000).outcome
    assert np.bincount(outcome.astype(int)).tolist() == [500, 300, 200]


@pytest.mark.parametrize(("rare", "pool"), [({"Diss": "No"}, "Ely"), ({"Diss": "No", "Hull": "Yes"}, "pool")])
def test_a_rare_level_is_named_and_pooled_and_the_model_stays_logistic(rare, pool):
    frame = churners(**rare)
    fit = ss.explain_coefficients(frame, "churn", ["tenure", "town"], model="logistic")
    towns = pd.get_dummies(frame["town"].replace(list(rare), pool), dtype=float).drop(columns="Ely")
    reference = sm.Logit(frame["churn"] == "Yes", sm.add_constant(frame[["tenure"]].join(towns))).fit(disp=0)
    assert fit.model == "logistic" and "Diss" in str(next(note for note in fit.notes if note.code == "rare-levels"))
    assert_allclose(fit.table["per_unit"], reference.params[1:], atol=1e-6)
    predicted = ss.Recipe.fit(frame, ["tenure", "town"], target="churn").apply(frame).iloc[:, -1]
    assert_allclose(predicted, reference.predict(), atol=1e-6)


def test_a_class_with_an_empty_name_is_still_a_class():
    frame = churners()
    fits = [
        ss.explain_coefficients(frame.replace({"churn": {"Yes": name}}), "churn", model="logistic", positive=name)
        for name in ("", "Yes")
    ]
    assert fits[0].metric == "AUC"
    pd.testing.assert_frame_equal(fits[0].table, fits[1].table)


@pytest.mark.parametrize("seed", range(3))
def test_rows_are_ordered_as_a_full_sort_would(seed):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.integers(0, 4, (300, 4)), columns=list("abcd")).astype({"b": str, "c": float})
    order = order_by_contents(frame, list(frame))
    assert frame.iloc[order].to_numpy().tolist() == frame.sort_values(list(frame)).to_numpy().tolist()


@pytest.mark.parametrize("k", [3, 6])
def test_the_same_rows_in_any_order_give_the_same_segments(k):
    hotel = sample("hotel")
    labels = ss.find_segments(hotel, k=k).labels
    for other in (hotel.sort_values("Lead time"), hotel.sample(frac=1, random_state=0)):
        assert ss.find_segments(other, k=k).labels.sort_index().equals(labels)


def test_the_same_rows_in_any_order_give_the_same_samples_and_scores():
    frame = random_table(0, 12_000).assign(y=lambda table: table["visits"] ** 2 % 7)
    found = []
    for table in (frame, frame.sort_values("tail")):
        rows = dataset(table, target="y")
        survival = analysis.survey_survival(rows, 5, Scaling())
        scoring, segments = make_scoring(rows), ss.find_segments(table, k=3)
        tested = table.index[scoring.rows[scoring.folds[0][1]]].tolist()
        found.append((tested, survival.rows, table.index[survival.typical], segments.labels.sort_index().tolist()))
    assert found[0] == found[1]


def mostly_zeros(rows):
    draw = np.random.default_rng(0)
    return pd.DataFrame(draw.poisson([3, 300, 30], (rows, 3)) * (draw.random((rows, 1)) < 0.2), columns=list("abc"))


def test_identical_rows_do_not_swell_the_survey_or_change_its_result():
    frame = mostly_zeros(600)
    rows = dataset(frame)
    assert max(len(nearest.candidates) for nearest in analysis.surveyed_neighbours(rows, 5, RAW, directly)) < 30
    sides = [cdist(side, side) + np.diag(np.full(600, np.inf)) for side in (frame, frame / frame.std())]
    kept = [most_in_common(rank(raw, 5, 1e-12), rank(scaled, 5, 1e-12)) for raw, scaled in zip(*sides, strict=True)]
    assert analysis.survey_survival(rows, 5, Scaling()).rows == tuple(np.bincount(kept, minlength=6))


def test_a_categorys_levels_count_against_the_rows_that_can_be_afforded():
    frame = random_table(0, 8_000).assign(shop=lambda table: "Shop " + (table.index % 25).astype(str))
    sizes = [len(make_scoring(dataset(frame, target="bell", features=[name])).rows) for name in ("tail", "shop")]
    assert sizes == [8_000, 3_000]


def test_rows_that_differ_only_in_late_columns_can_be_segmented():
    frame = pd.DataFrame(np.c_[np.arange(30)[:, None] % 2 * np.full(200, 2.5), np.arange(30) ** 2]).add_prefix("c")
    assert len(ss.find_segments(frame, k=4).centres) == 4
    assert "totals-not-checked" in {note.code for note in study(frame).plan().notes}


def test_the_interval_of_a_score_stays_among_possible_scores():
    table = ss.compare_models(sample("wine"), "Cultivar", models=["svm", "ridge"], scalers="standard").table
    assert table["high"].max() == 1


def test_a_column_of_dollars_and_words_keeps_its_dollars_as_a_quantity():
    frame = pd.DataFrame({"income": ["$52,000", "39000", "refused", "refused", "refused"]})
    found = ss.compare_scalers(frame, methods="standard", roles={"income": "quantity"})
    assert found.table["centre"].item() == 45_500 and "unreadable-cells" in codes(found)


def test_the_role_of_an_unused_column_moves_no_row():
    hotel, features = sample("hotel"), ["Lead time", "Nights", "Nightly rate"]
    labels = [ss.find_segments(hotel, features, roles={"Guest": role}).labels for role in ("category", "identifier")]
    assert labels[0].equals(labels[1])


def test_a_large_level_with_no_events_is_not_counted_with_the_commonest():
    frame = pd.DataFrame({"zone": np.repeat(["N", "S", "Z"], [2000, 1800, 200]), "y": "No"})
    frame.loc[[*range(60), *range(2000, 2018)], "y"] = "Yes"
    assert codes(ss.explain_coefficients(frame, "y", ["zone"], model="logistic")) == {"separation"}


def test_a_recipe_applies_to_the_frame_of_dollars_and_words_that_it_was_fitted_on():
    frame = pd.DataFrame({"income": ["$52,000", "39000", "refused"] * 4})
    recipe = ss.Recipe.fit(frame, ["income"], "minmax", roles={"income": "quantity"}, missing="keep")
    assert recipe.apply(frame)["income"][:3].fillna(-1).tolist() == [1, 0, -1]


def test_a_marked_gap_converts_back_as_a_gap_whatever_the_columns_are_called():
    frame = pd.DataFrame({"a": [1.0, 2, 6], "b": [4.0, 9, 5], "a; b": [None, 3.0, 8]})
    recipe = ss.Recipe.fit(frame)
    assert recipe.invert(recipe.apply(frame, mark=True))[list(frame)].equals(frame)


def test_a_table_of_categories_gets_a_briefing_of_what_applies():
    frame = pd.DataFrame({name: np.random.default_rng(len(name)).choice(list("ab"), 60) for name in ("plan", "label")})
    briefing = compose(study(frame, briefing__slides=slides("neighbours", "audit")))
    assert (len(briefing.findings), len(briefing.left_out)) == (1, 1)
