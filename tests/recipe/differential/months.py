"""Synthetic orders whose values are known, and the untidy files in which they might arrive."""

import csv
import io
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tests.support import workbook

CODE = -99.9
MEASURES = ["Amount", "Length", "Share", "Visits", "Level"]


def orders(draw, rows, days):
    """`Sent` is the clock time, wherever the clock was."""
    day = pd.to_datetime(draw.choice(days, rows))
    frame = pd.DataFrame(
        {
            "Order id": [f"A{number:04}" for number in range(rows)],
            "Shop": np.resize(["North", "South", "East"], rows),
            "Till": draw.integers(1, 3, rows),
            "Paid": draw.choice(["T", "F"], rows, p=[0.7, 0.3]),
            "Boxed": draw.integers(0, 2, rows),
            "Day": day,
            "Sent": day + pd.to_timedelta(draw.integers(0, 24, rows), "h"),
            "Amount": (draw.lognormal(6.5, 0.8, rows) + 5).round(2),
            "Length": draw.uniform(1, 9, rows).round(1),
            "Share": draw.uniform(2, 60, rows).round(1),
            "Visits": draw.integers(1_001, 9_000, rows).astype(float),
            "Level": draw.uniform(10, 40, rows).round(2),
        }
    )
    frame.loc[(frame["Till"] == 1) & (frame.index % 2 == 0), "Boxed"] = 1
    for name in ("Amount", "Length", "Level"):
        frame.loc[draw.choice(np.arange(1, rows - 1), 2, replace=False), name] = np.nan
    return frame


@dataclass(frozen=True)
class Style:
    """How a file is written. A `fault` is something that no target may pass over."""

    decimal: str = "."
    symbols: bool = False
    dates: str = "%Y-%m-%d"
    zoned: bool = False
    gap: str = ""
    visits_heading: str = "Visits"
    shouting: bool = False
    reversed: bool = False
    fault: str = ""

    @property
    def separator(self):
        return ";" if self.decimal == "," else ","


def random_style(draw):
    return Style(
        str(draw.choice([".", ","])),
        bool(draw.random() < 0.6),
        str(draw.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"])),
        bool(draw.random() < 0.5),
        visits_heading=str(draw.choice(["Visits", "Visits", "Visits "])),
    )


def next_style(draw, style, fault):
    return replace(
        style,
        gap=str(draw.choice(["", "NA", "n/a"])),
        dates=str(draw.choice([style.dates, style.dates, "%Y-%m-%d"])),
        shouting=bool(draw.random() < 0.5),
        reversed=bool(draw.random() < 0.5),
        fault=fault,
    )


def _number(value, style, form):
    if np.isnan(value):
        return style.gap
    text = form.format(value)
    return text.translate(str.maketrans(".,", ",.")) if style.decimal == "," else text


def _moment(time, style):
    zone = "+02:00" if 4 <= time.month <= 10 else "+01:00"
    return f"{time:%Y-%m-%dT%H:%M:%S}{zone if style.zoned else ''}"


def cells(frame, style):
    """The headings and rows, as text."""
    forms = {"Amount": "${:,.2f}", "Length": "{:.1f} m", "Share": "{:.1f}%", "Visits": "{:,.0f}"}
    forms = forms if style.symbols else {"Visits": "{:.0f}"}
    table = frame.astype({"Till": str, "Boxed": str}).fillna({"Level": CODE})
    for name in MEASURES:
        table[name] = [_number(value, style, forms.get(name, "{:g}")) for value in table[name]]
    table["Day"] = frame["Day"].dt.strftime(style.dates)
    table["Sent"] = [_moment(time, style) for time in frame["Sent"]]
    if style.shouting:
        table["Shop"] = table["Shop"].mask(table.index % 2 == 0, table["Shop"].str.upper())
    if style.fault == "other unit":
        table["Length"] = [_number(value * 1_000, style, "{:.0f} mm") for value in frame["Length"]]
    if style.fault == "one other unit":
        table.loc[0, "Length"] = f"{frame['Length'][0] * 100:.0f} cm"
    if style.fault == "word":
        table.loc[0, "Length"] = "long"
    table = table.rename(columns={"Visits": style.visits_heading})
    table = table.iloc[:, ::-1] if style.reversed else table
    return [list(table.columns), *table.to_numpy().tolist()]


def as_csv(frame, style):
    file = io.StringIO()
    csv.writer(file, delimiter=style.separator, lineterminator="\n").writerows(cells(frame, style))
    return file.getvalue().encode()


def as_workbook(frame, style):
    """After a sheet that has the same columns and other values."""
    budget = frame.assign(**{name: frame[name] * 2 for name in MEASURES})
    return workbook(Budget=cells(budget, replace(style, fault="")), Actual=cells(frame, style))


def as_typed(frame, style):
    """As a warehouse would hold it, with a code for a gap among 32-bit floats."""
    typed = frame.assign(Paid=frame["Paid"] == "T", Level=frame["Level"].fillna(CODE).astype("float32"))
    typed["Shop"] = typed["Shop"].mask(style.shouting & (typed.index % 2 == 0), typed["Shop"].str.upper())
    return typed.astype({"Till": float, "Day": "datetime64[us]", "Sent": "datetime64[us]"})
