"""The Segments page's results, for a table and its settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from samescale.arrays import Positions
from samescale.display.section import Section
from samescale.notes import InputError, quoted
from samescale.preparing.new_row import typed_point
from samescale.questions.segments import cards_section, membership, names, sections
from samescale.questions.segments.analysis import Segmentation, segment
from samescale.questions.segments.names import Naming, named_settings
from samescale.questions.segments.settings import (
    AXES,
    COMPARED_WITH,
    LOG_FIRST,
    MIX_OF,
    NAMED_UNDER,
    NEW_ROW,
    SEGMENT_COUNT,
    SHAPING_SETTINGS,
    WEIGHTS,
    rows_to_segment,
    silhouettes,
)
from samescale.study.setting import Setting
from samescale.study.study import Study
from samescale.study.validation import to_hand_on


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

    def names_setting(self) -> Setting[Mapping[str, str]]:
        """Where the names of just these segments are stored."""
        return self.study.run(names.setting_for, self.dataset, self.segmentation())

    def naming(self) -> Naming:
        """The names given to just these segments, or else those of the last named set, wherever segments match."""
        if not (named := named_settings(self.study)):
            return Naming()
        if self.names_setting() in self.study:
            return Naming(self.study[self.names_setting()])
        last = self._from_last_named(named)
        return last if last.given else self._from_first_release(named) or last

    def _from_last_named(self, named: list[str]) -> Naming:
        """Find those segments again from the settings that gave them, and match them to today's."""
        under = self.study[NAMED_UNDER]
        if under.get("names") not in named:
            return Naming()
        try:
            then = SegmentsView(replace(self.study, settings=under["settings"]))
            same_rows = then.names_setting().name == under["names"]
        except InputError:
            return Naming()
        if not same_rows or then.study.shaped().rolled_by != self.study.shaped().rolled_by:
            return Naming()
        labels = self.study.run(names.on_other_rows, then.table_labels(), then.dataset.frame, self.dataset.frame)
        return self._carried(then.names_setting(), labels)

    def _from_first_release(self, named: list[str]) -> Naming | None:
        """Names that were stored without the settings that gave them."""
        if named == [self.study[NAMED_UNDER].get("names")]:
            return None
        setting, labels = self.study.run(names.first_release_segments, self.dataset, self.k, self.scaling)
        return self._carried(setting, labels) if setting.name in named else None

    def table_labels(self) -> Positions:
        return self.study.run(names.table_labels, self.dataset, self.segmentation())

    def _carried(self, setting: Setting[Mapping[str, str]], labels: Positions) -> Naming:
        return self.study.run(names.carried_over, self.study[setting], labels, self.table_labels())

    def named_under(self) -> dict[str, Any]:
        """What to store with names for these segments, so that they can be found again and matched."""
        shaping = to_hand_on(self.study, SHAPING_SETTINGS)
        return {"names": self.names_setting().name, "settings": shaping | SEGMENT_COUNT.set_to(self.k)}

    def is_named(self) -> bool:
        return any(self.naming().given.values())

    def names(self) -> list[str]:
        return sections.segment_names(len(self.segmentation().centres), self.naming().given)

    def naming_remark(self) -> str:
        """What has become of the names since they were given, if anything."""
        if not self.is_named():
            if named_settings(self.study) and self.names_setting() not in self.study:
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

    def axes(self) -> list[str]:
        return self.study[AXES] or sections.telling_axes(self.movement())

    def stability(self) -> list[float]:
        return self.study.run(membership.stability, self.segmentation(), self.dataset.plan.seed)

    def members(self) -> membership.Members:
        return self.study.run(membership.describe_members, self.dataset, self.segmentation())

    def silhouettes_by_k(self) -> pd.Series:
        return silhouettes(self.study, self.scaling)

    def comparison(self) -> Section:
        parts = self.study.original(), self.dataset, self.segmentation(), self.movement(), self.stability()
        return self.study.run(sections.comparison, *parts, self.scaling, self.against, self.names(), self.axes())

    def cards(self) -> Section:
        results = self.segmentation(), self.members(), self.names()
        return self.study.run(cards_section.cards, self.dataset, *results, self.scaling, self.study[MIX_OF])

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
