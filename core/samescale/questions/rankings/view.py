"""The Rankings page's results, for a table and its settings."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.display.section import Grid, Section, Verdict
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.ranking import Setup, rankable
from samescale.questions.rankings import league_table, sections, settings
from samescale.questions.rankings.analysis import Ranges, Standings, rank_ranges, stand
from samescale.questions.rankings.influence import Flattened, flattened, running_against, variance_shares
from samescale.questions.rankings.influence_section import against_notes, flattened_notes, influence
from samescale.questions.rankings.reasons import reasons_for
from samescale.questions.rankings.reasons_section import reasons_section
from samescale.questions.rankings.units_effect import UnitsEffect
from samescale.scaling.treatment import Treatment
from samescale.study.setting import TypedText
from samescale.study.study import Study


class RankingsView:
    """`columns` are those that are ticked, and `weighted` those of them that count."""

    def __init__(self, study: Study) -> None:
        self.study = study
        ticked = study[settings.COLUMNS]
        more = [name for name in ticked if name not in study.plan().features]
        self.dataset = study.run(rankable, study.run(Dataset.with_more_features, study.dataset(), more))
        self.columns = [column.name for column in self.dataset.features if column.name in ticked]
        given = {
            own.name: study[settings.WEIGHTS].get(own.name, 1.0) * (own.name in ticked) for own in self.dataset.features
        }
        weights = {name: weight for name, weight in given.items() if weight != 1}
        self.weighted = [name for name in self.columns if weights.get(name, 1)]
        low, high = study[settings.LOW_GOALPOSTS], study[settings.HIGH_GOALPOSTS]
        self.half_set = [name for name in self.weighted if (name in low) != (name in high)]
        self.setup = Setup(
            study.scaling(study[settings.RULER]),
            weights,
            [name for name in self.columns if study[settings.DIRECTIONS].get(name) == "down"],
            self._given(study[settings.LOGS]),
            {name: (low[name], high[name]) for name in self.columns if name in low and name in high},
            self._given(study[settings.PILLARS]),
            study[settings.COMBINE],
        )

    def _given(self, by_column: Mapping[str, str]) -> dict[str, str]:
        return {name: by_column[name] for name in self.columns if by_column.get(name)}

    def unasked(self) -> list[str]:
        return [name for name in self.weighted if name not in self.study[settings.DIRECTIONS]]

    def higher_for_the_rest(self) -> Mapping[str, Any]:
        return settings.DIRECTIONS.set_to(dict.fromkeys(self.unasked(), "up") | dict(self.study[settings.DIRECTIONS]))

    def standings(self, scaler: str = "") -> Standings:
        """As it is set up, or else under a plain scaler."""
        if not self.columns:
            raise InputError.of("incomplete", "No column is ticked.", "Choose some under Columns.")
        return self.study.run(stand, self.dataset, self.setup.under(scaler) if scaler else self.setup, self.study.run)

    def ranges(self) -> Ranges:
        return self.study.run(rank_ranges, self.standings(), self.dataset.plan.seed, self.study.run)

    def variance_shares(self) -> Floats:
        return self.study.run(variance_shares, self.standings())

    def effect_of_units(self) -> UnitsEffect:
        """The ranking on the page against the raw one. If it is itself raw, the usual ruler stands in."""
        raw, own = self.standings("none"), self.standings()
        return self.study.run(
            UnitsEffect.of, raw, self.standings(settings.USUAL_RULER) if own.setup == raw.setup else own
        )

    def flattened(self) -> list[Flattened]:
        """Remembered by the ruler alone, so that a change of weight does not look again."""
        criteria = self.standings().card.criteria
        treatments = {own.name: own.ruler.treatment for own in criteria if not own.goalposts}
        return self.study.run(_flattened, self.dataset, treatments)

    def mends(self, flat: Flattened) -> dict[str, Mapping[str, Any]]:
        """The settings for each remedy, by its label."""
        study = self.study
        mends: dict[str, Mapping[str, Any]] = {}
        if flat.log:
            mends["Take its log"] = settings.LOGS.set_to({**study[settings.LOGS], flat.column: flat.log})
        if flat.goalposts:
            ends = zip((settings.LOW_GOALPOSTS, settings.HIGH_GOALPOSTS), flat.goalposts, strict=True)
            mends["Give it goalposts"] = {own.name: {**study[own], flat.column: end} for own, end in ends}
        return mends

    def first_look(self) -> Section:
        return sections.first_look(self.standings())

    def units_verdict(self) -> Verdict:
        return sections.units_verdict(self.effect_of_units(), assumed=bool(self.unasked()))

    def leaders(self) -> Section:
        standings = self.standings()
        doubts = against_notes(standings, self.study.run(running_against, standings))
        doubts += flattened_notes(standings, self.flattened())[:1]
        if self.half_set:
            message = f"{quoted(*self.half_set)} has one goalpost, so the scaler is used until it has both."
            doubts.append(Note("one-goalpost", message, severity="warning"))
        parts = standings, self.ranges(), self.effect_of_units(), self.unasked(), doubts
        return self.study.run(sections.leaders, *parts)

    def influence(self) -> Section:
        return self.study.run(influence, self.standings(), self.variance_shares(), self.flattened())

    def matching_rows(self) -> Positions:
        return self.study.run(
            league_table.matching, self.standings(), self.study[settings.GROUP], self.study[settings.SEARCH]
        )

    def chosen_rows(self) -> list[int]:
        """Those that the analyst has picked to compare."""
        return [row for row in map(self.found, (settings.ROW, settings.RIVAL)) if row is not None]

    def whole_table(self) -> Section:
        standings, sought = self.standings(), self.study[settings.SEARCH].strip()
        if not sought:
            return Section(f"{standings.count:,} of {len(self.dataset):,} {self.dataset.noun} are ranked.", [])
        count = len(self.matching_rows())
        found = counted(count, self.dataset.one_noun, self.dataset.noun) if count else f"No {self.dataset.one_noun}"
        kept = " The rows that you are comparing stay in view." if self.chosen_rows() else ""
        return Section(f"{found} {'has' if count <= 1 else 'have'} {quoted(sought)} in the name.{kept}", [])

    def league(self) -> Grid:
        return league_table.for_a_slide(self.standings(), self.chosen_rows())

    def on_screen(self) -> pd.DataFrame:
        parts = self.standings(), self.ranges(), self.study[settings.GROUP], self.matching_rows(), self.chosen_rows()
        return self.study.run(league_table.on_screen, *parts)

    def download(self) -> pd.DataFrame:
        return league_table.as_download(
            self.standings(), self.ranges(), self.study[settings.GROUP], self.study.original()
        )

    def found(self, setting: TypedText) -> int | None:
        label = self.study[setting]
        return self.dataset.find(label) if label else None

    def row(self) -> int:
        """It starts on the runner-up, which has a place to gain."""
        found = self.found(settings.ROW)
        return int(self.standings().top(2)[-1]) if found is None else found

    def reasons(self) -> Section:
        for setting in (settings.ROW, settings.RIVAL):
            if self.study[setting] and self.found(setting) is None:
                message = f"No row in use is called {quoted(self.study[setting])}."
                raise InputError.of("unknown-row", message, "Choose another.")
        found = self.study.run(reasons_for, self.standings(), self.row(), self.found(settings.RIVAL))
        return self.study.run(reasons_section, self.standings(), found)


def _flattened(dataset: Dataset, treatments: Mapping[str, Treatment]) -> list[Flattened]:
    found = (flattened(dataset.feature(name), treatment) for name, treatment in treatments.items())
    return [own for own in found if own]
