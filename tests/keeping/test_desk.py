"""Nothing that was chosen is lost."""

from dataclasses import replace

import pytest

import samescale as ss
from samescale.briefing.contents import compose
from samescale.briefing.outline import planned_slides, with_view_added
from samescale.keeping.desk import Desk
from samescale.keeping.settings_file import disclosures
from samescale.preparing.steps.documents import step_document
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.scalers.view import ScalersView
from samescale.questions.shape.editing import with_step_replaced
from samescale.study.memo import Memo
from samescale.study.settings import TARGET
from samescale.study.source import Upload
from tests.support import houses, study, through_a_project, visits, workbook

RUN = Memo()
RATIO = ss.Calculate("Rate", "ratio", ["Sales", "Age"])


def desk_with(frame):
    desk = Desk()
    desk.open(study(frame))
    return desk


def choose(desk, settings):
    desk.change(settings={**desk.work.settings, **settings})


def add(desk, step):
    desk.change_steps([*desk.study(RUN).steps(), step], {}, RUN)


def reloaded(desk):
    again = Desk()
    again.resume(desk.kept)
    return again


def as_file(frame, name):
    return Upload(name, frame.to_csv(index=False).encode())


def test_undo_takes_only_the_step_and_it_and_redo_outlast_a_reload():
    desk = desk_with(visits(0))
    add(desk, ss.Keep("Age", ">", 30))
    since = {"target": "Spend", "units": {"Spend": "$"}, "scaler": "per-column", "per_column": {"Age": "robust"}}
    choose(desk, since)
    (desk := reloaded(desk)).undo(RUN)
    assert desk.work.settings == since
    (desk := reloaded(desk)).redo(RUN)
    assert desk.study(RUN).steps() == [ss.Keep("Age", ">", 30)] and since.items() <= desk.work.settings.items()


def test_undo_puts_chosen_features_back_as_they_were():
    desk = desk_with(visits(0))
    choose(desk, {"features": ["Rating", "Age"]})
    add(desk, ss.Calculate("Cents", "unit", ["Spend"], factor=100))
    assert desk.study(RUN).plan().features == ("Rating", "Age", "Cents")
    desk.undo(RUN)
    assert desk.work.settings == {"features": ["Rating", "Age"]}


def test_a_calculated_target_follows_its_new_name_and_outlasts_a_roll_up():
    desk = desk_with(visits(0))
    add(desk, RATIO)
    choose(desk, {"target": "Rate", "units": {"Rate": "$"}, "features": ["Spend"]})
    desk.change_steps(*with_step_replaced(desk.study(RUN), 0, [ss.Calculate("Pace", "ratio", RATIO.columns)]), RUN)
    steps = desk.study(RUN).steps()
    add(desk, ss.RollUp("Store", {"Total": ("Sales", "sum"), "Oldest": ("Age", "max")}))
    choose(desk, {"target": "Total"})
    desk.open(through_a_project(desk.study(RUN)))
    desk.change_steps(steps, {}, RUN)
    after = desk.study(RUN)
    assert (after.target(), after.units()["Pace"], after.plan().features) == ("Pace", "$", ("Spend",))
    desk.undo(RUN)
    assert desk.study(RUN).target() == "Total"


def test_a_chosen_row_stays_that_row_through_a_filter():
    frame = visits(0)
    desk = desk_with(frame)
    choose(desk, {"neighbours.row": int(frame["Age"].idxmax())})
    add(desk, ss.Keep("Age", ">", 50))
    view = NeighboursView(desk.study(RUN))
    assert view.dataset.label(view.row) == frame["Name"][frame["Age"].idxmax()]


@pytest.mark.parametrize("rolled", [False, True])
def test_a_row_that_is_left_out_stays_that_row_when_an_earlier_line_is_dropped(rolled):
    frame = visits(0).assign(Spend=lambda rows: rows["Spend"].mask(rows.index == 40, 90_000))
    desk = desk_with(frame)
    if rolled:
        add(desk, ss.RollUp("Name", {"Spend": ("Spend", "sum"), "Age": ("Age", "max")}))
    view = ScalersView(desk.study(RUN))
    (step,), label = view.steps_to_leave_out(view.setters()[0]), view.values_that_set_the_ruler()["exhibit"].rows[0][1]
    add(desk, step)
    desk.correct({"drop_rows": [3]})
    left = set(desk.study(RUN).rows()["Name"])
    assert label.startswith("Person 40x") and set(frame["Name"]) - left == {"Person 1x", "Person 40x"}
    desk.open_table(as_file(frame[::-1], "next.csv").read())
    assert len(desk.study(RUN).rows()) == len(frame) and not desk.study(RUN).shaped().faults


def test_a_table_with_slides_is_set_aside_for_another_and_comes_back_after_a_reload():
    desk = desk_with(houses())
    choose(desk, with_view_added(desk.study(RUN), "spreads"))
    deck = desk.work.settings
    assert [note.code for note in desk.open_table(as_file(houses(90), "june.csv").read())] == ["slides-stay"]
    desk.open_table(as_file(visits(0), "visits.csv").read())
    desk = reloaded(desk)
    desk.go_back_to(desk.kept.set_aside[1])
    assert desk.work.settings == deck and [work.table.name for work in desk.kept.set_aside] == [
        "visits.csv",
        "june.csv",
    ]


def test_untouched_tables_make_way_before_one_with_choices():
    desk = desk_with(houses())
    choose(desk, {"target": "Noise"})
    notes = [note for rows in range(20, 26) for note in desk.open_table(as_file(visits(0, rows), f"{rows}").read())]
    assert not notes and [work.table.name for work in desk.kept.set_aside] == ["24", "23", "upload.csv"]


