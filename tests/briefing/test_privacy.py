"""What is said to hold no rows names none."""

import pytest

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.outline import with_view_added
from samescale.catalogue import SETTINGS
from samescale.cli import main
from samescale.keeping import settings_file
from samescale.questions.coefficients.view import CoefficientsView
from samescale.questions.scalers.view import ScalersView
from samescale.questions.shape.editing import with_steps_changed
from samescale.recipe.exports import python, sql
from samescale.recipe.format import to_json
from samescale.recipe.page.view import RecipeView
from tests.support import houses, named, slides, stores, study, visits


def everything_said(briefing):
    pages = [(page.title, page.brief.lines, page.brief.cautions, page.brief.workings) for page in briefing.findings]
    drawn = [getattr(own, "frames", own) for page in briefing.findings for own in page.brief.exhibits]
    tables = [frame.to_csv() for own in drawn if isinstance(own, dict) for frame in own.values()]
    return repr([briefing.source, briefing.summary, briefing.method, pages, drawn, tables])


def with_a_row_left_out(frame, **settings):
    view = ScalersView(chosen := study(frame, **settings))
    steps, name = view.steps_to_leave_out(view.setters()[0]), view.values_that_set_the_ruler()["exhibit"].rows[0][1]
    return with_steps_changed(chosen, steps, {}, SETTINGS), name


def test_a_row_that_is_left_out_is_named_nowhere_and_is_left_out_of_the_fit(tmp_path):
    chosen, name = with_a_row_left_out(
        frame := visits(0).assign(Spend=lambda rows: rows["Spend"].mask(rows.index == 40, 90_000)),
        neighbours__row__label="Person 7x",
        rankings__search="Person 8",
    )
    contents, _ = RecipeView(chosen).fitted()
    handed_on = [
        to_json(contents),
        sql.sql_export(contents, "duckdb", "t").text,
        python.python_script(contents),
        saved := settings_file.to_json(chosen.choosing(with_view_added(chosen, "row"))),
        WRITERS[".html"](compose(chosen.choosing({"briefing.slides": slides("spreads")}))).decode(),
    ]
    assert name.startswith("Person") and not any("Person" in text for text in handed_on)
    (tmp_path / "settings.json").write_text(saved)
    for rows, expected in ((frame, frame[frame["Name"] != name]), (frame[::-1], frame)):
        rows.to_csv(tmp_path / "rows.csv", index=False)
        arguments = [tmp_path / "rows.csv", "--settings", tmp_path / "settings.json", "-o", tmp_path / "r.json"]
        assert main(["fit", *map(str, arguments)]) == 0
        assert ss.Recipe.load(tmp_path / "r.json").parameters["centre"]["Spend"] == pytest.approx(
            expected["Spend"].mean()
        )


def test_a_slide_that_names_rows_turns_the_switch_on_and_with_it_off_no_slide_names_one():
    chosen = study(visits(0), within={"group": "Plan", "columns": ["Age"], "scaler": "standard"})
    chosen = with_steps_changed(chosen, [ss.Keep("Name", "!=", "Person 3x")], chosen.settings["within"], SETTINGS)
    for name in all_findings().keys() - {"models"}:
        chosen = chosen.choosing(with_view_added(chosen, name))
    assert chosen.settings["briefing.rows"] and "Person" in everything_said(compose(chosen))
    closed = compose(chosen.choosing({"briefing.rows": False}))
    assert len(closed.findings) > 15 and "Person" not in everything_said(closed)
    assert settings_file.disclosures(chosen) and not settings_file.disclosures(study(visits(0)))


def test_a_briefing_gives_no_figure_for_a_level_of_under_five_rows():
    frame = visits(0)
    frame.loc[:2, ["Plan", "Sales"]] = [["secret", 900 + 3 * row] for row in range(3)]
    findings = slides("coefficients", "effect-shape", "effect-groups", "equation")
    chosen = study(frame, coefficients__categories=["Plan"], coefficients__focus="Plan", briefing__slides=findings)
    assert "Plan: secret" in [term.name for term in CoefficientsView(chosen).result().terms]
    briefing = compose(chosen)
    assert len(briefing.findings) == 4 and "secret" not in everything_said(briefing)


@pytest.mark.parametrize(
    ("chosen", "warned"),
    [
        (lambda: study(houses(30)), False),
        (lambda: study(houses(29)), True),
        (lambda: study(houses(), scaler="quantile-uniform"), True),
        (lambda: named(study(houses().assign(Area=[1e6, 1e6, *range(198)]), segments__k=3), Big=1), True),
        (
            lambda: study(visits(0), steps=[{"kind": "keep", "column": "Name", "test": "!=", "value": "Person 3x"}]),
            True,
        ),
    ],
)
def test_a_recipe_that_amounts_to_rows_says_so(chosen, warned):
    assert [note.code for note in RecipeView(chosen()).disclosures()] == ["holds-rows" if warned else "no-rows-held"]


def test_effects_by_person_wait_for_identifiers_to_be_allowed():
    frame = stores(0).rename(columns={"Store": "Patient ID"})
    chosen = study(frame, target="y", coefficients__groups="Patient ID", briefing__slides=slides("effect-groups"))
    assert not compose(chosen).findings and compose(chosen.choosing({"briefing.rows": True})).findings
