"""Synthetic tables in which the truth is known."""

import numpy as np
import pandas as pd

from samescale.questions.coefficients.view import CoefficientsView
from tests.support import study


def view_of(frame, **settings):
    return CoefficientsView(study(frame, **settings))


def lines_of(frame, **settings):
    return [line.name for line in view_of(frame, **settings).ranking.lines]


def yes_with(chances, draw):
    return np.where(draw.random(len(chances)) < chances, "Yes", "No")


def spenders(seed=0, blank=0.3, rows=1_000):
    """Spend depends on income alone, which goes with age and has gaps."""
    draw = np.random.default_rng(seed)
    age = draw.uniform(20, 70, rows).round(1)
    income = 1_000 * age + draw.normal(0, 8_000, rows)
    frame = pd.DataFrame({"age": age, "income": income, "spend": 0.002 * income + draw.normal(0, 5, rows)})
    frame.loc[draw.permutation(rows)[: round(blank * rows)], "income"] = np.nan
    return frame


def staff(seed=0, rows=1_500, columns=23):
    """Night shifts triple the rate of leaving."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.normal(50, 10, (rows, columns)).round(1)).add_prefix("measure ")
    frame["Night shift"] = yes_with(np.full(rows, 0.28), draw)
    return frame.assign(Left=yes_with(np.where(frame["Night shift"] == "Yes", 0.3, 0.1), draw))


def machines(chance, seed=0, rows=3_000):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"Load": draw.normal(35, 7, rows).round(2), "Speed": draw.normal(100, 9, rows).round(1)})
    return frame.assign(Failed=yes_with(chance(frame["Load"].to_numpy()), draw))


def panel(seed=0, count=45, weeks=30):
    """The slope of x is 2 within a store, and large stores have a low x. Size never varies within one."""
    draw = np.random.default_rng(seed)
    store, level, size = np.repeat(np.arange(count), weeks), draw.normal(size=count), draw.normal(size=count)
    x = 3 * level[store] + draw.normal(size=len(store))
    y = 2 * x - 20 * level[store] + 15 * size[store] + draw.normal(size=len(store))
    return pd.DataFrame({"Store": [f"S{number}" for number in store], "x": x, "size": size[store], "y": y})
