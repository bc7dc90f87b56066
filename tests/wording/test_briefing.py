import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import scale

from samescale.briefing.contents import compose
from tests.support import slides, study


def test_the_method_and_its_notes_state_formula_conventions_rows_and_seed():
    frame = pd.DataFrame({"x": [1, 2, 3, 6, None], "z": [5, 1, 2, 9, 4]})
    briefing = compose(
        study(frame, missing="drop", scaler="minmax", seed=7, ddof=0, briefing__slides=slides("spreads"))
    )
    method = dict(briefing.method)
    notes = " ".join(briefing.notes)
    assert "x: min-max, (x − 1) ÷ 5" in notes and "fitted on 4 rows" in notes
    assert method["Dropped or filled"] == "1 row of 5 left out for lacking a feature."
    assert "The seed is 7," in notes and "divides by n," in notes


def test_a_model_that_needs_scaling_to_converge_is_named_and_not_contradicted():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"a": (a := draw.normal(5e4, 1e4, 200)), "y": a / 100 + draw.normal(0, 30, 200)})
    briefing = compose(study(frame, briefing__slides=slides("models")))
    assert briefing.findings[0].brief.verdict.evidence.endswith("Unscaled, gradient descent cannot be fitted.")
    (advice,) = briefing.summary.advice
    assert advice.startswith("These columns can be used as they are, but scale them before fitting gradient descent.")


def test_the_effect_of_weights_is_not_credited_to_scaling_alone():
    frame = pd.DataFrame(scale(np.random.default_rng(0).normal(size=(200, 2))), columns=["a", "b"])
    weights = {"neighbours__weights": {"a": 20}, "segments__weights": {"a": 20}}
    summary = compose(study(frame, briefing__slides=slides("neighbours", "segments"), **weights)).summary
    assert summary.finding.startswith("Yes: scaling with your weights replaces")
    assert summary.advice == []


def test_the_tables_own_test_rows_are_not_called_a_new_batch():
    frame = pd.DataFrame({"day": pd.date_range("2025-01-01", periods=200), "x": np.arange(200) % 7 + 0.5})
    frame["member"] = [0, 0, 0, 1] * 40 + [1] * 40
    chosen = study(frame, features=["x", "member"], split="time", briefing__slides=slides("drift"))
    summary = compose(chosen).summary
    assert summary.cautions[0] == (
        "In the held-out test rows, member has shifted: the share that is 1 went from 25% to 100%."
    )
    assert not any("batch" in line for line in summary.advice)


@pytest.mark.parametrize(
    ("spreads", "verdict"),
    [
        ([1, 1000], "Yes: scaling replaces "),
        ([1, 1], "No: the columns already vary about equally, so none drowns out the others"),
    ],
)
def test_the_verdict_gives_its_reason(spreads, verdict):
    corners = np.repeat([[0, 0], [0, 10], [10, 0]], 30, axis=0) + np.random.default_rng(0).normal(size=(90, 2))
    frame = pd.DataFrame(scale(corners) * spreads, columns=["a", "b"])
    summary = compose(study(frame, briefing__slides=slides("neighbours", "segments"))).summary
    assert summary.finding.startswith(verdict)
    assert summary.advice[0].startswith("Put the columns on" if summary.change == "yes" else "These columns can be")


def test_slides_say_what_was_done():
    corners = np.repeat([[0, 0], [0, 10], [10, 0]], 30, axis=0) + np.random.default_rng(0).normal(size=(90, 2))
    frame = pd.DataFrame(scale(corners) * [1, 1000], columns=["a", "b"])
    _, similar, segments = compose(study(frame, row_noun="shops")).findings
    assert similar.brief.lines[0].startswith("Across these shops, scaling replaces ")
    assert similar.brief.lines[1].endswith("Scaled, no one column has more than about 50%.")
    assert segments.brief.support[0].startswith("We sorted the shops into 3 new segments of similar ones, with scaling")


def test_one_column_is_named_and_not_called_several():
    summary = compose(study(pd.DataFrame({"floor_area": np.arange(40) * 1.5 % 17}))).summary
    assert summary.finding == "No: Floor area is the only column in use, so it has no other to drown out"
    assert summary.advice == ["It can be used as it is. Check again if you add another column."]
