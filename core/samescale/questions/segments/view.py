"""The Segments page's results, for a table and its settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from samescale.arrays import Positions
from samescale.display.section import Section
from samescale.notes import InputError, quoted
from samescale.preparing.fits.segments import Segmentation, segment
from samescale.preparing.new_row import typed_point
from samescale.questions.segments import cards_section, membership, names, sections
from samescale.questions.segments.first_names import first_names
from samescale.questions.segments.names import Naming, named_sets
from samescale.questions.segments.settings import (
    AXES,
    COMPARED_WITH,
    FOUND_UNDER,
    LOG_FIRST,
    MIX_OF,
    NAMES,
    NEW_ROW,
    SEGMENT_COUNT,
    SHAPING_SETTINGS,
    WEIGHTS,
    WORTH,
    rows_to_segment,
    silhouettes,
)
from samescale.questions.segments.traits import find_traits, worth_of
from samescale.study.choice import Choices
from samescale.study.study import Study


class SegmentsView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = rows_to_segment(study)
        self.columns = [column.name for column in self.dataset.features]
        self.k = study[SEGMENT_COUNT]
        scaling = study.scaling(study.scaler("segments"), study[LOG_FIRST])
        self.scaling = replace(scaling, weights=WEIGHTS.changed_in(study, self.dataset))
        self.against = study.scaling(study[COMPARED_WITH])

    def segmentation(self) -> Segmentation:
        return self.study.run(segment, self.dataset, self.k, self.scaling, self.study.run)

    def fingerprint(self) -> str:
        return self.study.run(names.fingerprint, self.dataset, self.segmentation())

    def naming(self) -> Naming:
        """The names given to just these segments, or else those of the likest named set, wherever segments match."""
        if not (named := named_sets(self.study)):
            return Naming()
        if own := self.study[NAMES.of(self.fingerprint())]:
            return Naming(own)
        latest_first = named[::-1]
        carried = map(self._carried_from, sorted(latest_first, key=self._unlikeness))
        return next((naming for naming in carried if naming is not None), Naming())

    def _unlikeness(self, fingerprint: str) -> tuple[int, bool]:
        """By how many settings differ, so that a trial which was abandoned does not pass its names on."""
        then, now = self.study[FOUND_UNDER.of(fingerprint)], self.found_under()
        return sum(then.get(name) != value for name, value in now.items()), then.get(SEGMENT_COUNT.name) != self.k

    def _carried_from(self, fingerprint: str) -> Naming | None:
        """Find those segments again from the settings that gave them. None if they were of other rows."""
        try:
            then = SegmentsView(replace(self.study, settings=self.study[FOUND_UNDER.of(fingerprint)]))
            if then.fingerprint() != fingerprint or then.study.shaped().rolled_by != self.study.shaped().rolled_by:
                return None
        except InputError:
            return None
        labels = self.study.run(names.on_other_rows, then.table_labels(), then.dataset.frame, self.dataset.frame)
        return self.study.run(names.carried_over, self.study[NAMES.of(fingerprint)], labels, self.table_labels())

    def table_labels(self) -> Positions:
        return self.study.run(names.table_labels, self.dataset, self.segmentation())

    def found_under(self) -> dict[str, Any]:
        return {setting.name: self.study[setting] for setting in SHAPING_SETTINGS}

    def named(self, given: Mapping[str, str]) -> dict[str, Any]:
        """The settings that give these segments these names, and that keep their number from following the data."""
        own = self.fingerprint()
        return (
            NAMES.of(own).set_to(given) | FOUND_UNDER.of(own).set_to(self.found_under()) | SEGMENT_COUNT.set_to(self.k)
        )

    def is_named(self) -> bool:
        return any(self.naming().given.values())

    def names(self) -> list[str]:
        return sections.segment_names(self.first_names(), self.naming().given)

    def first_names(self) -> list[str]:
        traits = self.study.run(find_traits, self.dataset, self.segmentation(), "", only_features=True)
        count, study = len(self.segmentation().centres), self.study
        return study.run(first_names, traits, count, self.dataset.plan.units, study.display_names())

    def naming_remark(self) -> str:
        """What has become of the names since they were given, if anything."""
        if not self.is_named():
            if named_sets(self.study) and not self.study[NAMES.of(self.fingerprint())]:
                return "The names that you gave were for other segments. They return with those settings."
            return ""
        current = self.naming()
        if not current.carried:
            return ""
        lost = f" No segment now matches {quoted(*current.unmatched)}." if current.unmatched else ""
        return f"The settings have changed, so each name has gone to the segment with most of its rows.{lost}"

    def table(self) -> pd.DataFrame:
        return self.study.original().with_results(
            membership.segment_columns(self.dataset, self.segmentation(), self.names())
        )

    def movement(self) -> membership.Movement:
        other = self.study.run(segment, self.dataset, len(self.segmentation().centres), self.against, self.study.run)
        return self.study.run(membership.compare_segments, self.segmentation(), other)

    def axes_setting(self) -> Choices:
        return AXES.starting_on(sections.telling_axes(self.movement()))

    def axes(self) -> list[str]:
        return self.study[self.axes_setting()] or sections.telling_axes(self.movement())

    def stability(self) -> list[float]:
        return self.study.run(membership.stability, self.segmentation(), self.dataset.plan.seed)

    def portrait(self, fewest_shown: int = 0) -> cards_section.Portrait:
        run, found = self.study.run, self.segmentation()
        traits = run(find_traits, self.dataset, found, self.study[MIX_OF])
        worths = [run(worth_of, self.dataset, found, name) for name in self.study[WORTH]]
        return run(cards_section.Portrait, self.dataset, found, self.names(), traits, worths, fewest_shown)

    def silhouettes_by_k(self) -> pd.Series:
        return silhouettes(self.study, self.scaling)

    def steadiness(self) -> membership.Steadiness:
        parts = self.dataset, self.movement(), self.stability(), self.scaling, self.against
        return self.study.run(membership.Steadiness.of, *parts)

    def comparison(self) -> Section:
        parts = self.study.original(), self.dataset, self.segmentation(), self.movement(), self.steadiness()
        return self.study.run(sections.comparison, *parts, self.scaling, self.against, self.names(), self.axes())

    def cards(self, fewest_shown: int = 0) -> Section:
        return self.study.run(cards_section.cards, self.portrait(fewest_shown), self.scaling, self.study[MIX_OF])

    def how_many(self) -> Section:
        return self.study.run(
            sections.how_many,
            self.silhouettes_by_k(),
            len(self.segmentation().centres),
            self.scaling,
            self.dataset.noun,
        )

    def new_row(self) -> Section:
        point = typed_point(self.dataset, NEW_ROW.values_in(self.study, self.dataset))
        return sections.new_row(self.dataset, self.segmentation(), point, self.names(), self.scaling)
