from samescale.display.html import grid_html
from samescale.display.section import Grid


def test_only_a_table_too_wide_for_a_phone_is_marked_wide():
    def is_wide(columns):
        return 'class="grid wide"' in grid_html(
            Grid("", ["Name", *["Mass"] * columns], [["Ann", *["1,234"] * columns]])
        )

    assert not is_wide(3)
    assert is_wide(8)


def test_a_heading_cannot_break_out_of_its_cells():
    html = grid_html(Grid("", ['"><b>'], [["1"]]))
    assert 'data-heading="&quot;&gt;&lt;b&gt;"' in html and "<b>" not in html
