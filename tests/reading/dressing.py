"""Synthetic tables, dressed as a statistics office or an accounting package would export them."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "sa", "vel", "nor", "bi", "da", "fen", "gur", "hal", "jo", "pra"]
TOTAL_WORDS = ["Total", "Summe", "Yhteensä", "合計", None]  # None leaves the group's own name


@dataclass(frozen=True)
class Dressed:
    """`values` are the clean table's numbers, row by row."""

    data: bytes
    values: np.ndarray
    dress: tuple[str, ...]


def word(draw):
    return "".join(draw.choice(SYLLABLES, draw.integers(2, 5))).title()


def amounts(draw, rows, columns):
    sizes = draw.lognormal(0, draw.uniform(0.2, 1.0), (rows, 1))
    values = sizes * draw.lognormal(draw.uniform(4, 9, columns), 0.5, (rows, columns))
    return values.round(draw.choice([0, 2]))


def clean(seed):
    """An ordinary table: measurements, counts, levels and dates, under a plain header."""
    draw = np.random.default_rng(seed)
    rows = int(draw.choice([8, 15, 40, 200, 1_000]))
    makers = [
        lambda: draw.normal(50, 10, rows).round(1),
        lambda: draw.integers(1, 6, rows),
        lambda: draw.poisson(draw.choice([1, 3, 30]), rows),
        lambda: draw.lognormal(8, 1.5, rows).round(2),
        lambda: draw.integers(0, 2, rows),
        lambda: draw.normal(0, 5, rows).round(2),
        lambda: np.sort(draw.lognormal(6, 1, rows).round())[::-1],
    ]
    frame = pd.DataFrame({f"{word(draw)} {j}": makers[draw.integers(7)]() for j in range(draw.integers(2, 8))})
    if draw.random() < 0.5:
        frame.insert(0, "Day", pd.date_range("2021-03-01", periods=rows).strftime("%Y-%m-%d"))
    if draw.random() < 0.6:
        frame.insert(0, "Kind", draw.choice([word(draw) for _ in range(3)], rows))
    if draw.random() < 0.6:
        frame.insert(0, "Name", [f"{word(draw)} {word(draw)}" for _ in range(rows)])
    return frame


def dressed(seed):
    draw = np.random.default_rng(seed)
    width = int(draw.integers(2, 7))
    groups = [amounts(draw, draw.integers(3, 9), width) for _ in range(draw.integers(3, 7))]
    body = str(draw.choice(["plain", "totals above", "totals below", "nested above", "nested below", "blocks"]))
    head = str(draw.choice(["one line", "groups", "units", "groups and units", "wrapped", "numbered"]))
    header = header_lines(draw, head, width)
    lines = [] if body == "blocks" else list(header)
    lines += body_lines(draw, body, groups, header)
    extras = [extra for extra in ("titles", "footer", "margin", "workbook") if draw.random() < 0.5]
    if "titles" in extras:
        titles = [[f"Table {draw.integers(1, 9)}: {word(draw)} by {word(draw)}"], [word(draw), "2024"], []]
        lines = [titles[0], *(line for line in titles[1:] if draw.random() < 0.6), *lines]
    if "footer" in extras:
        notes = [[], [f"{word(draw)}: {word(draw)} {word(draw)}, 2024"], [f"1) {word(draw)} {word(draw)}"]]
        lines += notes[draw.integers(2) :]
    margin = [""] if "margin" in extras else []
    lines = [[*margin, *line, *[""] * (width + 1 - len(line))] for line in lines]
    data = as_workbook(lines) if "workbook" in extras else as_text(lines, draw.choice([",", ";", "\t"]))
    return Dressed(data, np.vstack(groups), (body, head, *extras))


def header_lines(draw, head, width):
    names = [word(draw) for _ in range(width + 1)]
    lines = [names]
    if "groups" in head:
        lines.insert(0, ["", *(word(draw) if j % 2 == 0 else "" for j in range(width))])
    if "units" in head:
        lines.append(["", *draw.choice(["kg", "EUR", "km", "t"], width).tolist()])
    if head == "wrapped":
        lines.append(["", *(word(draw).lower() for _ in range(width))])
    if head == "numbered":
        lines.append(["", *(f"({j + 1})" for j in range(width))])
    return lines


def body_lines(draw, body, groups, header):
    label = TOTAL_WORDS[draw.integers(len(TOTAL_WORDS))]

    def with_total(lines, parts):
        total = [label or word(draw), *np.vstack(parts).sum(axis=0).round(2).tolist()]
        return [total, *lines] if "above" in body else [*lines, total]

    sections = [[[word(draw), *row] for row in group.tolist()] for group in groups]
    if body == "blocks":
        return [line for section in sections for line in ([word(draw)], *header, *section, [])]
    if "nested" in body:
        sections = [with_total(section, [group]) for section, group in zip(sections, groups, strict=True)]
    lines = [line for section in sections for line in section]
    return lines if body == "plain" else with_total(lines, groups)


def as_text(lines, separator):
    def written(cell):
        text = f"{cell:.2f}".removesuffix(".00") if isinstance(cell, float) else cell
        return text.replace(".", ",") if separator == ";" and isinstance(cell, float) else text

    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([[written(cell) for cell in line] for line in lines])
    return file.getvalue().encode()


def as_workbook(lines):
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        for place, line in enumerate(lines):
            sheet.write_row(place, 0, line)
    return file.getvalue()
