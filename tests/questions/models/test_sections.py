"""What the Models page says and shows for a table and its settings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.briefing.settings import CHOSEN_FINDINGS
from samescale.numerics.intervals import Difference
from samescale.preparing.neighbour_scores import NeighbourScores
from samescale.questions.models import sections
from samescale.questions.models.kinds import KINDS
from samescale.questions.models.view import ModelsView
from tests.support import houses, study


def test_a_grid_scored_on_a_sample_says_so_in_its_verdict():
    draw = np.random.default_rng(0)
    view = ModelsView(study(pd.DataFrame(draw.normal(size=(1_600, 3)), columns=["a", "b", "y"])))
    first = next(iter(view.grids()))
    assert sections.verdicts(first)[0] == ["No model's score detectably gains from scaling in a sample of 1,500 rows."]
    better = NeighbourScores(
        Difference(0.5, 0.6, 0.05, 0.15), 0.0, 5, replace(first.scoring, rows=np.arange(1_600)), ()
    )
    section = sections.section(view.dataset, first, sections.CloserLook("maxabs", better))
    assert section.headline.endswith(" On 1,600 rows, scaling raises k-NN's R² from 0.500 to 0.600.")
    drawn = section["exhibit"].table.iloc[-1]
    assert drawn[:5].tolist() == ["k-NN on 1,600 rows", "Max-abs", pytest.approx(0.1), 0.05, 0.15]


@pytest.mark.parametrize(("shape", "sampled"), [((1_600, 3), True), ((900, 80), True), ((900, 20), False)])
def test_a_briefing_scores_neighbours_by_themselves_where_the_grid_takes_a_sample(shape, sampled):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=shape).round(2)).add_prefix("c")
    assert ("prediction" in study(frame, target="c0")[CHOSEN_FINDINGS]) == sampled


def test_a_table_too_small_to_score_is_refused_before_any_button():
    with pytest.raises(ss.InputError, match="11 usable rows are too few"):
        ModelsView(study(houses(11))).grids()


def test_the_headline_keeps_to_what_changes():
    view = ModelsView(study(houses(60), models__scalers=["standard"]))
    *_, grid = view.grids()
    section = view.section(grid)
    assert "gradient descent would not converge" in section.headline and "least squares" not in section.headline
    assert "least squares" in section["unchanged"].text


def test_a_gain_that_only_more_rows_show_is_looked_for_once_the_grid_is_done():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"wide": draw.normal(0, 1e4, 1_600), "narrow": draw.normal(size=1_600)})
    view = ModelsView(study(frame.assign(y=frame["narrow"] + draw.normal(0, 0.1, 1_600)), models__scalers=["standard"]))
    first = next(iter(view.grids()))
    decided = replace(first, rows=first.rows * len(KINDS))
    undecided = replace(first, rows=(replace(first.rows[0], changes={}),) * len(KINDS))
    said = ["On 1,600 rows, scaling raises" in view.section(grid).headline for grid in (first, decided, undecided)]
    assert said == [False, False, True]
