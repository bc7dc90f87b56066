"""A card for each segment, in original units."""

import math
from dataclasses import replace

import numpy as np

from samescale.display import wording
from samescale.display.numbers import ABSENT, amount, capitalised, share, share_of_level
from samescale.display.section import Grid, Section, SideBySide
from samescale.notes import Note, counted, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.questions.segments import sections
from samescale.questions.segments.membership import Members
from samescale.reading.table import YEAR
from samescale.scaling.treatment import Scaling

# How many SDs from everyone's mean a segment's must lie to set it apart.
_APART = 0.5
_MOST_COLUMNS = 6
_MOST_LEVELS = 3


def distinguishing_columns(members: Members, segment: int) -> list[str]:
    """The few columns that most set a segment apart."""
    sizes = members.z_scores.iloc[segment].dropna().abs()
    return [str(name) for name, size in sizes.nlargest(3).items() if size >= _APART]


def traits(dataset: Dataset, members: Members, segment: int) -> str:
    """Such as 'high Spend and low Orders'."""
    described = []
    for name in distinguishing_columns(members, segment):
        low, high = _ends(dataset, name)
        described.append(f"{high if members.z_scores[name].iloc[segment] > 0 else low} {name}")
    return listed(described) or "near the average in every column"


def _ends(dataset: Dataset, name: str) -> tuple[str, str]:
    if dataset.feature(name).levels:
        return "seldom", "often"
    return ("early", "late") if dataset.unit(name) == YEAR else ("low", "high")


def member_value(dataset: Dataset, name: str, number: float) -> str:
    """A flag's mean is given as a share."""
    column = dataset.feature(name)
    if math.isnan(number):  # no member has a value
        return ABSENT
    if column.levels:
        return share_of_level(share(min(max(round(number, 9), 0), 1)), column.levels[1])
    sd = column.recorded.summary.sd()
    return amount(round(number, 12) if sd > 1e-6 else number, dataset.unit(name), beside=10 * sd)


def mix(dataset: Dataset, found: Segmentation, name: str, segment: int) -> str:
    """The shares of a category's commonest levels among a segment's members, or a quantity's mean."""
    column = dataset.store.get(name, "category" if dataset.plan.roles[name] == "constant" else dataset.plan.roles[name])
    values = column.values[dataset.positions[found.labels.to_numpy() == segment]]
    known = values[~np.isnan(values)]
    if not len(known):
        return "no values"
    unknown = f" ({len(values) - len(known):,} unknown)" if len(known) < len(values) else ""
    if not column.levels:
        return f"mean {amount(float(known.mean()), dataset.unit(name), beside=10 * column.summary.sd())}{unknown}"
    shares = np.bincount(known.astype(int), minlength=len(column.levels)) / len(known)
    codes = (
        [1] if column.role == "flag" else [j for j in np.argsort(-shares, kind="stable")[:_MOST_LEVELS] if shares[j]]
    )
    parts = [
        share_of_level(share(shares[code]), column.levels[code])
        if column.role == "flag"
        else f"{share(shares[code])} {column.levels[code]}"
        for code in codes
    ]
    return ", ".join(parts) + unknown


def cards(
    dataset: Dataset, found: Segmentation, members: Members, names: list[str], scaling: Scaling, mix_of: str = ""
) -> Section:
    """Where every centre is its members' mean, as under a linear scaler, the two share one column."""
    grids = [_card(dataset, found, members, place, name, scaling) for place, name in enumerate(names)]
    if mix_of:
        grids = [
            replace(own, caption=f"{own.caption} {mix_of}: {mix(dataset, found, mix_of, j)}.")
            for j, own in enumerate(grids)
        ]
    if all(centre == mean for grid in grids for _, centre, mean, _ in grid.rows):
        header = "Column", "Centre (mean)", "Median"
        grids = [replace(grid, header=header, rows=[(row[0], *row[2:]) for row in grid.rows]) for grid in grids]
    largest = share(found.sizes.iloc[0] / len(dataset))
    headline = (
        f"The largest segment, {names[0]}, holds {largest} of the {dataset.noun}. "
        f"They {'have' if distinguishing_columns(members, 0) else 'are'} {traits(dataset, members, 0)}."
    )
    explained = f"A column sets a segment apart when its members' mean is at least {_APART:g} SD from everyone's."
    return Section(
        headline,
        [SideBySide(grids, 2 if len(grids) in (2, 4) else 3, name="exhibit")],
        caveats=_caveats(dataset, found),
        method=[explained, *sections.method(dataset, scaling)],
    )


def _card(dataset: Dataset, found: Segmentation, members: Members, place: int, name: str, scaling: Scaling) -> Grid:
    apart = members.z_scores.iloc[place].abs().sort_values(ascending=False, kind="stable").index
    shown = wording.first_those_changed(
        [*scaling.weights, *distinguishing_columns(members, place)], apart, _MOST_COLUMNS
    )
    tables = found.centres, members.means, members.medians
    rows = [
        (column, *(member_value(dataset, column, table[column][place]) for table in tables))
        for column in found.centres.columns
        if column in shown
    ]
    rows = [
        (*row[:-1], ABSENT) if dataset.feature(row[0]).levels else row for row in rows
    ]  # a flag's median says nothing
    size = int(found.sizes.iloc[place])
    members_in_all = f"{counted(size, dataset.one_noun, dataset.noun)}, {share(size / len(dataset))}"
    caption = f"{members_in_all}. {capitalised(traits(dataset, members, place))}."
    return Grid(name, ("Column", "Centre", "Mean", "Median"), rows, caption=caption)


def _caveats(dataset: Dataset, found: Segmentation) -> list[Note]:
    """Why a centre is not its members' mean, and which columns are left off."""
    caveats = []
    rulers = found.scaled_centres.ruler.columns
    if logged := [ruler.column for ruler in rulers if ruler.treatment.log and ruler.treatment.method.linear]:
        message = (
            f"For {quoted(*logged)}, the centre comes back through a log, so it is a geometric "
            "mean and lies below the mean."
        )
        remedy = "Quote the mean for totals and the median for a typical member."
        caveats.append(Note("geometric-centre", message, remedy, "warning"))
    if reshaped := [ruler.column for ruler in rulers if not ruler.treatment.method.linear]:
        message = f"For {quoted(*reshaped)}, the centre comes back through a change of shape, so it is not the mean."
        caveats.append(Note("reshaped-centre", message))
    if gappy := [column.name for column in dataset.features if column.recorded.summary.missing]:
        message = f"A centre counts each gap in {quoted(*gappy)} as the median. Means and medians leave gaps out."
        caveats.append(Note("filled-centre", message))
    if len(rulers) > _MOST_COLUMNS:
        caveats.append(Note("columns-hidden", "Each card shows the columns that most set it apart, and any weighted."))
    return caveats
