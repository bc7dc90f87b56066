"""Place two periods with one recipe, so that a move is the row's and not the ruler's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.expression.evaluating import Evaluator
from samescale.notes import InputError, Note, new_heading
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import as_numbers
from samescale.recipe.batch import BatchColumns, match_columns
from samescale.recipe.drift.checking import check_contents
from samescale.recipe.formulas import SCORE, formulas_of, is_nearest
from samescale.recipe.parts import Contents
from samescale.recipe.periods.keys import ABSENT, Pairs, key_columns, labels_of, pair_rows
from samescale.scaling.scorecard import Scorecard, ranks_of

# A move is by a hair if it ends within this share of the way between the two centres from their boundary.
HAIR = 0.05
_ROWS_CHECKED = 20_000
# Scores this close are tied: what parts them is rounding.
_NOISE = 1e-12
_MOST_MORE_FILLED = 0.5
_NOT_COMPARABLE = ("other-period", "units-changed", "units-in-doubt", "already-scaled")


@dataclass(frozen=True, eq=False)
class Period:
    """Its `rows` have been through the recipe's steps, which gave the `notes`."""

    rows: pd.DataFrame
    as_it_came: pd.DataFrame
    notes: Sequence[Note] = ()


@dataclass(frozen=True, eq=False)
class Placed:
    """One period's rows. A segment is ABSENT, and a score NaN, where the recipe gives none."""

    keys: pd.DataFrame
    segments: Positions
    distances: Sequence[Floats]
    scores: Floats
    criteria: Sequence[Floats]
    filled: Mask
    worth: Floats | None


@dataclass(frozen=True, eq=False)
class Moves:
    """Each array has a place for each key. With any `doubts`, the periods may not compare, nor the moves be real."""

    contents: Contents
    pairs: Pairs
    before: Placed
    after: Placed
    worth: str
    doubts: Sequence[Note]

    def by_key(self, earlier: Any, later: Any, absent: float = np.nan) -> tuple[Any, Any]:
        """From a value for each row of either period."""
        return np.append(earlier, absent)[self.pairs.before], np.append(later, absent)[self.pairs.after]

    @cached_property
    def new(self) -> Mask:
        return np.asarray(self.pairs.before == ABSENT)

    @cached_property
    def gone(self) -> Mask:
        return np.asarray(self.pairs.after == ABSENT)

    @cached_property
    def keys(self) -> pd.DataFrame:
        parts = [self.before.keys, self.after.keys.iloc[self.pairs.after[self.new]]]
        if not parts[0].dtypes.equals(parts[1].dtypes):
            parts = [pd.DataFrame({name: labels_of(own[[name]]) for name in own}) for own in parts]
        return pd.concat(parts, ignore_index=True)

    @property
    def heading(self) -> str:
        return ", ".join(self.keys.columns)

    def labels(self, places: Positions) -> list[str]:
        return labels_of(self.keys.iloc[places]).tolist()

    @cached_property
    def filled(self) -> Mask:
        """Where a median stood in for a gap, in either period."""
        return np.asarray(np.logical_or(*self.by_key(self.before.filled, self.after.filled, False)))

    @cached_property
    def gaps_changed(self) -> Mask:
        """Where a ranking's column is blank in one period only."""
        pairs = zip(self.before.criteria, self.after.criteria, strict=True)
        return np.asarray(np.any([np.not_equal(*np.isnan(self.by_key(*pair))) for pair in pairs], axis=0))

    @cached_property
    def amounts(self) -> tuple[Floats, Floats]:
        """Of the worth."""
        return self.by_key(self.before.worth, self.after.worth)

    @cached_property
    def segments(self) -> tuple[Positions, Positions]:
        return self.by_key(self.before.segments, self.after.segments, ABSENT)

    @cached_property
    def moved(self) -> Mask:
        was, now = self.segments
        return np.asarray((was != now) & (was != ABSENT) & (now != ABSENT))

    @cached_property
    def by_a_hair(self) -> Mask:
        assert self.contents.segments
        was, now = (own[self.moved] for own in self.segments)
        squares = np.array([own[self.pairs.after[self.moved]] for own in self.after.distances]) ** 2
        centres = np.array(self.contents.segments.centres)
        apart = ((centres[:, None] - centres) ** 2).sum(axis=2)[was, now]
        rows = np.arange(len(was))
        found = np.zeros(len(self.moved), dtype=bool)
        found[self.moved] = squares[was, rows] - squares[now, rows] < 2 * HAIR * apart
        return found

    @cached_property
    def scores(self) -> tuple[Floats, Floats]:
        return self.by_key(self.before.scores, self.after.scores)

    @cached_property
    def ranks(self) -> tuple[Floats, Floats]:
        """Each among all the rows of its own period."""
        return _ranks(self.scores[0]), _ranks(self.scores[1])

    @cached_property
    def ranks_among_both(self) -> tuple[Floats, Floats]:
        """Among the keys that are ranked in both periods, so that a newcomer pushes nobody down."""
        earlier, later = self.scores
        lacking = np.isnan(earlier + later)
        return _ranks(np.where(lacking, np.nan, earlier)), _ranks(np.where(lacking, np.nan, later))

    @cached_property
    def gained(self) -> Floats:
        return self.ranks_among_both[0] - self.ranks_among_both[1]

    @cached_property
    def explaining(self) -> Positions:
        """The criterion whose own change did most for each move. ABSENT where only other rows' changes made it."""
        assert self.contents.scorecard
        found = np.full(len(self.gained), ABSENT)
        if (both := ~np.isnan(self.gained)).any():
            earlier = [values[self.pairs.before[both]] for values in self.before.criteria]
            later = [values[self.pairs.after[both]] for values in self.after.criteria]
            parts = _parts_of_change(self.contents.scorecard, earlier, later)
            direction = np.sign(self.gained[both])
            # What every row gained moves nobody.
            beyond_others = (parts - np.median(parts, axis=1, keepdims=True)) * direction
            beyond_others[parts * direction <= _NOISE] = 0
            found[both] = np.where(beyond_others.max(axis=0) > _NOISE, beyond_others.argmax(axis=0), ABSENT)
        return found

    def table(self) -> pd.DataFrame:
        """A row for each key."""
        added: dict[str, Any] = {"Present": _named(self.new + 2 * self.gone, ["Both", "New", "Gone"])}
        if segments := self.contents.segments:
            added["Segment before"], added["Segment after"] = (_named(own, segments.names) for own in self.segments)
            added["Moved"] = _named(self.moved.astype(int) + self.by_a_hair - 1, ["Yes", "By a hair"])
        if card := self.contents.scorecard:
            whole = [pd.Series(own).astype("Int64") for own in (*self.ranks, self.gained)]
            added |= zip(("Rank before", "Rank after", "Places gained"), whole, strict=True)
            added["Mainly on"] = _named(self.explaining, [criterion.name for criterion in card.criteria])
            added["Score before"], added["Score after"] = self.scores
        if self.worth:
            added[f"{self.worth} before"], added[f"{self.worth} after"] = self.amounts
        if self.filled.any():
            added["Rests on a filled gap"] = _named(self.filled - 1, ["Yes"])
        return self.keys.assign(**{new_heading(name, self.keys): values for name, values in added.items()})


