"""What steps do to the rest of a study."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.catalogue import SETTINGS
from samescale.cli import main
from samescale.keeping import project, settings_file
from samescale.preparing.models.design import build_design
from samescale.preparing.steps.offers import recency_frequency_spend
from samescale.questions.leakage.suspects import find_giveaways
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.segments.view import SegmentsView
from samescale.questions.shape.editing import with_steps_changed
from samescale.recipe.page.view import RecipeView
from samescale.scaling.treatment import Scaling
from tests.assertions import numbers
from tests.support import houses, named, random_table, sample, study, with_settings

WITHIN_ISLAND = {"group": "Island", "columns": ["Body mass"], "scaler": "standard"}


def shaped(frame, *steps, within=None, **settings):
    return with_steps_changed(study(frame, **settings), steps, within or {}, SETTINGS)


def test_a_step_that_fails_is_skipped_and_the_rest_are_taken():
    found = shaped(houses(), ss.Keep("gone", ">", 1), ss.Keep("Price", "is not blank"), ss.Keep("Price", "<", 0))
    assert [fault.code for fault in found.shaped().faults] == ["unknown-column", "no-rows-kept"]
    assert len(found.dataset()) == len(houses())


def test_a_column_calculated_from_the_target_is_a_giveaway_and_no_default_feature():
    frame = random_table(0)
    step = ss.Calculate("mixed", "ratio", ["visits", "bell"])
    assert "mixed" not in shaped(frame, step, target="visits").plan().features
    assert "mixed" not in shaped(frame, step, target="visits", features=["bell"]).plan().features
    assert "mixed" in shaped(frame, step, target="tail", features=["bell"]).plan().features
    assert "mixed" in find_giveaways(shaped(frame, step, target="visits").dataset(for_model=True)).scores
    assert not RecipeView(shaped(frame, step, target="visits")).fitted()[0].steps


def test_features_follow_scaling_within_groups_and_its_removal():
    grouped = shaped(sample("penguins"), within=WITHIN_ISLAND, features=["Body mass", "Bill depth"])
    assert grouped.plan().features == ("Bill depth", "Body mass within Island")
    assert set(with_steps_changed(grouped, [], {}, SETTINGS).plan().features) == {"Body mass", "Bill depth"}


def test_a_split_fits_the_groups_on_its_training_rows_alone():
    frame = sample("penguins").dropna(subset="Body mass").reset_index(drop=True)
    grouped = shaped(frame, within=WITHIN_ISLAND, features=["Body mass"], target="Species")
    train, test = np.arange(0, len(frame), 2), np.arange(1, len(frame), 2)
    _, found = build_design(grouped.dataset(), Scaling(), "distance").prepared(train, test)
    known = frame.iloc[train].groupby("Island")["Body mass"]
    rows = frame.iloc[test]
    expected = (rows["Body mass"] - rows["Island"].map(known.mean())) / rows["Island"].map(known.std())
    np.testing.assert_allclose(found[:, 0], expected)


def test_a_recipe_for_training_rows_fits_the_groups_on_them():
    grouped = shaped(sample("penguins"), within=WITHIN_ISLAND, features=["Body mass"], recipe__training=True)
    view = RecipeView(grouped)
    batch = view.batch()
    training = sample("penguins").drop(batch.rows.index).groupby("Island")["Body mass"]
    rows = batch.rows
    expected = (rows["Body mass"] - rows["Island"].map(training.mean())) / rows["Island"].map(training.std())
    np.testing.assert_allclose(batch.output(view.applied(batch))["Body mass within Island"], expected)


def test_a_download_has_the_kept_rows_as_written_and_the_new_columns():
    frame = pd.DataFrame({"code": ["007", "008", "009"], "pay": ["$1.50", "$2.00", "$4.00"], "n": [1, 4, 2]})
    cells = shaped(frame, ss.Keep("n", ">", 1), ss.Calculate("each", "ratio", ["pay", "n"])).original().cells()
    assert cells.to_numpy().tolist() == [["008", "$2.00", "4", 0.5], ["009", "$4.00", "2", 2.0]]


def test_a_later_control_does_not_run_the_steps_again(monkeypatch):
    first = shaped(houses(), ss.Keep("Price", ">", 0))
    first.dataset()
    monkeypatch.setattr(ss.Keep, "run", lambda *_: pytest.fail("run again"))
    assert with_settings(first, scaler="robust", seed=3, within={}).table().frame is first.table().frame


def test_segments_keep_their_names_when_a_row_is_left_out():
    before = named(study(sample("penguins"), segments__k=3), Big=1)
    after = with_steps_changed(before, [ss.Keep("Body mass", "<", 6_200)], {}, SETTINGS)
    assert "Big" in SegmentsView(after).names()


def test_a_card_shows_the_mix_of_a_category():
    view = SegmentsView(study(sample("penguins"), segments__k=2, segments__mix="Island"))
    shares = sample("penguins")["Island"][view.segmentation().labels == 0].value_counts(normalize=True)
    level, share, _ = next(row for row in view.cards()["cards"].blocks[0].rows if row[0].startswith("Island"))
    assert numbers(share) == [round(100 * shares[level.removeprefix("Island: ")])]


def test_neighbours_can_be_held_to_the_rows_own_group():
    frame = sample("penguins").dropna().reset_index(drop=True)
    found = NeighboursView(
        study(frame, features=["Body mass", "Bill depth"], neighbours__row=0, neighbours__group="Island")
    ).found()
    scaled = frame[["Body mass", "Bill depth"]] / frame[["Body mass", "Bill depth"]].std()
    distances = np.hypot(*(scaled - scaled.iloc[0]).to_numpy().T)[frame["Island"] == frame["Island"][0]]
    np.testing.assert_allclose(found.scaled["distance"], np.sort(distances)[1:6])
    assert set(frame["Island"][found.raw.index]) == {frame["Island"][0]}


@pytest.mark.parametrize(
    "saved_as", [lambda own: settings_file.to_json(own).encode(), lambda own: project.to_bytes(own)]
)
def test_fit_takes_the_steps_from_settings_or_a_project(saved_as, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = shaped(
        sample("order_lines"), *recency_frequency_spend("Customer", "Date", "Amount", "Order"), scaler="robust"
    )
    Path("saved").write_bytes(saved_as(own))
    Path("a.csv").write_bytes(own.source.original.data)
    assert main(["fit", "a.csv", "--settings", "saved", "-o", "r.json"]) == 0
    spend = sample("order_lines").groupby("Customer")["Amount"].sum()
    assert ss.Recipe.load("r.json").parameters.loc["Spend", "centre"] == spend.median()
    assert main(["fit", "a.csv", "--features", "Amount", "--within", "Product", "-o", "r.json"]) == 0
    assert len(json.loads(Path("r.json").read_bytes())["within"]["columns"]["Amount"]["groups"]) == 6
