import pytest

from samescale.cli import main
from tests.app.driver import App
from tests.support import sample


def test_the_reading_is_listed_and_can_be_overridden():
    app = App().upload(b"Sales report\nday;amount\n01/02/2025;1,234\n03/04/2025;5,678\n05/06/2025;9\nTotal;15,912\n")
    assert all(phrase in app.text for phrase in ("Sales report", "Total | 15,912", "was read day first", "SD"))
    app.set("reading.open.date_order", "Month first").set("reading.open.decimal", "Point: 1,234.5")
    assert "dates, month first" in app.text
    assert "reads two ways" not in app.text


def test_a_refused_file_is_not_said_to_be_in_use():
    app = App().set("sample", "shop").open("recipe").set("recipe.batch", "upload")
    assert "Not in use: b.csv" in app.upload(sample("shop")[["Spend"]], "b.csv", "upload-batch").text
    assert "In use: c.csv" in app.upload(sample("shop"), "c.csv", "upload-batch").text
    assert "Not in use: r.json" in app.set("recipe.source", "upload").upload(b"a,b", "r.json", "upload-recipe").text


def test_a_missing_file_is_one_line_and_exit_2(capsys):
    assert main(["app", "no-such-file.csv"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        "samescale: “no-such-file.csv” cannot be opened: No such file or directory."
    ]


@pytest.mark.parametrize(
    ("query", "page", "panel", "phrase"),
    [
        ({"leakage.subject": "noise"}, "leakage", "leak", "Yes: selecting features on all rows inflates the score"),
        ({"sample": "houses"}, "leakage", "leak", "Coding a category by all rows' answers (Agent and District) would"),
        ({"neighbours.factor": "1000.0"}, "neighbours", "row", "without scaling, and none with it."),
        ({"neighbours.typing": "true"}, "neighbours", "row", "penguins are matched on Body mass alone"),
        ({"models.view": "lasso"}, "models", "why", "A strict lasso keeps"),
        ({"sample": "hotel"}, "recipe", "drift", "Nightly rate has shifted: its median went from"),
        ({"sample": "hotel"}, "recipe", "refit", "and hide the change."),
        ({"recipe.training": "true"}, "recipe", "drift", "no detectable drift"),
        ({}, "calculator", "calculator", "36 is a z-score of 0.75, 0.5 on the min-max scale and 0.8 on the"),
        ({"calculator.task": "coefficients"}, "calculator", "calculator", "Standardised, Attendance ranks first"),
        ({"calculator.task": "distances"}, "calculator", "calculator", "from Big basket to Frequent"),
    ],
)
def test_a_headline_says_what_was_found(query, page, panel, phrase):
    assert phrase in App({"sample": "penguins", **query}, page).headline(panel)
