import numpy as np
import pandas as pd
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from tests.app.driver import App
from tests.assertions import codes, note, numbers
from tests.support import random_table


def test_one_changed_cell_of_a_large_upload_changes_the_results():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"spend": draw.normal(500, 50, 120_000).round(2), "orders": draw.poisson(9, 120_000)})
    frame["target"] = (2 * frame["spend"] + draw.normal(0, 10, len(frame))).round(2)
    app, said = App(), []
    for cell in (500.0, 987_654.0):
        frame.loc[77_777, "spend"] = cell
        app.upload(frame)
        panels = {"data": "spreads", "scalers": "column", "coefficients": "terms"}
        said.append([app.open(page).headline(panel) for page, panel in panels.items()])
    assert all(before != after for before, after in zip(*said, strict=True))
    assert "987,654" in said[1][1]


def test_a_large_table_is_checked_as_a_whole_on_request():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 2)) * [1, 50], columns=["a", "b"])
    app = App().upload(frame).open("neighbours")
    assert 60_000 in numbers(" ".join(app.sections["row"].method)) and "table" not in app.sections
    assert "sampled" in codes(app.set("neighbours.tab", "table").sections["table"])
    assert app.numbers("table")[0] == numbers(note(app, "sampled").message)[0] < 60_000


def test_streamlit_keeps_no_copy_of_an_upload(monkeypatch):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda self, session, file: removed.append(file))
    App().upload(random_table(0)).open("scalers").upload(random_table(1))
    assert len(set(removed)) == 2
