"""What the Models page says and shows for a table and its settings."""

import pytest

from samescale.questions.leakage.view import LeakageView
from samescale.questions.models.view import ModelsView
from samescale.questions.neighbours.view import NeighboursView
from tests.assertions import numbers, refused
from tests.support import houses, study


def test_a_table_too_small_to_score_is_refused_before_any_button():
    with refused("too-few-rows", 11):
        ModelsView(study(houses(11))).grids()


@pytest.mark.parametrize("rows", [150, 1_600])
def test_k_nn_has_one_score_on_models_neighbours_and_leakage(rows):
    chosen = study(houses(rows), models__scalers=["standard"])
    nearest = next(iter(ModelsView(chosen).grids())).rows[0]
    assert nearest.changes["standard"] == NeighboursView(chosen).scores().difference
    assert round(nearest.changes["standard"].second, 3) in numbers(LeakageView(chosen, "noise").scores().headline)
    assert len(nearest.scoring.rows) == rows
