"""A project opens as its owner saw it, whatever a later release would guess."""

import json
from dataclasses import replace

import pytest

from samescale.briefing.outline import planned_slides
from samescale.keeping import found_table
from samescale.keeping.opening import open_path, open_study
from samescale.keeping.saved import Saved
from samescale.questions.coefficients.view import CoefficientsView
from samescale.questions.segments import settings as segments
from samescale.questions.segments.view import SegmentsView
from samescale.recipe.page.view import RecipeView
from samescale.study import equation_settings as coefficients
from samescale.study import settings
from samescale.study import study as study_module
from samescale.study.source import Upload
from tests.support import ROOT, stored_earlier, study, through_a_project, visits, workbook

SEEN = study(visits(0))
SLOPES = CoefficientsView(SEEN).result().original.slopes.tolist()
LINES = b"Report\nday;x;y\n01/02/2025;1.500;4\n03/02/2025;2.250;9\n04/02/2025;1.125;2\n05/02/2025;4.875;15\n"


def guessing_otherwise(monkeypatch):
    first_choices = study_module.first_choices
    monkeypatch.setattr(settings, "likely_target", lambda *_: "Age")
    monkeypatch.setattr(
        study_module, "first_choices", lambda *given: replace(first_choices(*given), features=("Spend",))
    )
    monkeypatch.setattr(coefficients, "_worth_offering", lambda *_: ["Member"])
    monkeypatch.setattr(segments, "default_k", lambda _: 7)


def test_a_later_releases_guesses_do_not_change_what_was_seen_until_what_they_follow_is_changed(monkeypatch):
    seen = study(visits(0))
    before = CoefficientsView(seen).categories, SegmentsView(seen).k
    guessing_otherwise(monkeypatch)
    assert (study(visits(0)).target(), before[0]) == ("Age", ["Store", "Plan", "Member"])
    reopened = through_a_project(seen)
    assert reopened.settings == {} and CoefficientsView(reopened).result().original.slopes.tolist() == SLOPES
    for harmless in ({}, {"scaler": "robust"}, {"target": "Sales"}, {"units": {"Spend": "$"}}):
        changed = through_a_project(reopened.choosing(harmless))
        assert (CoefficientsView(changed).categories, SegmentsView(changed).k) == before
    changed = reopened.choosing({"target": "Rating"})
    assert (changed.plan().features, CoefficientsView(changed).categories, SegmentsView(changed).k) == (
        ("Spend",),
        ["Member"],
        7,
    )


@pytest.mark.parametrize(
    ("data", "then"),
    [
        (LINES, {"decimal": ".", "date_order": "month-first"}),
        (b"who,x,y\nA,1,4\nB,2,9\nC,5,2\nTotal,8,15\nD,3,3\nE,9,1\n", {"keep_rows": [5]}),
        (LINES, {"drop_rows": [4], "last_row": 5}),
        (LINES, {"header_row": 3}),
        (workbook(a=[["x", "y"], [1, 2], [4, 3], [9, 7]], b=[["z"], [5], [6]]), {"sheet": "b"}),
    ],
)
def test_the_table_is_read_as_it_was_once_found(data, then):
    """Overrides stand in for the earlier release's guesses, and are then taken away."""
    earlier = Upload("a", data, then).read()
    assert not earlier.table.frame.equals(Upload("a", data).read().table.frame)
    found = json.loads(json.dumps(found_table.found_in(earlier)))
    now = found_table.read_as_found(Upload("a", data), found)
    assert now.table.frame.equals(earlier.table.frame) and not now.upload.overrides
    assert now.original.cells().equals(earlier.original.cells()) and not found_table.notes_on(now, found)


def test_roles_and_units_are_as_they_were_and_what_cannot_be_is_said():
    saved = Saved.of(SEEN)
    columns = saved.found["columns"]
    columns = {**columns, "Age": {**columns["Age"], "role": "category", "unit": "years"}}
    opened = replace(saved, found={**saved.found, "columns": columns}, defaults={}).opened_on(study(visits(0)))
    assert (opened.study.roles()["Age"], opened.study.units()["Age"], opened.notes) == ("category", "years", [])
    columns["Spend"] = {**columns["Spend"], "kind": "text"}
    opened = replace(saved, found={**saved.found, "columns": columns}).opened_on(study(visits(0)))
    assert [note.code for note in opened.notes if "Spend" in note.message] == ["read-differently"]


def test_format_2_held_categories_where_its_features_are_the_first_guesses_and_offers_the_other():
    written = {"features": list(SEEN.plan().features), "target": "Sales"}
    slide = {"finding": "coefficients", "settings": written}
    opened = stored_earlier(study(visits(0)), 2, {**written, "briefing.slides": [slide]})

    def held(chosen):
        return [CoefficientsView(own).categories for own in (chosen, planned_slides(chosen)[0].study_for(chosen))]

    assert held(opened.study) == [["Store", "Plan", "Member"]] * 2 and opened.notes == [opened.other_reading.note]
    assert held(opened.study.choosing(opened.other_reading.settings_for(opened.study))) == [[], []]
    chosen = stored_earlier(study(visits(0)), 2, {"features": ["Age"], "target": "Sales"})
    assert CoefficientsView(chosen.study).categories == [] and "Plan" in chosen.other_reading.categories


@pytest.mark.parametrize(
    ("version", "stored", "expected"),
    [
        (0, {"scaler": "robust"}, {"scaler": "robust", "rankings.scaler": "robust"}),
        (0, {"features": ["Age"]}, {"features": ["Age"], "coefficients.categories": []}),
        (2, {"rankings.directions": {"Age": "up", "Sales": "down"}}, {"rankings.directions": {"Age": "up"}}),
        (1, {"scalers.column": "Age", "whatif.value": 2000}, {"scalers.column": "Age", "whatif.typed.Age": 2000}),
        (2, {"briefing.slides": [{"finding": "row", "settings": {}}]}, {"briefing.rows": True}),
        (2, {"calculator.Mean": 40}, {"calculator.Mean": 40, "calculator.SD": 8, "calculator.Value to scale": 36}),
    ],
)
def test_what_an_earlier_format_left_unsaid_is_written_down(version, stored, expected):
    opened = stored_earlier(study(visits(0)), version, stored)
    assert expected.items() <= opened.study.settings.items() and "calculator.Median" not in opened.study.settings
    assert "setting-ignored" not in {note.code for note in opened.notes}


def test_project_2_and_settings_3_open_whole():
    project = open_path(ROOT / "tests/keeping/project-version-2.samescale")
    settings_3 = (ROOT / "tests/keeping/settings-version-3.json").read_bytes()
    loaded, notes = open_study(project.study.source.upload, None, settings_3, None)
    assert not project.notes and {note.severity for note in notes} <= {"info"}
    for opened in (project.study, loaded):
        assert opened.settings == json.loads(settings_3)["settings"] and len(opened.rows()) == 59
        assert (opened.target(), CoefficientsView(opened).categories) == ("Sales", ["Plan"])
        assert "Core" in SegmentsView(opened).names()
    drift = planned_slides(project.study)[-1].study_for(project.study)
    assert (len(RecipeView(drift).batch().rows), len(RecipeView(project.study).batch().rows)) == (30, 40)
