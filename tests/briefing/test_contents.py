import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from samescale.briefing.contents import compose
from samescale.briefing.findings import all_findings
from samescale.briefing.formats import WRITERS
from samescale.study import settings
from tests.support import random_table, sample, study

QUICK = ["spreads", "neighbours", "segments", "cards", "coefficients", "advice"]


def test_every_finding_can_be_named_in_a_link():
    assert tuple(all_findings()) == settings.FINDINGS


def test_the_summary_agrees_with_an_independent_count_and_fit():
    frame = sample("shop")[["Spend", "Orders", "Spend next year"]].assign(
        Orders=lambda f: f["Orders"] + np.arange(600) / 1e4
    )
    chosen = study(
        frame, target="Spend next year", units={"Spend": "$", "Spend next year": "$"}, briefing__findings=QUICK
    )
    summary, matrix = compose(chosen).summary, frame[["Spend", "Orders"]].to_numpy()
    raw, scaled = (
        NearestNeighbors(n_neighbors=5).fit(m).kneighbors(return_distance=False) for m in (matrix, scale(matrix))
    )
    lost = np.mean([len(set(a) - set(b)) for a, b in zip(raw, scaled, strict=True)])
    assert summary.answers[0] == (
        "Similar rows: yes.",
        f"Scaling replaces {lost:.1f} of a row's 5 closest matches, on average.",
    )
    slope = np.linalg.lstsq(np.column_stack([matrix, np.ones(600)]), frame["Spend next year"])[0][0]
    assert float(summary.figures[-1].value.removeprefix("$").removesuffix(" more")) == round(100 * slope, 1)
    assert summary.figures[-1].label == "Spend next year goes with $100 more Spend, other columns held constant"
    assert summary.verdict == "Yes: scaling changes which rows count as similar and who is in each segment."


def test_columns_already_on_one_scale_get_no_detectable_difference():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(scale(draw.normal(size=(80, 3))), columns=["a", "b", "c"])
    chosen = study(frame.assign(y=frame["a"] + draw.normal(size=80)), briefing__findings=[*QUICK, "models"])
    summary = compose(chosen).summary
    assert summary.verdict.startswith("No detectable difference in which rows count as similar, who is in each segment")
    assert summary.advice[0].startswith("None of these results calls for scaling")
    assert not any(line.startswith("Scale the columns") for line in summary.advice)


def test_findings_keep_their_order_and_one_that_cannot_be_made_is_left_out_with_its_reason():
    briefing = compose(study(random_table(0), briefing__findings=["advice", "models", "spreads"]))
    assert list(briefing.findings) == ["How to scale each column", "How widely the columns vary"]
    assert dict(briefing.method)["Left out"] == "Which models need scaling: No target is chosen."
    first, *rest = (finding.headline for finding in briefing.findings.values())
    assert (briefing.summary.question, briefing.summary.verdict) == ("What we found", first)
    assert [text for _, text in briefing.summary.answers] == rest


def test_the_appendix_states_formula_conventions_rows_and_seed():
    frame = pd.DataFrame({"x": [1, 2, 3, 6, None], "z": [5, 1, 2, 9, 4]})
    briefing = compose(study(frame, missing="drop", scaler="minmax", seed=7, ddof=0, briefing__findings=["spreads"]))
    method = dict(briefing.method)
    assert briefing.formulas.rows[0][:3] == ("x", "Min-max", "(x − 1) ÷ 5")
    assert "fitted on 4 rows" in method["Rows fitted on"]
    assert method["Dropped or filled"] == "1 row of 5 left out for lacking a feature."
    assert method["Seed"].startswith("7,") and "divides by n," in method["Conventions"]


@pytest.mark.parametrize("allowed", [False, True])
def test_rows_and_identifiers_stay_out_unless_allowed(allowed):
    frame = random_table(0).assign(customer=[f"Zed-{n}" for n in range(60)], bell=[*range(59), 987_654])
    frame["visits"] = frame["visits"].astype(object).mask(frame.index == 3, "ask Zed-3")
    chosen = study(frame, briefing__findings=[*QUICK, "row", "index"], briefing__rows=allowed)
    briefing = compose(chosen)
    assert ("Zed-" in WRITERS[".html"](briefing).decode()) is allowed
    assert ("987,654" in briefing.findings["Who is in each segment"].exhibits[0].rows[-1]) is allowed
    assert (briefing.findings["Who changes segment"].exhibits[0].office_chart.kind == "points") is allowed


def test_a_likely_stand_in_for_missing_leads_the_cautions():
    frame = pd.DataFrame({"ozone": [*range(20, 70), *[-200] * 10], "wind": np.arange(60) % 7 + 0.5})
    assert compose(study(frame, briefing__findings=QUICK)).summary.cautions[0].startswith("-200 may stand for")


def test_movement_that_another_seed_also_gives_is_unclear_and_not_no_difference():
    draw = np.random.default_rng(4)
    frame = pd.DataFrame({name: draw.normal(50, sd, 400) for name, sd in {"age": 10, "visits": 13, "score": 8}.items()})
    summary = compose(study(frame, briefing__findings=["segments"])).summary
    assert summary.verdict.startswith("Unclear") and "can move as many" in summary.answers[0][1]
    assert summary.advice == []


def test_a_model_that_needs_scaling_to_converge_is_named_and_not_contradicted():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"a": (a := draw.normal(5e4, 1e4, 200)), "y": a / 100 + draw.normal(0, 30, 200)})
    summary = compose(study(frame, briefing__findings=["models"])).summary
    assert summary.verdict.endswith("though gradient descent could only be fitted once scaled.")
    assert summary.advice == ["Scale the columns before fitting gradient descent."]


def test_the_effect_of_weights_is_not_credited_to_scaling_alone():
    frame = pd.DataFrame(scale(np.random.default_rng(0).normal(size=(200, 2))), columns=["a", "b"])
    weights = {"neighbours__weights": {"a": 20}, "segments__weights": {"a": 20}}
    summary = compose(study(frame, briefing__findings=["neighbours", "segments"], **weights)).summary
    assert summary.verdict.startswith("Yes: scaling, with the chosen weights, changes")
    assert summary.advice == []


def test_the_tables_own_test_rows_are_not_called_a_new_batch():
    frame = pd.DataFrame({"day": pd.date_range("2025-01-01", periods=200), "x": np.arange(200) % 7 + 0.5})
    frame["member"] = [0, 0, 0, 1] * 40 + [1] * 40
    chosen = study(frame, features=["x", "member"], split="time", briefing__findings=["drift"])
    summary = compose(chosen).summary
    assert summary.cautions[0] == (
        "In the held-out test rows, member has shifted: the share that is 1 went from 25% to 100%."
    )
    assert summary.advice == []


@pytest.mark.parametrize("ending", WRITERS)
def test_a_control_character_in_a_name_is_drawn_as_a_space(ending):
    frame = random_table(0).rename(columns={"tail": "net\x01sales"})
    findings = ["spreads", "extreme", "drift"]
    briefing = compose(study(frame, units={"bell": "g\x02"}, recipe__training=True, briefing__findings=findings))
    assert len(briefing.findings) == 3 and len(WRITERS[ending](briefing)) > 10_000
