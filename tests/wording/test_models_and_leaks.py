from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.numerics.intervals import Difference
from samescale.preparing.neighbour_scores import NeighbourScores
from samescale.questions.leakage import values_section
from samescale.questions.leakage.examples import study_hours
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.values import leak_values
from samescale.questions.leakage.view import AuditView
from samescale.questions.models import sections, why_scale_matters, why_scale_matters_sections
from samescale.questions.models.sections import verdicts
from samescale.questions.models.view import ModelsView
from samescale.scaling.treatment import Scaling
from tests.support import dataset, houses, leak_free_table, model_grid, random_table, sample, study


def test_the_value_that_a_leak_moves_most_is_not_mistaken_for_a_row():
    example = study_hours()
    moved = leak_values(example.dataset, "Study hours", FittedOn(scaler="all"), Scaling())
    headline = values_section.values(example.dataset, moved, Scaling()).headline
    assert headline.endswith("The value 28 moves most: it scales to 2.18 instead of 4.5.")


def test_of_two_standardised_columns_neither_leads_the_first_component():
    rows = dataset(sample("penguins")[["Body mass", "Flipper length"]])
    sides = why_scale_matters.raw_and_scaled(rows, Scaling())
    section = why_scale_matters_sections.components(
        rows, sides, why_scale_matters.principal_components(sides), Scaling()
    )
    assert section.headline.endswith("no column makes up more than about 50%.")


def test_a_grid_scored_on_a_sample_says_so_in_its_verdict():
    draw = np.random.default_rng(0)
    view = ModelsView(study(pd.DataFrame(draw.normal(size=(1_600, 3)), columns=["a", "b", "y"])))
    first = next(iter(view.grids()))
    assert sections.verdicts(first)[0] == ["No model predicts detectably better for scaling in a sample of 1,500 rows."]
    better = NeighbourScores(
        Difference(0.5, 0.6, 0.05, 0.15), 0.0, 5, replace(first.scoring, rows=np.arange(1_600)), ()
    )
    section = sections.section(view.dataset, first, sections.CloserLook("maxabs", better))
    assert section.headline.endswith(" On 1,600 rows, scaling raises the score of k-NN from 0.500 to 0.600.")
    drawn = section["exhibit"].table.iloc[-1]
    assert drawn[:5].tolist() == ["k-NN on 1,600 rows", "Max-abs", pytest.approx(0.1), 0.05, 0.15]


def test_the_headline_keeps_to_what_changes():
    view = ModelsView(study(houses(60), models__scalers=["standard"]))
    *_, grid = view.grids()
    section = view.section(grid)
    assert "gradient descent cannot be fitted" in section.headline and "least squares" not in section.headline
    assert "least squares" in section["unchanged"].text


def test_what_cannot_leak_says_why():
    verdicts = ss.measure_leakage(leak_free_table(0)[["a", "y"]], target="y", leaks="all").table["verdict"]
    assert verdicts[2:].str.removeprefix("not applicable, because ").to_dict() == {
        "fill": "no feature has a gap to fill",
        "selection": "there are too few features to select among",
        "target-encoding": "the table has no category to encode",
        "duplicates": "no row in use repeats another",
        "time": "the table has no date",
        "group": "no column is chosen to group the rows, as a store or customer number would",
    }


def test_the_headline_says_when_scaling_hurts():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(200, 12))).add_prefix("noise").assign(signal=draw.normal(0, 100, 200))
    grid = model_grid(frame.assign(y=frame["signal"] > 0), "y", ["standard"], ["knn"])
    assert verdicts(grid) == (
        ["No model predicts detectably better for scaling here.", "Scaling hurts k-NN under standard."],
        [],
    )


def test_no_scalers_are_compared_when_no_model_gains():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"big": draw.normal(0, 1e4, 80), "small": draw.normal(size=80), "y": draw.normal(size=80)})
    grid = model_grid(frame, "y", ["minmax", "standard", "robust"], ["sgd"])
    assert grid.rows[0].helped_by and not grid.rows[0].changes
    assert verdicts(grid)[1] == []


def test_the_audit_leads_with_the_shortcut_that_inflates_the_score():
    table = random_table(0, 120).assign(label=np.random.default_rng(0).choice(["a", "b"], 120))
    view = AuditView(study(pd.concat([table] * 3)))
    assert view.section(view.result()).headline.startswith("Leaving duplicates across the split would inflate")