def _named(codes: Any, names: Sequence[str]) -> Any:
    return pd.array([*names, None], dtype="str").take(codes)


def _ranks(scores: Floats) -> Floats:
    return ranks_of(scores, _NOISE * float(np.fmax.reduce(np.abs(scores), initial=1)))


def _parts_of_change(card: Scorecard, earlier: Sequence[Floats], later: Sequence[Floats]) -> Floats:
    """For each criterion, what its change alone does to each score."""
    was, now = card.points(earlier), card.points(later)
    if not card.geometric:
        return np.asarray(card.shares[:, None] * (now - was))
    alone = np.eye(len(was), dtype=bool)[:, :, None]
    return np.array([card.combine(np.where(own, now, was)) for own in alone]) - card.combine(was)


def compare_periods(
    contents: Contents, before: Period, after: Period, key: Sequence[str], worth: str = "", name: str = ""
) -> Moves:
    """`worth` is an amount to add up for those that moved, and `name` a column to show beside the key."""
    if not contents.segments and not contents.scorecard:
        message = "The recipe has neither segments nor a ranking, so there is nothing to move in."
        raise InputError.of("nothing-to-compare", message, "Include one of them.")
    periods = {"earlier": before, "later": after}
    for called, period in periods.items():
        if period.rows.empty:
            raise InputError.of("no-rows", f"The {called} period has no rows.", "Use one with at least one.")
    keys = [key_columns(period.rows, key, called) for called, period in periods.items()]
    shown = keys
    if name and name not in key:
        with suppress(InputError):  # one period may lack it
            shown = [key_columns(period.rows, [name, *key], called) for called, period in periods.items()]
    work = (
        lambda: pair_rows(*keys),
        lambda: [
            _placed(contents, period.rows, own, worth) for period, own in zip(periods.values(), shown, strict=True)
        ],
        lambda: [note for called, period in periods.items() for note in _doubts(contents, period, called)],
    )
    pairs, placed, doubts = parallel_if_long(len(after.rows), lambda job: job(), work)
    doubts += _mostly_filled(placed)
    has_worth = all(own.worth is not None for own in placed)
    return Moves(contents, pairs, placed[0], placed[1], worth if has_worth else "", doubts)


def _placed(contents: Contents, rows: pd.DataFrame, keys: pd.DataFrame, worth: str) -> Placed:
    formulas = formulas_of(contents)
    evaluate = Evaluator(BatchColumns(contents.used, rows))
    nearest = list(map(evaluate, is_nearest(formulas.distances))) if contents.segments else []
    criteria = contents.scorecard.criteria if contents.scorecard else ()
    amounts = None
    with suppress(InputError):  # one period may lack it
        amounts = as_numbers(rows.iloc[:, match_columns([worth], rows)[worth]]) if worth else None
    placed = Placed(
        keys,
        np.select(nearest, list(range(len(nearest))), ABSENT) if nearest else np.zeros(0, dtype=np.intp),
        list(map(evaluate, formulas.distances)),
        evaluate(formulas.added[SCORE]) if criteria else np.zeros(0),
        [evaluate(formulas.recorded[criterion.name]) for criterion in criteria],
        np.logical_or.reduce([np.zeros(len(rows), dtype=bool), *map(evaluate, formulas.filled.values())]),
        amounts,
    )
    evaluate.require_no_faults()
    return placed


def _mostly_filled(placed: Sequence[Placed]) -> list[Note]:
    earlier, later = (float(own.filled.mean()) for own in placed)
    if abs(later - earlier) <= _MOST_MORE_FILLED:
        return []
    message = (
        f"A median stands in for a gap in {earlier:.0%} of the earlier period's rows, and {later:.0%} of the later's."
    )
    return [Note("gaps-differ", message, "Check that both exports have every column filled in.", severity="warning")]


def _doubts(contents: Contents, period: Period, called: str) -> list[Note]:
    sample = period.rows.iloc[:: len(period.rows) // _ROWS_CHECKED + 1]
    notes = [*period.notes, *check_contents(contents, sample, as_it_came=period.as_it_came).notes]
    doubts = (note for note in notes if note.code in _NOT_COMPARABLE)
    return [replace(note, message=f"{called.capitalize()} period: {note.message}") for note in doubts]
