"""Tables and shortcuts that several test files share."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from samescale.keeping import project, settings_file
from samescale.keeping.opening import open_upload
from samescale.keeping.saved import Saved
from samescale.preparing.defaults import make_plan
from samescale.preparing.prepare import prepare
from samescale.questions.models.analysis import fill_grid
from samescale.questions.models.kinds import KINDS
from samescale.questions.segments.view import SegmentsView
from samescale.study.source import Upload
from samescale.study.study import Study

ROOT = Path(__file__).resolve().parents[1]
AWKWARD_NAMES = ["a*b*c", "$5-$9", "x.y[0]", 'it\'s "q"\\', "<b>bold</b>", ":red[hot] -> www.example.test", "=1+1"]


def sample(name):
    return pd.read_csv(ROOT / "data" / f"{name}.csv")


def dataset(frame, **choices):
    return prepare(frame, make_plan(frame, **choices), for_model="target" in choices)


def model_grid(frame, target, scalers, models=tuple(KINDS), **choices):
    """As `compare_models` gives it, with its internal fields."""
    *_, finished = fill_grid(dataset(frame, target=target, **choices), scalers, models)
    return finished


def as_written(data):
    """Every cell of a CSV file as text, the header included."""
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def random_table(seed, rows=60):
    """Positive columns of unlike size and shape."""
    draw = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "bell": draw.normal(100, 10, rows) * 10.0 ** draw.integers(-9, 9),
            "tail": draw.lognormal(0, 1, rows) * 10.0 ** draw.integers(-9, 9),
            "visits": 1.0 + draw.poisson(4, rows),
        }
    )


def awkward_table(rows=60):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({name: draw.normal(50, 3**place, rows).round(2) for place, name in enumerate(AWKWARD_NAMES)})
    frame.insert(0, "who", [f"*r{number}* <i>" for number in range(rows)])
    frame["label"] = np.where(frame["a*b*c"] + draw.normal(0, 1, rows) > 50, "**up**", "$do$wn")
    return frame


def workbook(**sheets):
    """The bytes of an xlsx file with these rows on these sheets."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def study(frame, **settings):
    """Settings are written with a double underscore for the dot."""
    source = Upload("upload.csv", frame.to_csv(index=False).encode()).read()
    return Study(source, {name.replace("__", "."): value for name, value in settings.items()})


def with_settings(old, **settings):
    return replace(old, settings={**old.settings, **{name.replace("__", "."): v for name, v in settings.items()}})


def named(plain, **names):
    """The study with names for its segments, stored as the page stores them: named(plain, Big=1)."""
    view = SegmentsView(plain)
    given = {f"Segment {number}": name for name, number in names.items()}
    return plain.choosing(view.named(given))


def through_a_settings_file(before, source=None):
    """The study that its settings give on the same table, or on another, and any notes on that."""
    opened = settings_file.from_json(settings_file.to_json(before).encode()).opened_on(Study(source or before.source))
    return opened.study, opened.notes


def through_a_project(before):
    return open_upload(Upload("work.samescale", project.to_bytes(before))).study


def stored_earlier(plain, version, settings):
    """As a settings file of that format opens on the table."""
    return Saved({}, settings, version=version).opened_on(plain)


def slides(*findings):
    """They follow the pages."""
    return [{"finding": name} for name in findings]


def houses(rows=200):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"Area": draw.integers(600, 3000, rows), "Year built": draw.integers(1900, 2010, rows)})
    frame["Noise"] = draw.normal(size=rows).round(3)
    return frame.assign(Price=(50 * frame["Area"] + 300 * frame["Year built"] + draw.normal(0, 9000, rows)).round())


def leak_free_table(seed, rows=300):
    """Independent rows, with everything that could leak present and harmless."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.normal(size=(rows, 4)) * [1, 10, 100, 1000], columns=list("abcd"))
    frame["y"] = frame["a"] + frame["b"] / 10 + draw.normal(size=rows)
    frame.loc[::9, "c"] = np.nan
    frame["day"] = pd.date_range("2025-01-01", periods=rows)
    return frame.assign(shop=draw.choice([f"s{number}" for number in range(20)], rows))


def churners(**rare):
    """Each rare town has two rows, of the class given."""
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"tenure": draw.normal(size=400), "town": draw.choice(["Ely", "Rye"], 400, p=[0.6, 0.4])})
    frame["churn"] = np.where(draw.random(400) < 1 / (1 + np.exp(frame["tenure"])), "Yes", "No")
    for town, answer in rare.items():
        frame.loc[frame.index[(frame["churn"] == answer) & (frame["town"] == "Ely")][:2], "town"] = town
    return frame


def stores(seed, count=40, weeks=20):
    """A panel in which each store has its own level of x and of y. The true slope of x is 2."""
    draw = np.random.default_rng(seed)
    x, error = (draw.normal(size=(count, 1)) + draw.normal(size=(count, weeks)) for _ in range(2))
    frame = pd.DataFrame({"Store": np.repeat(np.arange(1, count + 1), weeks)})
    frame["Week"] = np.tile(pd.date_range("2025-01-03", periods=weeks, freq="7D"), count)
    return frame.assign(x=x.ravel(), z=draw.normal(50, 9, len(frame)), y=(2 * x + error).ravel())


def subscribers(rows=3_000):
    """Leaving falls with tenure, and with the length of the contract."""
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"tenure": draw.integers(0, 72, rows), "fee": draw.normal(60, 25, rows).round(2)})
    frame["plan"] = draw.choice(["monthly", "annual", "biennial"], rows, p=[0.5, 0.3, 0.2])
    log_odds = (
        0.02 * frame["fee"] - 0.04 * frame["tenure"] - frame["plan"].map({"monthly": 0, "annual": 1, "biennial": 2})
    )
    return frame.assign(Churn=np.where(draw.random(rows) < 1 / (1 + np.exp(-log_odds)), "Yes", "No"))


def visits(seed, rows=120):
    """Categories, gaps, dates, a key that repeats and a name for each row."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"Name": [f"Person {number}x" for number in range(rows)]})
    frame["Store"] = draw.choice([f"S{number}" for number in range(12)], rows)
    frame["Day"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(draw.integers(0, 90, rows), "D")
    frame["Plan"] = draw.choice(["basic", "plus", "top"], rows)
    frame["Member"] = draw.choice(["Yes", "No"], rows)
    frame["Age"] = draw.integers(18, 80, rows)
    frame["Spend"] = draw.lognormal(4, 1.1, rows).round(2)
    frame["Rating"] = np.where(draw.random(rows) < 0.1, np.nan, draw.normal(4, 0.4, rows).round(2))
    effect = 3 * frame["Age"] + frame["Spend"] / 2 + 60 * (frame["Plan"] == "top")
    return frame.assign(Sales=(effect + draw.normal(0, 25, rows)).round(1))
