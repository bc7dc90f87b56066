"""The results about peers, for a table and its settings."""

from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.cached import cached_property
from samescale.display.section import Section
from samescale.notes import InputError, Note, counted
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.space import known_values
from samescale.preparing.new_row import far_value_notes, known_point
from samescale.questions.neighbours import settings
from samescale.questions.neighbours.analysis import gap_notes
from samescale.questions.neighbours.peers import analysis, row_section, table_section, worth_section
from samescale.questions.neighbours.peers.analysis import Judged
from samescale.questions.neighbours.peers.matching import NOBODY, Matcher, Subjects, Way
from samescale.questions.neighbours.peers.pool import Pool, made_from, make_pool, only_features
from samescale.questions.neighbours.peers.trial import Trial
from samescale.questions.neighbours.view import NeighboursView
from samescale.scaling.methods import MAIN_METHODS
from samescale.study.row_settings import RowPlaces
from samescale.study.study import Study

# Past this many rows × rows × columns, to compare every row would take over about half a minute.
_MOST_WORK = 100_000_000_000


class PeersView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.neighbours = NeighboursView(study)
        self.measure = study[settings.MEASURE]
        if not self.measure:
            raise InputError.of("incomplete", "No measure is chosen.", "Choose the amount to compare rows on.")
        self.chosen = study[settings.RULER] != "best"

    def _pool(self, dataset: Dataset) -> Pool:
        study, shaped = self.study, self.study.shaped()
        barred = [*shaped.made_from_column(self.measure), *shaped.made_from.get(self.measure, ())]
        if self.measure != study.target():  # for which the features were chosen
            barred += study.run(made_from, self.neighbours.dataset, self.measure)
        within, key = study[settings.SAME_GROUP], study[settings.OWN_KEY]
        return study.run(make_pool, dataset, self.measure, within=within, key=key, barred=barred)

    def _trial(self, dataset: Dataset) -> Trial:
        run = self.study.run
        return run(Trial, run(Matcher, self._pool(dataset), self.neighbours.scaling, self.study[settings.PEER_COUNT]))

    @cached_property
    def trial(self) -> Trial:
        return self._trial(self.neighbours.dataset)

    def way(self, trial: Trial) -> Way:
        return analysis.chosen_way(trial, self.study[settings.RULER])

    def edits(self, setting: RowPlaces) -> RowPlaces:
        """Each row has its own."""
        query = self.neighbours.query()
        return setting.of(str(self.neighbours.dataset.positions[query]) if isinstance(query, int) else "typed")

    def edited_rows(self, setting: RowPlaces) -> list[int]:
        places = self.study[self.edits(setting)]
        return list(np.flatnonzero(np.isin(self.neighbours.dataset.positions, places)).tolist()) if places else []

    @cached_property
    def one(self) -> Judged:
        """A typed row is tried on the columns that were typed, so that its range is as wide as they leave it."""
        query = self.neighbours.query()
        if isinstance(query, int):
            trial = self.trial
            subject = Subjects.of(trial.pool, np.array([query]))
        else:
            trial = self._trial(self.study.run(only_features, self.neighbours.dataset, sorted(query)))
            members = group.members(trial.pool.dataset) if (group := self.neighbours.group()) else slice(None)
            own_group = int(trial.pool.groups[members].max(initial=NOBODY))
            subject = Subjects.new(known_point(trial.pool.dataset, query), own_group)
        struck, pinned = self.edited_rows(settings.STRUCK), self.edited_rows(settings.PINNED)
        return analysis.judge_one(trial, self.way(trial), subject, struck, pinned)

    def unmatched(self) -> list[str]:
        """The yes-or-no columns that could be features and are not."""
        plan, roles = self.study.plan(), self.study.roles()
        taken = {*plan.features, self.measure, self.trial.pool.within}
        taken |= {name for note in self.study.left_out() for name in note.left_out}
        return [name for name in self.study.possible_features() if roles[name] == "flag" and name not in taken]

    def one_row(self) -> Section:
        dataset, subject = self.one.trial.pool.dataset, self.one.matches.subjects
        if subject.typed is None:
            point = np.array([known_values(column)[subject.rows[0]] for column in dataset.features])
            notes = gap_notes(dataset, point)
        else:
            point = subject.typed
            notes = (*far_value_notes(dataset, point), *self.neighbours.typing_notes())
        struck, pinned = self.edited_rows(settings.STRUCK), self.edited_rows(settings.PINNED)
        if struck or pinned:
            message = f"You struck out {counted(len(struck), 'peer')} and pinned in {len(pinned)}."
            notes += (Note("peers-edited", message, "The width of the range takes no account of that.", "warning"),)
        return row_section.one_against_its_peers(self.one, point, pinned, notes, chosen=self.chosen)

    @cached_property
    def all_rows(self) -> Judged:
        dataset = self.trial.pool.dataset
        affordable = len(dataset) ** 2 * max(len(dataset.features), 10) <= _MOST_WORK
        judge = analysis.judge_every_row if affordable else analysis.judge_tried_rows
        return self.study.run(judge, self.trial, self.way(self.trial))

    def every_row(self) -> Section:
        return self.study.run(table_section.every_row, self.all_rows, chosen=self.chosen)

    def table(self) -> pd.DataFrame:
        return self.study.run(table_section.as_table, self.all_rows)

    def pairs(self) -> pd.DataFrame:
        return table_section.as_pairs(self.all_rows)

    def worth(self, *, every_scaler: bool = True) -> Section:
        scalers = [name for name in MAIN_METHODS if every_scaler and name != self.neighbours.scaling.scaler]
        others = {name: self.study.run(_error_under, self.trial, name) for name in scalers}
        return self.study.run(
            worth_section.what_scaling_is_worth, self.trial, self.way(self.trial), others, chosen=self.chosen
        )


def _error_under(trial: Trial, scaler: str) -> float:
    matcher = replace(trial.matcher, scaling=trial.matcher.scaling.using(scaler))
    return float(np.nanmean(np.abs(trial.missed_by(matcher.matches(trial.subjects, "scaled")))))
