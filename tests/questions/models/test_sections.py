"""What the Models page says and shows for a table and its settings."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.questions.models.kinds import KINDS
from samescale.questions.models.view import ModelsView
from tests.assertions import refused
from tests.support import houses, study


def test_a_table_too_small_to_score_is_refused_before_any_button():
    with refused("too-few-rows", 11):
        ModelsView(study(houses(11))).grids()


def test_a_gain_that_only_more_rows_show_is_looked_for_once_the_grid_is_done():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"wide": draw.normal(0, 1e4, 1_600), "narrow": draw.normal(size=1_600)})
    view = ModelsView(study(frame.assign(y=frame["narrow"] + draw.normal(0, 0.1, 1_600)), models__scalers=["standard"]))
    first = next(iter(view.grids()))
    decided = replace(first, rows=first.rows * len(KINDS))
    undecided = replace(first, rows=(replace(first.rows[0], changes={}),) * len(KINDS))
    said = [
        len(view.section(grid)["exhibit"].spec["layer"][0]["encoding"]["y"]["scale"]["domain"]) > len(grid.rows)
        for grid in (first, decided, undecided)
    ]
    assert said == [False, False, True]
