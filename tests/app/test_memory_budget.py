"""Past the server's budget, a new upload is refused and nothing is lost."""

import pytest

from pages._ui import state, widgets
from samescale.study import budget
from tests.app.driver import App
from tests.support import random_table


@pytest.fixture(autouse=True)
def room_for_one_table(monkeypatch):
    """Each of these tables counts for between a half and the whole of 1 MB."""
    ledger = budget.Ledger()
    for module in (state, widgets):
        monkeypatch.setattr(module, "LEDGER", ledger)
    monkeypatch.setattr(budget, "_SERVER", 0)
    monkeypatch.setenv(budget.SETTING, "1")


def rows_open(app):
    return len(app.desk.source.table.frame)


def test_a_second_visitor_waits_until_the_first_has_made_room():
    first = App().upload(random_table(0, 2_400))
    second = App()
    before = rows_open(second)
    assert rows_open(second.upload(random_table(1, 2_500))) == before and second.at.warning
    assert rows_open(first.upload(random_table(2, 2_600))) == 2_600  # in place of its own
    first.click("forget")
    assert rows_open(second.upload(random_table(1, 2_500))) == 2_500


def test_files_that_arrive_together_count_before_they_are_read():
    ledger = budget.Ledger()
    with ledger.room_for(bytes(150_000)), pytest.raises(budget.InputError) as refusal, ledger.room_for(bytes(150_000)):
        pass
    assert refusal.value.note.code == "server-full"
    with ledger.room_for(bytes(9_000_000)):  # alone, whatever its size
        pass
