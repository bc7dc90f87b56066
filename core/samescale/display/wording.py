"""Phrases that several findings share."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.display import charts
from samescale.display.numbers import as_recorded, capitalised, number, signed
from samescale.display.section import Chart, Figure
from samescale.notes import Note, counted, listed
from samescale.numerics.intervals import FEWEST_FOLDS, Difference
from samescale.numerics.scores import Metric
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.scoring import Scoring
from samescale.scaling.methods import MAIN_METHODS, METHODS
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.treatment import PER_COLUMN, ScalerChoice, Scaling, Treatment, choice_name, shared_method

FILLED_MARK = " (filled)"

METRIC_MEANINGS: dict[Metric, str] = {
    "accuracy": "Accuracy is the share of held-out rows put in the right class.",
    "balanced accuracy": "Balanced accuracy averages each class's share of right answers, so a rare class counts too.",
    "R²": "R² is the share of the target's variation that is predicted: 1 is perfect, 0 is no better than its mean.",
    "AUC": "AUC is how often a row of the class is rated likelier than a row outside it: 1 is perfect, 0.5 is chance.",
}


def scaler_label(choice: ScalerChoice) -> str:
    name = choice_name(shared_method(choice))
    return "my choice per column" if name == PER_COLUMN else Treatment(name).label


def scaler_title(key: str, ruler: ColumnRuler) -> str:
    """For one column, whose own choice may be the same as one of the scalers beside it."""
    return capitalised(ruler.treatment.label) + (" (my choice)" if key == PER_COLUMN else "")


def conventions(ddof: int) -> str:
    divisor = "n − 1, as in Excel and R" if ddof else "n, as in scikit-learn"
    return f"The SD divides by {divisor}. Quartiles interpolate linearly, as Excel's PERCENTILE.INC does."


def rows_method(dataset: Dataset) -> list[str]:
    """The rows that the analyst chose to leave out."""
    return [str(note) for note in dataset.notes if note.code in ("duplicates-dropped", "rows-dropped")]


def scaling_method(dataset: Dataset, scaling: Scaling) -> str:
    """All that was done to the columns, for "How this was computed"."""
    text = f"Scaler: {scaler_label(scaling.scaler)}. {conventions(scaling.ddof)}"
    if scaling.per_column:
        groups: dict[str, list[str]] = {}
        for column in dataset.features:
            groups.setdefault(dataset.treatment(column, scaling).label, []).append(column.name)
        text += "".join(f" {capitalised(label)}: {listed(names, 12)}." for label, names in groups.items())
    elif any(column.role == "flag" for column in dataset.features):
        text += " Flags stay as 0 and 1."
    text = " ".join([text, *rows_method(dataset)])
    weights = [f"{name} × {number(weight)}" for name, weight in scaling.weights.items() if weight != 1]
    return f"{text} Weights multiply scaled values: {', '.join(weights)}." if weights else text


def columns_on_one_scale(dataset: Dataset, scaling: Scaling) -> str:
    """Such as 'Age and Income, under standard scaling', for a deck's method."""
    weights = scaling.weights
    names = [own.name for own in dataset.features if weights.get(own.name, 1)]
    weighted = [name if weights.get(name, 1) == 1 else f"{name} (× {number(weights[name])})" for name in names]
    ruler = "each scaled as chosen for it" if scaling.per_column else f"under {scaler_label(scaling.scaler)} scaling"
    return f"{listed(weighted, 10)}, {ruler}"


def reshaped(ruler: ColumnRuler, subject: str) -> str:
    """The steps before the linear one."""
    log = ruler.treatment.log
    text = f"ln({'1 + ' if log.floor else ''}{subject})" if log else subject
    if ruler.treatment.method.row_wise:
        return f"{text} ÷ the row's length"
    return ruler.shape_step.formula(text) if ruler.shape_step else text


