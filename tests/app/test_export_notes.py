"""The Recipe page says what each export cannot do with the file."""

from tests.app.driver import App
from tests.assertions import assert_states, codes, note
from tests.support import workbook

ROWS = [["Shop", "Paid", "Wait"], *([f"s{n}", n * n + 0.5, f"{n}:{10 + n}"] for n in range(12)), ["Total", 512, ""]]


def test_each_export_has_its_own_notes():
    app = App().upload("\n".join(",".join(map(str, row)) for row in ROWS).encode(), "a.csv").open("recipe")
    assert "script-rows" in codes(app)
    app.set("recipe.export", "sql")
    assert_states(note(app, "must-be-numeric"), "“Wait”")
    assert_states(note(app, "rows-not-set-aside"), 2, 13)
    assert "script-rows" not in codes(app)
    assert {"must-be-numeric", "rows-not-set-aside"} <= codes(app.set("recipe.export", "excel"))


def test_the_script_is_said_not_to_read_a_workbook():
    assert "script-format" in codes(App().upload(workbook(Sheet=ROWS), "a.xlsx").open("recipe"))
