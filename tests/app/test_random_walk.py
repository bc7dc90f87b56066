"""Walk the dashboard at random. The driver fails on any exception, and on "nan" or "inf" in a sentence."""

import os
import random

import numpy as np
import pandas as pd
import pytest

from pages._ui.menu import PAGES
from pages._ui.table import samples
from samescale.keeping import project
from samescale.study.memo import Memo
from tests.app.driver import App
from tests.support import AWKWARD_NAMES, awkward_table, random_table

WALKS = int(os.environ.get("SAMESCALE_WALKS", "4"))
STEPS = 70


def awkward_tables():
    draw = np.random.default_rng(0)
    yield awkward_table()
    yield pd.DataFrame({"x": [1, 6]})
    yield pd.DataFrame({"x": [1, 2, 9], "y": [3, 1, 2]})
    yield pd.DataFrame(draw.normal(size=(6, 14))).add_prefix("c").rename(columns={"c0": "target"})
    yield random_table(1, 30).assign(zeros=[0] * 28 + [9, 2500], fee=5, blank=np.nan, label=["a"] * 27 + ["b"] * 3)
    yield pd.DataFrame(
        {"tiny": draw.lognormal(-35, 3, 25), "huge": draw.lognormal(55, 5, 25), "y": draw.normal(size=25)}
    )
    gappy = random_table(2, 50).assign(
        town=draw.choice(["Ely", "Rye", "Wye"], 50), churn=draw.choice(["Yes", "No"], 50)
    )
    yield gappy.assign(day=pd.date_range("2025-01-01", periods=10).repeat(5)).mask(draw.random((50, 6)) < 0.3)
    yield pd.DataFrame({"a": [1, 1, 2, 2] * 10, "b": [-3, 0, 0, 0] * 10, "label": [0, 1] * 20})


def touch_a_control(app, dice):
    kinds = ("selectbox", "multiselect", "button_group", "slider", "select_slider", "toggle", "text_input", "button")
    controls = [control for kind in kinds for control in getattr(app.at, kind) if not control.disabled]
    control = dice.choice(controls)
    if control.type == "button":
        control.click()
    elif control.type == "toggle":
        control.set_value(not control.value)
    elif control.type == "slider":
        control.set_value(dice.randrange(int(control.min), int(control.max) + 1, int(control.step)))
    elif control.type == "text_input":
        control.set_value(dice.choice(["0", "1", "2", "50", "-1", "0,5", "12,000", "", "x", *AWKWARD_NAMES[:3]]))
    elif control.type == "multiselect":
        most = min(len(control.options), control.max_selections or 5)
        control.set_value(dice.sample(control.options, dice.randint(0, most)))
    else:
        control.set_value(dice.choice(control.options))
    return control.key


def reloaded(app):
    """A new session, on all that the old one would save."""
    saved = project.to_bytes(app.desk.study_to_save(Memo()))
    return App().upload(saved, f"saved{project.SUFFIX}")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk_meets_no_fault(seed):
    dice, app, tables, touched = random.Random(seed), App(), list(awkward_tables()), set()
    for _ in range(STEPS):
        roll = dice.random()
        if roll < 0.07:
            app.upload(dice.choice(tables))
        elif roll < 0.09:
            app.open("data").set("sample", dice.choice(list(samples.catalogue())))
        elif roll < 0.11:
            app = reloaded(app)
        if roll < 0.25:
            app.open(dice.choice(list(PAGES)))
        else:
            touched.add(touch_a_control(app, dice))
            app.run()
    assert len(touched) > 10
