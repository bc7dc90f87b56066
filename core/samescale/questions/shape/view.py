"""The Shape page's results, for a table and its settings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.display.section import Section
from samescale.notes import InputError
from samescale.preparing.dataset import Dataset
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import PageStep
from samescale.preparing.steps.offers import Offer, find_offers
from samescale.preparing.steps.shaped import Shaped, StepOutcome, with_further_steps
from samescale.questions.shape import sections
from samescale.questions.shape.sections import Standing
from samescale.questions.shape.settings import GROUPED_COLUMN, GROUPED_ROW
from samescale.study.study import Study

MOST_ROWS_SHOWN = 5_000
_MOST_CELLS_SHOWN = 60_000


class ShapeView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.shaped = study.shaped()

    def before(self, place: int) -> Shaped:
        """The table that a step in this place would be given."""
        return self.study.shaped_by(self.study.steps()[:place])

    def tried(self, place: int, steps: Sequence[PageStep]) -> Sequence[StepOutcome]:
        """What these steps would do in this place."""
        return self.study.run(_tried, self.before(place), steps)

    def offers(self) -> list[Offer]:
        return self.study.run(find_offers, self.study.shaped_by(self.study.steps()))

    def offers_for_the_features(self) -> list[Offer]:
        """Those that could change the answer as it stands."""
        features = self.study.plan().features
        return [offer for offer in self.offers() if offer.bears_on(features)]

    def summary(self) -> Section:
        return sections.prepared_table(self.shaped, self.study.rows(), self.study.rows_in_use(), self.study.target())

    def preview(self) -> pd.DataFrame:
        rows = min(len(self.study.rows()), MOST_ROWS_SHOWN)
        return self.study.run(sections.preview, self.shaped, self.study.rows(), rows, _MOST_CELLS_SHOWN // rows)

    def standing(self) -> Standing:
        if self.shaped.within is None:
            raise InputError.of("no-groups", "Nothing is scaled within groups.", "Add that step first.")
        return self.study.run(Standing.of, self.shaped.frame, self.shaped.within, self.study[GROUPED_COLUMN])

    def row(self) -> int:
        usual = self.standing().most_changed
        chosen = self.study[GROUPED_ROW.starting_on(usual)]
        return chosen if chosen < len(self.shaped.frame) else usual

    def row_labels(self) -> dict[int, str]:
        """The first rows, and the one that is shown."""
        rows = sorted({*range(min(len(self.shaped.frame), MOST_ROWS_SHOWN)), self.row()})
        all_rows = Dataset(self.study.store(), self.study.plan(), np.arange(len(self.shaped.frame)), (), None, ())
        labels = all_rows.labels(np.array(rows))
        labels = [f"{all_rows.label_column} {label}" if label.isdecimal() else label for label in labels]
        uses = Counter(labels)
        return {
            row: f"{own} (row {row + 1:,})" if uses[own] > 1 else own for row, own in zip(rows, labels, strict=True)
        }

    def within_groups(self, labels: Mapping[int, str]) -> Section:
        unit = self.study.units().get(self.study[GROUPED_COLUMN], "")
        return self.study.run(sections.within_groups, self.standing(), self.row(), labels[self.row()], unit)


def _tried(before: Shaped, steps: Sequence[PageStep]) -> Sequence[StepOutcome]:
    if all(isinstance(step, Keep) for step in steps):  # which would copy every column, only to count the rows
        roles = {name: role for name, role in before.roles.items() if any(name in step.inputs for step in steps)}
        before = replace(before, frame=before.frame[list(roles)], roles=roles)
    return with_further_steps(before, steps).outcomes[len(before.outcomes) :]
