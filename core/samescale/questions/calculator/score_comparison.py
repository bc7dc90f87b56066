"""Scores from different scales, side by side as z-scores."""

from collections.abc import Mapping, Sequence

from samescale.display import charts, palette
from samescale.display.numbers import number
from samescale.display.section import Grid, Section, Text
from samescale.notes import InputError, quoted
from samescale.questions.calculator.analysis import typed_rows
from samescale.scaling.treatment import DEFAULT_METHOD


def compared(typed: Sequence[Mapping[str, object]]) -> Section:
    """z = (score − mean) / SD."""
    table = typed_rows(typed, ["value", "mean", "sd"], ["value", "mean", "sd"], "Score")
    if len(table) < 2:
        raise InputError.of("too-few-scores", "There is only one score.", "Add another to compare it with.")
    if flat := list(table.index[table["sd"] <= 0]):
        raise InputError.of("bad-parameters", f"The SD of {quoted(*flat)} is not above 0.", "Correct it.")
    z_scores = ((table["value"] - table["mean"]) / table["sd"]).round(12)
    rows = z_scores.rename("value").rename_axis("name").reset_index().assign(colour=palette.hue(DEFAULT_METHOD))
    (first, best), (second, next_best) = z_scores.nlargest(2).items()
    digits = next((count for count in range(3, 7) if number(best, count) != number(next_best, count)), 0)
    rows["text"] = [number(value, digits or 3) for value in rows["value"]]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    higher, lower = (number(value, digits or 3) for value in (best, next_best))
    headline = f"{first} stands higher than {second}: a z-score of {higher} against {lower}."
    if not digits:
        headline = f"{first} and {second} stand equally high, each with a z-score of {number(best)}."
    room = charts.room_for_labels(rows.assign(low=0.0, high=0.0))
    chart = charts.bars("", rows, "z-score: SDs above the mean", headline, room)
    working = [
        (str(name), f"({number(own['value'], 10)} − {number(own['mean'], 10)}) ÷ {number(own['sd'], 10)}", text)
        for (name, own), text in zip(table.iterrows(), rows["text"], strict=True)
    ]
    caution = "It compares where each stands among its own group. The groups themselves may differ."
    return Section(
        headline,
        [
            chart.named("exhibit"),
            Grid("The working", ("Score", "(x − mean) ÷ SD", "z-score"), working, 2),
            Text(caution),
        ],
    )
