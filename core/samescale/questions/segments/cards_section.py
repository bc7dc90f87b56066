"""A card for each segment, in original units."""

import math
from dataclasses import replace

from samescale.display import wording
from samescale.display.numbers import ABSENT, amount, capitalised, share, share_of_level
from samescale.display.section import Grid, Section, SideBySide
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.segments import sections
from samescale.questions.segments.analysis import Segmentation
from samescale.questions.segments.checks import Members
from samescale.reading.table import YEAR
from samescale.scaling.treatment import Scaling

# How many SDs from everyone's mean a segment's must lie to set it apart.
_APART = 0.5
_MOST_COLUMNS = 6


def distinguishing_columns(members: Members, segment: int) -> list[str]:
    """The few columns that most set a segment apart."""
    sizes = members.standing.iloc[segment].dropna().abs()
    return [str(name) for name, size in sizes.nlargest(3).items() if size >= _APART]


def traits(dataset: Dataset, members: Members, segment: int) -> str:
    standing = members.standing.iloc[segment]
    described = (
        f"{_ends(dataset, name)[bool(standing[name] > 0)]} {name}" for name in distinguishing_columns(members, segment)
    )
    return listed(described) or "near the average in every column"


def _ends(dataset: Dataset, name: str) -> tuple[str, str]:
    if dataset.feature(name).levels:
        return "seldom", "often"
    return ("early", "late") if dataset.unit(name) == YEAR else ("low", "high")


def member_value(dataset: Dataset, name: str, number: float) -> str:
    column = dataset.feature(name)
    if math.isnan(number):  # no member has a value
        return ABSENT
    if column.levels:
        return share_of_level(share(min(max(round(number, 9), 0), 1)), column.levels[1])
    sd = column.recorded.summary.sd()
    return amount(round(number, 12) if sd > 1e-6 else number, dataset.unit(name), beside=10 * sd)


def cards(dataset: Dataset, found: Segmentation, members: Members, names: list[str], scaling: Scaling) -> Section:
    grids = []
    for place, (name, size) in enumerate(zip(names, found.sizes, strict=True)):
        apart = members.standing.iloc[place].abs().sort_values(ascending=False, kind="stable").index
        telling = wording.first_those_changed(
            [*scaling.weights, *distinguishing_columns(members, place)], apart, _MOST_COLUMNS
        )
        rows = [
            (
                column,
                *(
                    member_value(dataset, column, table[column][place])
                    for table in (found.centres, members.means, members.medians)
                ),
            )
            for column in found.centres.columns
            if column in telling
        ]
        caption = (
            f"{counted(size, 'row')}, {share(size / len(dataset))}. {capitalised(traits(dataset, members, place))}."
        )
        grids.append(Grid(name, ("Column", "Centre", "Mean", "Median"), rows, caption=caption))
    if all(row[1] == row[2] for grid in grids for row in grid.rows):
        header = "Column", "Centre (mean)", "Median"
        grids = [replace(grid, header=header, rows=[(row[0], *row[2:]) for row in grid.rows]) for grid in grids]
    caveats, rulers = [], found.scaled_centres.ruler.columns
    if logged := [r.column for r in rulers if r.treatment.log and r.treatment.method.linear]:
        message = (
            f"For {quoted(*logged)}, the centre comes back through a log, so it is a geometric "
            "mean and lies below the mean."
        )
        caveats.append(
            Note(
                "geometric-centre", message, "Quote the mean for totals and the median for a typical member.", "warning"
            )
        )
    if reshaped := [r.column for r in rulers if not r.treatment.method.linear]:
        caveats.append(
            Note(
                "reshaped-centre",
                f"For {quoted(*reshaped)}, the centre comes back through a change of shape, so it is not the mean.",
            )
        )
    if gappy := [column.name for column in dataset.features if column.recorded.summary.missing]:
        message = f"A centre counts each gap in {quoted(*gappy)} as the median. Means and medians leave gaps out."
        caveats.append(Note("filled-centre", message))
    if len(rulers) > _MOST_COLUMNS:
        caveats.append(Note("columns-hidden", "Each card shows the columns that most set it apart, and any weighted."))
    largest = share(found.sizes.iloc[0] / len(dataset))
    headline = (
        f"The largest of the {len(names)} segments, {names[0]}, holds {largest} of the rows: "
        f"{traits(dataset, members, 0)}."
    )
    explained = f"A column sets a segment apart when its members' mean is at least {_APART:g} SD from everyone's."
    per_row = 2 if len(grids) in (2, 4) else 3
    return Section(
        headline,
        [SideBySide(grids, per_row, name="exhibit")],
        (),
        caveats,
        [explained, *sections.method(dataset, scaling)],
    )
