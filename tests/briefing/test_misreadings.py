"""What a reader with no statistics would take from a slide or a card must be true."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Checks, work_out
from samescale.briefing.contents import compose
from samescale.briefing.slide_text import _table_layout, text_width
from samescale.questions.leakage.shortcuts import CHECKS
from samescale.questions.shape.view import ShapeView
from tests.support import houses, study


def finding(name, frame, **settings):
    return work_out(all_findings()[name], study(frame, **settings))


def card(question, frame, **settings):
    return next(own for own in Checks(study(frame, **settings)).every_one() if own.decision.question == question)


def engines(rows=400):
    """Larger engines go with less range, but with more among cars of one mass."""
    draw = np.random.default_rng(0)
    mass = draw.normal(1500, 300, rows)
    frame = pd.DataFrame({"mass": mass, "engine": mass / 10 + draw.normal(0, 20, rows), "age": draw.normal(9, 3, rows)})
    return frame.assign(y=900 - 0.4 * mass + frame["engine"] - 9 * frame["age"] + draw.normal(0, 20, rows))


def severities(brief, code):
    return {note.column: note.severity for note in brief.caveats if note.code == code}


def test_a_bar_against_the_plain_link_is_warned_of():
    (caution,) = finding("coefficients", engines(), target="y").cautions
    assert "the link with engine runs the other way" in caution
    assert (
        "The plain figures run the other way"
        in finding("coefficients", engines(), target="y", coefficients__focus="engine").headline
    )


def test_a_level_is_set_against_its_reference_alone():
    """The middle level is above the reference, though below the rest of the table."""
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": np.repeat(["low", "mid", "top"], [120, 90, 90]), "x": draw.normal(size=300)})
    frame["y"] = frame["plan"].map({"low": 0, "mid": 2, "top": 12}) + 4 * frame["x"] + draw.normal(size=300)
    shown = card("coefficients", frame, target="y", coefficients__focus="plan")
    assert not severities(shown.brief, "opposite-alone") and len(shown.brief.exhibits[0].table) == 3


def test_a_card_that_finds_no_link_draws_none():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=["a", "b", "y"])
    found = {own.decision.question: own for own in Checks(study(frame, target="y")).every_one()}
    assert found["coefficients"].picture is None and found["models"].picture is None


def test_a_gain_from_scaling_stands_beside_the_model_that_needs_none():
    frame = houses().assign(Noise=lambda own: own["Noise"] * 1e5)
    scaled, unscaled, rival, _ = card("models", frame, target="Price").picture.table["value"]
    assert unscaled < 0.5 < scaled < rival


@pytest.mark.parametrize(("split", "warned"), [("random", True), ("time", False)])
def test_scores_from_a_split_that_ignores_dependent_rows_carry_a_warning(split, warned):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2025-01-01", periods=240), "x": draw.normal(size=240)})
    frame = frame.assign(wide=draw.normal(0, 1e4, 240), y=3 * frame["x"] + np.sin(np.arange(240) / 8))
    found = finding("models", frame, target="y", split=split)
    assert found.verdict.change == "yes" and bool(severities(found, "dependent-rows")) == warned


def with_the_scalers_leak(monkeypatch, **scores):
    real = CHECKS["scaler"]

    def check(*arguments):
        own = real(*arguments)
        return replace(own, difference=replace(own.difference, **scores))

    monkeypatch.setitem(CHECKS, "scaler", check)


@pytest.mark.parametrize(("gap", "change"), [(0.2, "unclear"), (0.01, "no")])
def test_a_wide_gap_that_could_be_chance_is_not_called_no_inflation(monkeypatch, gap, change):
    with_the_scalers_leak(monkeypatch, first=0.5, second=0.5 + gap, low=-0.1, high=0.5)
    assert finding("audit", houses(), target="Price").verdict.change == change


def test_a_rise_that_stops_at_guessing_is_drawn_and_not_another_gap(monkeypatch):
    with_the_scalers_leak(monkeypatch, first=-0.5, second=-0.1, low=0.2, high=0.6)
    found = finding("audit", houses(), target="Price")
    assert found.verdict.change == "unclear" and (found.exhibits[0].table["value"] <= 0).all()


def test_a_trap_that_any_table_allows_earns_no_advice():
    frame = houses().assign(street=[f"s{row % 100}" for row in range(200)])
    frame["Price"] = np.random.default_rng(1).normal(size=200)
    found = finding("audit", frame, target="Price")
    assert found.verdict.change == "yes" and not found.advice


def test_one_column_gets_no_chart_of_one_bar():
    briefing = compose(study(houses()[["Area"]]))
    assert briefing.summary.change == "no" and not briefing.findings


def test_a_renamed_columns_gaps_are_in_the_appendix_once():
    frame = houses().drop(columns="Price").rename(columns={"Area": "floor_area"})
    frame.loc[:6, "floor_area"] = None
    assert dict(compose(study(frame)).method)["Dropped or filled"].count("7") == 1


def test_a_tables_bold_labels_get_their_width():
    widths, _ = _table_layout([("Rows fitted on", "word " * 80)], 800, 16, headed=False)
    assert widths[0] >= text_width("Rows fitted on") * 16 + 10


def test_the_answer_offers_a_step_only_for_columns_in_use():
    frame = houses().assign(month=np.resize(np.arange(1, 13), 200))
    assert ShapeView(study(frame)).offers() and not ShapeView(study(frame)).offers_for_the_features()
    assert ShapeView(study(frame, features=["Area", "month"])).offers_for_the_features()


@pytest.mark.parametrize(("pattern", "offers"), [("{}:{:02}", []), ("c{}x{}", ["roll-up"])])
def test_a_time_of_day_is_nobody_to_roll_up_to(pattern, offers):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"Date": pd.date_range("2025-01-01", periods=600), "Total": draw.uniform(5, 90, 600)})
    frame["Till"] = list(map(pattern.format, draw.integers(9, 17, 600), draw.integers(0, 60, 600)))
    assert [offer.code for offer in ShapeView(study(frame)).offers()] == offers
