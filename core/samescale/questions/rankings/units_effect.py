"""How far scaling moves a ranking."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from samescale.display.section import Change
from samescale.display.verdict_thresholds import MOVE_FOR_YES, Judgement, due_to_units
from samescale.questions.rankings.analysis import Standings
from samescale.questions.rankings.influence import variance_shares

_MOVE_FOR_BARELY = 0.005


@dataclass(frozen=True, eq=False)
class UnitsEffect:
    """`move` is the mean change of rank. `replaced` counts the raw top rows that are no longer at the top."""

    raw: Standings
    scaled: Standings
    raw_shares: pd.Series
    move: float
    replaced: int
    verdict: Judgement

    @classmethod
    def of(cls, raw: Standings, scaled: Standings) -> Self:
        move = float(np.nanmean(np.abs(raw.ranks - scaled.ranks)))
        change: Change = "barely" if move >= _MOVE_FOR_BARELY * raw.count else "no"
        if move >= MOVE_FOR_YES * raw.count:
            change = "yes"
        setup = scaled.setup
        verdict = Judgement(change)
        if not (setup.logs or setup.goalposts):  # which are meant to change it
            counting = replace(scaled.dataset, features=tuple(map(scaled.dataset.feature, scaled.names)))
            verdict = due_to_units(change, counting, setup.scaling)
        top = scaled.top_count
        replaced = max(top - int(((raw.ranks <= top) & (scaled.ranks <= top)).sum()), 0)
        shares = pd.Series(np.nan_to_num(variance_shares(raw)).clip(0, 1), raw.names)
        return cls(raw, scaled, shares, move, replaced, verdict)