def formula(ruler: ColumnRuler, subject: str = "x") -> str:
    """The steps with this column's numbers in them."""
    treatment = ruler.treatment
    method = ruler.treatment.method
    text = reshaped(ruler, subject)
    if not ruler.spread:
        return number(ruler.offset)
    if method.centre.name and ruler.centre:
        text = f"{text} {'−' if ruler.centre > 0 else '+'} {number(abs(ruler.centre), 4, beside=ruler.spread)}"
        text = f"({text})" if method.spread.name else text
    if method.spread.name:
        text = f"{text} ÷ {number(ruler.spread, 4)}"
    low, high = treatment.ends
    if (low, high) != (0, 1):
        text = f"{number(low, 6)} + {number(high - low, 6)} × {text}"
    return text


def weighted_formula(ruler: ColumnRuler) -> str:
    return formula(ruler) + ("" if ruler.treatment.weight == 1 else f", times {number(ruler.treatment.weight)}")


def parameter(name: str, value: float, beside: float = 0.0) -> str:
    return f"{name} {number(value, 4, beside=beside)}" if name else ""


def parameters(ruler: ColumnRuler) -> str:
    """Such as 'mean 25, SD 3.416'."""
    named = (
        parameter(ruler.treatment.method.centre.name, ruler.centre, ruler.spread),
        parameter(ruler.spread_name, ruler.spread),
    )
    text = ", ".join(part for part in named if part)
    if ruler.shape_step:
        fitted = ", ".join(parameter(name, value) for name, value in ruler.shape_step.parameters.items())
        return f"{fitted}; then {text}" if text else fitted
    return f"{text} (of the logs)" if text and ruler.treatment.log else text


def score_text(value: float, metric: Metric) -> str:
    if metric in ("R²", "AUC"):
        return number(value) if abs(value) >= 100 else f"{round(value, 3) + 0:.3f}".replace("-", "−")
    return f"{value:.1%}"


def plain_metric(metric: Metric, target: str) -> str:
    """What a score is, for a reader who has not met it."""
    if metric == "R²":
        return f"R² for {target}: 1 is perfect, and 0 is no better than its average"
    if metric == "AUC":
        return f"AUC for {target}: 1 is perfect, and 0.5 is no better than guessing"
    return f"Share of {target} that it gets right" + (
        ", with rare cases counting equally" if metric != "accuracy" else ""
    )


def points_in_one(metric: Metric) -> int:
    """Accuracies differ in percentage points, and R² and AUC in their own units."""
    return 1 if metric in ("R²", "AUC") else 100


def difference_number(value: float, metric: Metric) -> str:
    return signed(round(value, 5) * points_in_one(metric))


def difference_text(difference: Difference, metric: Metric) -> str:
    return difference_number(difference.size, metric) + ("" if metric in ("R²", "AUC") else " points")


def interval_text(difference: Difference, scoring: Scoring) -> str:
    """Or the reason that there is no interval."""
    if math.isnan(difference.low):
        return f"only {counted(len(scoring.folds), 'fold')}, and a verdict takes {FEWEST_FOLDS}"
    if difference.low == difference.high == 0:
        return f"the scores are equal in all {counted(len(scoring.folds), 'split')}"
    kind = "approximate 95% interval" if scoring.split.kind == "time" else "95% interval"
    return f"{kind} {interval_ends(difference, scoring.metric)}"


def interval_ends(difference: Difference, metric: Metric) -> str:
    return f"{difference_number(difference.low, metric)} to {difference_number(difference.high, metric)}"


def difference_with_interval(difference: Difference, scoring: Scoring) -> str:
    return f"{difference_text(difference, scoring.metric)} ({interval_text(difference, scoring)})"


def split_name(scoring: Scoring) -> str:
    """Such as 'a random split'."""
    split = scoring.split
    return "a random split" if split.kind == "random" else f"a split by {split.column}"


def score_bars(title: str, metric: Metric, target: str, scores: Mapping[str, tuple[float, str]]) -> Chart:
    """A few named scores, each with its colour."""
    rows = pd.DataFrame([(name, *own) for name, own in scores.items()], columns=["name", "value", "colour"])
    rows["text"] = [score_text(value, metric) for value in rows["value"]]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    description = f"{title}. ".removeprefix(". ") + "; ".join(rows["tip"])
    domain = min(0, rows["value"].min()), 1.2
    return charts.bars(
        title, rows, plain_metric(metric, target), description, domain, percent=points_in_one(metric) == 100
    )


