"""Names follow their segments, and tables show the columns that were changed."""

import numpy as np
import pandas as pd
import pytest

from samescale.catalogue import SETTINGS
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.segments.names import carried_over
from samescale.questions.segments.view import SegmentsView
from samescale.study.study import Study
from samescale.study.validation import to_hand_on
from tests.support import named, sample, stored_earlier, study, through_a_settings_file, with_settings


def names_by_row(some):
    view = SegmentsView(some)
    return pd.Series(view.names())[view.segmentation().labels].to_numpy()


@pytest.mark.parametrize("change", [{"scaler": "minmax"}, {"segments__weights": {"Alcohol": 1.5}}, {"seed": 3}])
def test_names_survive_a_small_change_also_in_a_settings_file(change):
    before = named(study(sample("wine")), Red=1, White=2, Rosé=3)
    after = with_settings(before, **change)
    saved, notes = through_a_settings_file(after)
    assert not notes and np.mean(names_by_row(before) == names_by_row(saved)) > 0.9


def test_a_name_goes_to_its_rows_and_not_to_its_number():
    old, new = np.repeat([0, 1, 2], 6), np.array([1] * 6 + [0] * 6 + [2, 2, 3, 3, 4, -1])
    naming = carried_over({"Segment 1": "A", "Segment 2": "B", "Segment 3": "C"}, old, new)
    assert (naming.given, naming.unmatched) == ({"Segment 2": "A", "Segment 1": "B"}, ("C",))


def test_names_hold_for_the_same_rows_in_another_order_and_not_for_other_rows():
    wine = sample("wine")
    before = named(study(wine), Red=1)
    for frame, kept in ((wine[::-1], True), (wine[40:], False)):
        assert SegmentsView(Study(study(frame).source, before.settings)).is_named() == kept


def test_names_saved_by_the_first_release_find_their_segments():
    # Written by that release, whose Segment 2 had 123 rows, all Gentoo.
    settings = {"segments.k": 3, "segments.names.9a90554eac4a": {"Segment 2": "Gentoo"}}
    penguins = sample("penguins")
    found = names_by_row(stored_earlier(study(penguins), 1, {**settings, "target": ""}).study)
    assert np.mean((found == "Gentoo") == (penguins["Species"] == "Gentoo")) > 0.98


def test_tables_show_the_columns_that_were_changed_or_weighted():
    wine, faint = sample("wine"), {"Hue": 0.01}
    plain = study(wine, neighbours__weights=faint, segments__weights=faint, segments__index__size=faint)
    changed = with_settings(plain, neighbours__units="Ash", neighbours__factor=0.001)
    assert {"Hue", "Ash × 0.001"} <= set(NeighboursView(changed).one_row()["raw"].header)
    segments = SegmentsView(plain)
    assert "Hue" in segments.comparison()["movers"].header
    assert all("Hue" in [row[0] for row in card.rows] for card in segments.cards()["cards"].blocks)


def test_names_survive_when_a_chosen_feature_has_since_become_an_identifier():
    chosen = {"features": ["Spend", "Orders", "Average discount"], "roles": {"Average discount": "identifier"}}
    after = with_settings(named(study(sample("shop"), **chosen), Quiet=1), scaler="robust")
    handed_on = Study(after.source, to_hand_on(after, SETTINGS))
    assert ["Quiet" in SegmentsView(side).names() for side in (after, handed_on)] == [True, True]


def test_names_come_from_the_set_on_screen_and_not_from_an_abandoned_trial():
    five = named(study(sample("wine"), segments__k=5), A=1, B=2, C=3, D=4, E=5)
    trial = SegmentsView(six := with_settings(five, segments__k=6))
    back = with_settings(six.choosing(trial.named({**trial.naming().given, "Segment 1": "Trial"})), segments__k=5)
    assert SegmentsView(back).names() == list("ABCDE")
    names = SegmentsView(with_settings(back, segments__weights={"Alcohol": 1.3})).names()
    assert "Trial" not in names and names[0] == "A"
