"""Past the server's budget, a new upload is refused with the size that would fit, and nothing is lost."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest

from pages._ui import state
from pages._ui.session import copies
from samescale.keeping import budget, host
from samescale.notes import InputError
from samescale.study.source import Upload
from tests.app.driver import App
from tests.support import random_table


@pytest.fixture
def one_megabyte(monkeypatch):
    ledger = budget.Ledger()
    for module in (state, copies):
        monkeypatch.setattr(module, "LEDGER", ledger)
    monkeypatch.setattr(budget, "_SERVER", 0)
    for name in ("_MOST_SAMPLED", "_SAMPLED_BYTES_A_CELL", "_BYTES_A_ROW"):
        monkeypatch.setattr(budget, name, 0)
    monkeypatch.setattr(budget, "_BYTES_A_CELL", 24)
    monkeypatch.setenv(budget.SETTING, "1")
    return ledger


def rows_open(app):
    return len(app.desk.source.table.frame)


def ones(rows):
    """It packs into next to nothing."""
    return pd.DataFrame(np.arange(rows * 20).reshape(rows, 20) % 7, columns=list("abcdefghijklmnopqrst"))


def test_a_second_visitor_waits_until_the_first_has_made_room(one_megabyte):
    first = App().upload(random_table(0, 3_400))
    second = App()
    before = rows_open(second)
    assert rows_open(second.upload(random_table(1, 3_500))) == before and "server-full" in second.codes
    assert rows_open(first.upload(random_table(2, 3_600))) == 3_600  # in place of its own
    first.click("forget")
    assert rows_open(second.upload(random_table(1, 3_500))) == 3_500


@pytest.mark.parametrize(
    "pack", [pd.DataFrame.to_parquet, lambda frame: gzip.compress(frame.to_csv(index=False).encode())]
)
def test_a_packed_table_is_counted_by_its_cells_and_the_size_that_is_offered_fits(one_megabyte, pack):
    def read(rows):
        with one_megabyte.admitting(upload := Upload("packed", pack(ones(rows)))):
            return upload.read()

    with pytest.raises(InputError) as refusal:
        read(10_000)
    offered = int(re.search(r"About ([\d,]+) of its 10,000 rows", str(refusal.value))[1].replace(",", ""))
    assert refusal.value.note.code == "too-large-for-server" and len(read(offered).table.frame) > 1_000


def test_a_batch_is_counted_too(one_megabyte):
    app = App().upload(ones(100)).open("recipe").set("recipe.batch", "upload")
    app.upload(ones(10_000).to_parquet(), "next.parquet", "upload-batch")
    assert "too-large-for-server" in app.codes and not app.desk.work.files


def test_files_that_arrive_together_count_before_they_are_read(one_megabyte):
    first, second = (Upload("rows.csv", ones(1_500).to_csv(index=False).encode()) for _ in range(2))
    with one_megabyte.admitting(first):
        first.read()
        with pytest.raises(InputError) as refusal, one_megabyte.admitting(second):
            second.read()
    assert refusal.value.note.code == "server-full"


@pytest.mark.parametrize(
    ("limit", "on_cloud", "megabytes"), [("max", True, 690), (str(2**30), True, 1_024), (str(2**29), False, 512)]
)
def test_the_budget_is_the_containers_or_else_the_small_cloud_machines(
    tmp_path, monkeypatch, limit, on_cloud, megabytes
):
    (tmp_path / "pods/ours").mkdir(parents=True)
    (tmp_path / "pods/memory.max").write_text(limit)
    (tmp_path / "own").write_text("0::/pods/ours\n")
    monkeypatch.setattr(host, "_GROUPS", tmp_path)
    monkeypatch.setattr(host, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(host, "_CLOUD_FOLDER", tmp_path if on_cloud else tmp_path / "absent")
    assert host.memory_of_the_host.__wrapped__() == megabytes * 2**20


def test_the_largest_file_follows_from_the_memory(monkeypatch):
    monkeypatch.setenv(budget.SETTING, "690")
    assert 20 < budget.largest_file() < 50
    monkeypatch.setenv(budget.SETTING, "8000")
    assert budget.largest_file() == 200
