"""What the Segments page is set to."""

from dataclasses import replace
from typing import Any

import pandas as pd

from samescale.arrays import Positions
from samescale.display.section import Section
from samescale.notes import InputError
from samescale.questions.segments import cards_section, checks, names, sections
from samescale.questions.segments.analysis import Segmentation, draw_sample, measurable, segment
from samescale.questions.segments.index_section import top_rows
from samescale.questions.segments.names import NAMED_UNDER, SHAPING_SETTINGS, Naming, named_settings
from samescale.questions.segments.weighted_index import weighted_index
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling
from samescale.study.study import Study, scaler_options


class SegmentsView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.run(measurable, study.dataset())
        self.columns = [column.name for column in self.dataset.features]
        self.most_k, method = min(checks.MOST_K, len(self.dataset)), study.scaler("segments")
        # Under one scaler, so that choosing another leaves k where it is.
        k = study.get("segments.k", 0) or checks.usual_k(self._separations(study.scaling(DEFAULT_METHOD)))
        self.k = min(k, self.most_k)
        scaling = study.scaling(method, study.get("segments.log", ""))
        self.scaling = replace(scaling, weights=study.weights("segments.weights", self.dataset))
        self.others = ["none", *(name for name in scaler_options("segments") if name != method)]
        self.against = study.scaling(study.one_of("segments.against", self.others, "none"))

    def found(self) -> Segmentation:
        return self.study.run(segment, self.dataset, self.k, self.scaling, self.study.run)

    def names_setting(self) -> str:
        return self.study.run(names.setting_for, self.dataset, self.found())

    def naming(self) -> Naming:
        """The names given to just these segments, or else those of the last named set, wherever segments match."""
        if not (named := named_settings(self.study)):
            return Naming()
        if self.names_setting() in self.study.settings:
            return Naming(self.study.settings[self.names_setting()])
        last = self._from_last_named(named)
        return last if last.given else self._from_first_release(named) or last

    def _from_last_named(self, named: list[str]) -> Naming:
        under = self.study.get(NAMED_UNDER, dict[str, Any]())
        if under.get("names") not in named:
            return Naming()
        try:
            then = SegmentsView(replace(self.study, settings=under["settings"]))
            same_rows = then.names_setting() == under["names"]
        except InputError:
            return Naming()
        return self._carried(under["names"], then._labels()) if same_rows else Naming()

    def _from_first_release(self, named: list[str]) -> Naming | None:
        if named == [self.study.get(NAMED_UNDER, dict[str, Any]()).get("names")]:
            return None
        setting, labels = self.study.run(names.first_release_segments, self.dataset, self.k, self.scaling)
        return self._carried(setting, labels) if setting in named else None

    def _labels(self) -> Positions:
        return self.study.run(names.table_labels, self.dataset, self.found())

    def _carried(self, setting: str, labels: Positions) -> Naming:
        return self.study.run(names.carried_over, self.study.settings[setting], labels, self._labels())

    def named_under(self) -> dict[str, Any]:
        """What to store with names for these segments, so that they can be found again and matched."""
        shaping = {name: self.study.settings[name] for name in SHAPING_SETTINGS if name in self.study.settings}
        return {"names": self.names_setting(), "settings": {**shaping, "segments.k": self.k}}

    def is_named(self) -> bool:
        return any(self.naming().given.values())

    def names(self) -> list[str]:
        return sections.segment_names(len(self.found().centres), self.naming().given)

    def table(self) -> pd.DataFrame:
        return self.study.source.original.with_results(checks.segment_columns(self.dataset, self.found(), self.names()))

    def movement(self) -> checks.Movement:
        other = self.study.run(segment, self.dataset, len(self.found().centres), self.against, self.study.run)
        return self.study.run(checks.compare_segments, self.found(), other)

    def axes(self) -> list[str]:
        usual = sections.telling_axes(self.movement())
        return self.study.some_of("segments.axes", self.columns, usual) or usual

    def steadiness(self) -> list[float]:
        return self.study.run(checks.stability, self.found(), self.dataset.plan.seed)

    def members(self) -> checks.Members:
        return self.study.run(checks.describe_members, self.dataset, self.found())

    def separations(self) -> pd.Series:
        return self._separations(self.scaling)

    def _separations(self, scaling: Scaling) -> pd.Series:
        run = self.study.run
        return run(checks.separations, run(draw_sample, self.dataset, scaling), self.dataset.plan.seed)

    def comparison(self) -> Section:
        parts = self.study.source.original, self.dataset, self.found(), self.movement(), self.steadiness()
        return self.study.run(sections.comparison, *parts, self.scaling, self.against, self.names(), self.axes())

    def cards(self) -> Section:
        results = self.found(), self.members(), self.names()
        return self.study.run(cards_section.cards, self.dataset, *results, self.scaling)

    def how_many(self) -> Section:
        return self.study.run(sections.how_many, self.separations(), len(self.found().centres), self.scaling)

    def top_rows(self) -> Section:
        sizes = self.study.get("segments.index.size", dict[str, float]())
        ways = self.study.get("segments.index.way", dict[str, str]())
        weights = {name: float(sizes.get(name, 1)) * (-1 if ways.get(name) == "down" else 1) for name in self.columns}
        index = self.study.run(weighted_index, self.dataset, self.scaling, weights)
        return self.study.run(top_rows, self.dataset, index, replace(self.scaling, weights={}))
