"""A ranking as a workbook: change a weight there, and every score and rank follows."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from samescale.display.worksheet import sheet_with_header
from samescale.notes import InputError, quoted
from samescale.questions.rankings.analysis import Standings
from samescale.questions.rankings.league_table import in_order
from samescale.scaling.scorecard import MOST_LACKING, Criterion, Scorecard

MOST_ROWS = 10_000
# A formula takes at most 8,192 characters.
MOST_COLUMNS = 60
_FIRST_VALUE = 3  # after the rank, the name and the score
# Scores are compared to this many figures, so that rounding does not part a tie.
_FIGURES = 12
_WEIGHTS = ("Column", "Weight", "Lower is better (1 or 0)", "Pillar", "Share of the score", "A gap counts as")
_RULER = ("Centre", "Spread", "Low goalpost", "High goalpost", "Log", "Weight over the size of its pillar")
_READ_ME = (
    "Change the shaded weights and directions on the Weights sheet. The scores and ranks follow.",
    "Rows stay in today's order. Ties share the best rank.",
    "Scaled = (value − centre) ÷ spread, after any goalposts and log. Centres and spreads stay as fitted.",
    "Columns with the same pillar number are averaged first. A pillar weighs as much as its columns do on average.",
    "A blank value counts as the column's median. A row that lacks over a third of the weight is not ranked.",
)


def require_fits(standings: Standings) -> None:
    criteria = standings.card.criteria
    if len(standings.dataset) > MOST_ROWS or len(criteria) > MOST_COLUMNS:
        message = f"A workbook takes at most {MOST_ROWS:,} rows and {MOST_COLUMNS} columns."
        raise InputError.of("too-large", message, "Download the table as CSV.")
    if reshaped := [own.name for own in criteria if not own.ruler.treatment.method.linear]:
        message = f"A workbook cannot hold the scaler of {quoted(*reshaped)}."
        raise InputError.of("not-expressible", message, "Use min-max, standard or robust.")


def workbook(standings: Standings) -> bytes:
    """Every formula also carries its result, for previews that do not calculate."""
    require_fits(standings)
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        label = standings.dataset.label_column or "Row"
        ranking = sheet_with_header(book, "Ranking", ["Rank", label, "Score", *standings.names])
        weights = sheet_with_header(book, "Weights", [*_WEIGHTS, *_RULER])
        scaled = sheet_with_header(book, "Scaled", [*standings.names, "Weight lacking", "Score, rounded for ties"])
        guide = sheet_with_header(book, "Read me", ["How to use this workbook"])
        for line, text in enumerate(_READ_ME, 1):
            guide.write_string(line, 0, text)
        _write_weights(weights, standings.card, book.add_format({"bg_color": "#fff2cc", "border": 1}))
        _write_rows(ranking, scaled, standings)
    return file.getvalue()


def _write_weights(sheet: Any, card: Scorecard, editable: Any) -> None:
    last = len(card.criteria) + 1
    for number, places in enumerate(card.pillars, 1):
        for place in places.tolist():
            own = card.criteria[place]
            row = place + 1
            sheet.write_string(row, 0, own.name)
            sheet.write_row(row, 1, [own.weight, int(own.lower_is_better)], editable)
            sheet.write_number(row, 3, number)
            sheet.write_formula(row, 4, f"=L{row + 1}/SUM($L$2:$L${last})", None, card.shares[place])
            sheet.write_row(row, 5, [own.fill, own.ruler.centre, own.ruler.spread, *(own.goalposts or ())])
            sheet.write_string(row, 10, own.ruler.treatment.log.label if own.ruler.treatment.log else "")
            size = f'COUNTIFS($D$2:$D${last},D{row + 1},$B$2:$B${last},">0")'
            sheet.write_formula(row, 11, f"=B{row + 1}/MAX({size},1)", None, own.weight / len(places))


def _weights_cell(letter: str, place: int) -> str:
    return f"Weights!${letter}${place + 2}"


def _value_cell(place: int, line: int) -> str:
    return f"Ranking!{xl_col_to_name(_FIRST_VALUE + place)}{line}"


def _points_formula(criterion: Criterion, place: int, line: int) -> str:
    lower, fill, centre, spread, low, high = (_weights_cell(letter, place) for letter in "CFGHIJ")
    x = f"IF(ISNUMBER({_value_cell(place, line)}),{_value_cell(place, line)},{fill})"
    if criterion.goalposts:
        x = f"MEDIAN({low},{x},{high})"
    if log := criterion.ruler.treatment.log:
        x = f"LN(1+{x})" if log.floor else f"LN({x})"
    start, end = criterion.ruler.treatment.ends
    x = f"IF({spread}=0,0,({x}-{centre})/{spread})"
    x = x if (start, end) == (0, 1) else f"({start!r}+{end - start!r}*{x})"
    return f"=IF({lower}=1,{criterion.mirror!r}-{x},{x})"


def _score_formula(card: Scorecard, line: int) -> str:
    def weighted(places: Sequence[int]) -> str:
        return "+".join(f"{_weights_cell('E', place)}*Scaled!{xl_col_to_name(place)}{line}" for place in places)

    if not card.geometric:
        return weighted(range(len(card.criteria)))
    factors = []
    for places in (places.tolist() for places in card.pillars):
        share = f"({'+'.join(_weights_cell('E', place) for place in places)})"
        factors.append(f"IF({share}=0,1,POWER(({weighted(places)})/{share},{share}))")
    return "*".join(factors)


def _write_rows(ranking: Any, scaled: Any, standings: Standings) -> None:
    card = standings.card
    rows = in_order(standings)
    count = len(card.criteria)
    values = np.array([column[rows] for column in standings.columns])
    points = card.points(list(values))
    lacking, rounded = xl_col_to_name(count), xl_col_to_name(count + 1)
    decimals = _FIGURES - math.ceil(math.log10(np.nanmax(np.abs(standings.scores)) or 1))
    for place, (row, name) in enumerate(zip(rows, standings.dataset.unique_labels(rows), strict=True)):
        line = place + 2
        ranking.write_string(line - 1, 1, name)
        for j, criterion in enumerate(card.criteria):
            if not math.isnan(values[j, place]):
                ranking.write_number(line - 1, _FIRST_VALUE + j, values[j, place])
            scaled.write_formula(line - 1, j, _points_formula(criterion, j, line), None, points[j, place])
        gaps = "+".join(f"IF(ISNUMBER({_value_cell(j, line)}),0,{_weights_cell('E', j)})" for j in range(count))
        scaled.write_formula(line - 1, count, f"={gaps}", None, card.shares @ np.isnan(values[:, place]))
        score, rank = (own[row] if standings.ranked[row] else "" for own in (standings.scores, standings.ranks))
        formula = f'=IF(Scaled!{lacking}{line}>{MOST_LACKING!r},"",{_score_formula(card, line)})'
        ranking.write_formula(line - 1, 2, formula, None, score)
        scaled.write_formula(
            line - 1, count + 1, f'=IF(Ranking!C{line}="","",ROUND(Ranking!C{line},{decimals}))', None, score
        )
        every = f"Scaled!${rounded}$2:${rounded}${len(rows) + 1}"
        ranking.write_formula(line - 1, 0, f'=IF(C{line}="","",RANK(Scaled!{rounded}{line},{every}))', None, rank)
