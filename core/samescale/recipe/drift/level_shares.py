"""Has a category gained new levels, or have its levels' shares moved?"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from samescale.expression.evaluating import Groups
from samescale.preparing.columns import OTHER_LEVEL, spellings
from samescale.recipe.parts import Contents, LevelCounts

# The smallest differences that matter: in a level's share of the rows, and in the share of new levels.
LEVEL_SHIFT = 0.10
NEW_LEVELS = 0.05


@dataclass(frozen=True)
class LevelChange:
    """The change that matters most. For "new levels", the `levels` are those that were new or rare in training."""

    verdict: str
    levels: tuple[str, ...]
    before: float
    after: float


STEADY = LevelChange("steady", (), np.nan, np.nan)


def training_levels(contents: Contents, name: str) -> tuple[LevelCounts, bool] | None:
    """Also whether each level's own count is known. If not, the equation still shows which levels there were."""
    if name in contents.level_counts:
        return contents.level_counts[name], True
    effects = contents.equation.categories.get(name, {}) if contents.equation else {}
    levels = set(spellings(effects).values())
    if not levels or OTHER_LEVEL in effects:
        return None
    # New levels come about as often as levels that were seen once, and at most all of them were.
    return LevelCounts(dict.fromkeys(levels, max(contents.origin.count // len(levels) - 1, 1)), len(levels)), False


def level_change(old: LevelCounts, words: Groups, risk: float, *, shares_known: bool) -> LevelChange:
    from scipy.stats import hypergeom

    known = spellings(old.common)
    known = {word.lower(): level for word, level in known.items()} | known
    counts: Counter[str] = Counter()
    others: Counter[str] = Counter()
    for word, count in zip(words.names, np.bincount(words.codes + 1, minlength=len(words.names) + 1)[1:], strict=True):
        level = known.get(word, known.get(word.lower()))
        (others if level is None else counts)[word if level is None else level] += int(count)
    then, now = sum(old.common.values()) + old.other, counts.total() + others.total()
    if not then or not now:
        return STEADY

    def chance_of_as_many(before: int, after: int) -> float:
        """Fisher's exact test, on one side."""
        return float(hypergeom.sf(after - 1, then + now, before + after, now))

    if others.total() / now - old.other / then >= NEW_LEVELS and chance_of_as_many(old.other, others.total()) < risk:
        levels = tuple(word for word, count in others.most_common() if count)
        return LevelChange("new levels", levels, old.other / then, others.total() / now)
    moves = {level: counts[level] / now - count / then for level, count in old.common.items() if shares_known}
    for level in sorted(moves, key=lambda level: -abs(moves[level])):
        before, after = old.common[level], counts[level]
        if abs(moves[level]) < LEVEL_SHIFT:
            break
        sides = (before, after) if moves[level] > 0 else (then - before, now - after)
        if chance_of_as_many(*sides) < risk / (2 * len(moves)):
            return LevelChange("shifted", (level,), before / then, after / now)
    return STEADY
