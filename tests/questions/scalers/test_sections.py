"""What the Scalers page says and shows for a table and its settings."""

import pandas as pd
import pytest

from samescale.briefing.all_findings import all_findings
from samescale.questions.scalers.view import ScalersView
from tests.assertions import numbers
from tests.support import study


def test_the_most_extreme_row_is_named_on_the_page_but_not_in_a_briefing():
    asking = study(pd.DataFrame({"name": ["Mars", "Jupiter", "Venus", "Earth"], "mass": [0.6, 1898, 4.9, 6]}))
    assert "(Jupiter)" in ScalersView(asking).one_column()["legend"].text
    assert "Jupiter" not in repr(all_findings()["column"].work_out(asking))


def test_an_extreme_value_that_rows_share_is_not_pinned_on_one():
    assert numbers(ScalersView(study(pd.DataFrame({"x": [-212] * 3 + [5, 6, 7, 8]}))).one_column()["legend"].text) == [
        3
    ]


def test_an_extreme_rows_number_is_not_mistaken_for_its_value():
    frame = pd.DataFrame({"Order": [1, 2, 3, 4], "mass": [0.6, 1898, 4.9, 6]})
    assert "(Order 2)" in ScalersView(study(frame)).one_column()["legend"].text


@pytest.mark.parametrize("change", ["add", "move", "remove"])
def test_the_extreme_value_table_has_no_empty_column(change):
    grid = ScalersView(study(pd.DataFrame({"x": [20, 22, 24, 25, 26, 28, 30, 225]}), whatif__change=change)).what_if()
    assert "–" not in grid["refits"].rows[0] and len(grid["refits"].rows[0]) == len(grid["refits"].header)