def test_each_sheet_is_as_it_was_left():
    rows = [["x", "y"], *([n, n * n % 7] for n in range(12))]
    desk = Desk()
    desk.open_table(Upload("book.xlsx", workbook(First=rows, Second=[["a", "b"], *rows[1:9]])).read())
    desk.correct({"sheet": "Second"})
    desk.correct({"sheet": "Second", "drop_rows": [3]})
    choose(desk, chosen := {"target": "b", "units": {"b": "kg"}})
    desk.correct({"sheet": "First"})
    assert (len(desk.source.table.frame), desk.work.settings) == (12, {})
    (desk := reloaded(desk)).correct({"sheet": "Second"})
    assert (len(desk.source.table.frame), desk.work.settings) == (7, chosen)
    desk.undo_correction()
    assert (len(desk.source.table.frame), desk.work.settings) == (8, chosen)


def test_a_drift_slide_keeps_its_batch_until_that_is_forgotten():
    desk = desk_with(houses())
    desk.hold("batch", may := as_file(houses().assign(Area=lambda rows: rows["Area"] + 2_000), "may.csv"))
    choose(desk, {"recipe.batch": "upload"})
    choose(desk, with_view_added(desk.study(RUN), "drift"))
    (before,) = compose(desk.study(RUN)).findings
    for name in ("june.csv", "july.csv"):
        desk.hold("batch", as_file(houses(), name))
    (after,) = compose(through_a_project(desk.study(RUN))).findings
    assert (
        (after.title, after.topic) == (before.title, before.topic)
        and "Area" in after.title
        and "may.csv" in after.topic
    )
    assert sorted(file.name for file in desk.work.files.values()) == ["july.csv", "may.csv"]
    desk.forget(may.data)
    briefing = compose(desk.study(RUN))
    assert not briefing.findings and len(briefing.left_out) == 1


def test_letting_go_of_a_copy_leaves_the_open_table_and_its_slides():
    desk = desk_with(visits(0))
    desk.open(desk.study(RUN).choosing({"scaler": "robust"}))
    choose(desk, with_view_added(desk.study(RUN), "spreads"))
    desk.hold("batch", as_file(visits(0), "again.csv"))
    assert desk.let_go(desk.kept.set_aside[0]) == desk.let_go(desk.work.files["batch"]) == []
    assert (desk.kept.set_aside, desk.work.files, len(desk.work.settings["briefing.slides"])) == ((), {}, 1)


def test_a_slide_stays_about_its_row_through_a_correction_or_goes_aloud():
    def about():
        slides = planned_slides(desk.study(RUN))
        return [
            own.dataset().label(own.settings["neighbours.row"])
            for own in (slide.study_for(desk.study(RUN)) for slide in slides)
        ]

    desk = desk_with(visits(0))
    choose(desk, {"neighbours.row": 20})
    choose(desk, with_view_added(desk.study(RUN), "row"))
    name, line = about(), int(desk.source.table.lines[20])
    assert desk.correct({"drop_rows": [3]}) == [] and about() == name
    assert [note.code for note in desk.correct({"drop_rows": [3, line]})] == ["slides-gone"]
    desk.undo_correction()
    desk.undo_correction()
    assert about() == name


def test_undoing_a_correction_does_not_bring_back_a_step_that_was_removed_since():
    desk = desk_with(visits(0))
    add(desk, ss.Keep("Age", ">", 30))
    desk.correct({"missing_values": [-200]})
    desk.change_steps([], {}, RUN)
    desk.undo_correction()
    assert desk.study(RUN).steps() == []


def test_a_loaded_target_outlasts_a_correction():
    desk, plain = Desk(), study(visits(0))
    desk.open(replace(plain, snapshot={"target": plain.guess(TARGET, "Age")}))
    desk.correct({"missing_values": [-200]})
    assert desk.study(RUN).target() == "Age"


def test_a_slide_keeps_the_noun_of_its_own_rows():
    desk = desk_with(visits(0))
    choose(desk, {"row_noun": "visits"})
    choose(desk, with_view_added(desk.study(RUN), "spreads"))
    add(desk, ss.RollUp(["Store"], {"Takings": ("Sales", "sum")}))
    choose(desk, {"row_noun": "stores"})
    assert planned_slides(desk.study(RUN))[0].study_for(desk.study(RUN)).row_noun() == "visits"


def test_a_target_that_is_renamed_behind_a_roll_up_comes_back():
    desk, roll_up = desk_with(visits(0)), ss.RollUp(["Store"], {"Takings": ("Sales", "sum")})
    add(desk, RATIO)
    choose(desk, {"target": "Rate"})
    add(desk, roll_up)
    for steps in ([replace(RATIO, name="Pace"), roll_up], [replace(RATIO, name="Pace")]):
        desk.change_steps(steps, {}, RUN)
    assert desk.study(RUN).target() == "Pace"


@pytest.mark.parametrize("steps", [None, 5, "x", [1]])
def test_a_name_in_any_kept_step_is_disclosed_whatever_else_the_settings_hold(steps):
    named = step_document(ss.Keep("Name", "!=", "Person 7"))
    edited = study(visits(0), briefing__slides=[{"finding": "spreads", "settings": {"steps": steps}}])
    assert disclosures(edited) == []
    assert disclosures(edited.choosing({"segments.found_under.a": {"steps": [named]}}))
