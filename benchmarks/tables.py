"""Seeded synthetic tables, written once for each run."""

from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "target"


def numbers(rows: int, columns: int = 20, seed: int = 0) -> pd.DataFrame:
    """Measurements, amounts with a long tail, counts and rates. The last column depends on the first four."""
    draw = np.random.default_rng(seed)
    kinds = (
        lambda: draw.normal(5_000, 800, rows).round(2),
        lambda: draw.lognormal(6, 0.8, rows).round(2),
        lambda: draw.poisson(900, rows),
        lambda: draw.beta(2, 5, rows).round(5),
    )
    frame = pd.DataFrame({f"x{place + 1}": kinds[place % 4]() for place in range(columns - 1)})
    signal = frame.iloc[:, :4].to_numpy() @ [0.1, 0.2, 2, 300]
    return frame.assign(**{TARGET: (signal + draw.normal(0, 100, rows)).round(2)})


def clean(folder: Path, rows: int, columns: int = 20, seed: int = 0) -> Path:
    if not (path := folder / f"clean-{rows}-{columns}-{seed}.csv").exists():
        numbers(rows, columns, seed).to_csv(path, index=False)
    return path


def european(folder: Path, rows: int) -> Path:
    path = folder / f"european-{rows}.csv"
    body = clean(folder, rows).read_bytes().translate(bytes.maketrans(b",.", b";,"))
    path.write_bytes("Ventes détaillées\n".encode() + body)
    return path


def labelled(folder: Path, rows: int, labels: int) -> Path:
    path = folder / "labelled.csv"
    codes = np.random.default_rng(0).permutation(rows) % labels
    numbers(rows).assign(shop=[f"Shop {code}" for code in codes]).to_csv(path, index=False)
    return path


def export(rows: int) -> pd.DataFrame:
    """As a shop's system writes it: identifiers, dates, categories, money as text, and gaps."""
    draw = np.random.default_rng(0)
    cost, weight, units = draw.lognormal(5, 1, rows), draw.gamma(3, 2, rows), draw.poisson(4, rows) + 1
    amount = 1.4 * cost + 12 * weight + 20 * units + draw.normal(0, 30, rows) + 100
    frame = pd.DataFrame(
        {
            "Order id": [f"A{number:07}" for number in range(rows)],
            "Day": (pd.Timestamp("2024") + pd.to_timedelta(draw.integers(0, 700, rows), "D")).date,
            "Customer": [f"C{number:06}" for number in draw.integers(0, max(rows // 8, 1), rows)],
            "Shop": draw.choice(["Ely", "Rye", "Bath", "York, North"], rows),
            "Returned": draw.choice(["Yes", "No"], rows, p=[0.1, 0.9]),
            "Cost": [f"${value:,.2f}" for value in cost],
            "Discount": [f"{value}%" for value in draw.integers(0, 30, rows)],
            "Weight": weight.round(2),
            "Units": units,
            "Amount": [f"${value:,.2f}" for value in amount],
        }
    )
    return frame.assign(Weight=frame["Weight"].mask(draw.random(rows) < 0.03))


def exported(folder: Path, rows: int) -> Path:
    if not (path := folder / f"export-{rows}.csv").exists():
        export(rows).to_csv(path, index=False)
    return path