def guess_figure(guess: float, scoring: Scoring) -> Figure:
    habit = "commonest class" if scoring.classes else "mean"
    return Figure("Guessing", score_text(guess, scoring.metric), f"Always answering the training rows' {habit}.")


def scoring_method(scoring: Scoring, *, paired: bool = True) -> list[str]:
    """How the rows were held out. `paired` adds how two sides were compared."""
    split = scoring.split
    count = len(scoring.folds)
    if split.kind == "time":
        tested = " of the test rows" if split.folds_after_cut else ""
        how = f"{counted(count, 'fold')}{tested} in the order of {split.column}, each trained on all earlier rows"
    elif split.kind == "group":
        how = f"{counted(count, 'split')}, each holding out {split.test_share:.0%} of the groups in {split.column}"
    else:
        kind = "stratified random split" if scoring.stratified else "random split"
        how = f"{counted(count, kind)}, each holding out {split.test_share:.0%} of the rows"
    lines = [
        f"Scores are means over {how} ({len(scoring.rows):,} rows, seed {scoring.seed}). "
        + METRIC_MEANINGS[scoring.metric]
    ]
    if paired:
        lines.append(
            "Both sides use the same folds. The interval is a t interval over them, and approximate."
            if split.kind == "time"
            else "Both sides use the same splits. The interval is the corrected resampled t interval, "
            "which allows for splits sharing rows."
        )
    return lines


def some_of(count: int, total: int) -> str:
    return "none" if not count else "all" if count == total > 1 else f"{count:,}"


def scaling_phrase(scaling: Scaling) -> str:
    """What the scaled side of a comparison has had done to it."""
    return "scaling with your weights" if scaling.weighted else "scaling"


def brief_labels(treatments: Sequence[Treatment]) -> list[str]:
    """A log that all of them take goes without saying."""
    shared = len({treatment.log for treatment in treatments}) == 1
    return [t.method.label if shared else t.label_in_a_list for t in treatments]


def shortened(text: str, most: int) -> str:
    """The end is kept, as long names often differ only there."""
    return text if len(text) <= most else f"{text[: most - 1 - most // 3]}…{text[len(text) - most // 3 :]}"


def clean(text: str) -> str:
    """XML, and so SVG and PowerPoint, cannot hold most control characters."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)


def cell(dataset: Dataset, name: str, value: float) -> str:
    """A feature's value as the table has it: a level's name, or a number with its unit."""
    column = dataset.feature(name)
    if column.levels and not math.isnan(value):
        return column.levels[int(value)]
    return as_recorded(value, dataset.unit(name), column.recorded.summary.sd())


def row_cell(dataset: Dataset, name: str, row: int) -> str:
    """The value that a distance or a model used for this row, marked if the table has a gap there."""
    column = dataset.feature(name)
    return cell(dataset, name, column.filled.values[row]) + (FILLED_MARK if column.lacks(row) else "")


def undrawn_rows(dataset: Dataset, axes: Sequence[str], fate: str = "Not drawn") -> str:
    """A sentence, with a space before it, if some rows have no place on a plot of these columns."""
    columns = [dataset.feature(name).recorded for name in axes]
    lacking = int(np.isnan([column.values for column in columns]).any(axis=0).sum())
    names = listed((column.name for column in columns if column.summary.missing), last="or")
    return f" {fate}: {counted(lacking, 'row')} without {names}." if lacking else ""


def first_those_changed(changed: Iterable[str], others: Iterable[str], most: int) -> list[str]:
    """The columns for a table: all that the analyst changed or weighted, then others while there is room."""
    own = list(dict.fromkeys(changed))
    return list(dict.fromkeys([*own, *others]))[: max(most, len(own))]


def own_notes(dataset: Dataset, notes: Iterable[Note], *, but: str = "") -> list[Note]:
    """Those on the default features stand once, above every page. `but` is the code of another to leave out."""
    return [note for note in notes if note not in dataset.plan.notes and note.code != but]


def menu_label(name: str) -> str:
    if name not in METHODS:
        return "My choice per column"
    return capitalised(METHODS[name].label) + ("" if name in MAIN_METHODS else f" · {METHODS[name].family}")


def scaler_heading(key: str) -> str:
    return capitalised(scaler_label(key))
