"""What the Segments page is set to."""

import hashlib
from dataclasses import replace

import pandas as pd

from samescale.analyses import segment_checks as checks
from samescale.analyses.segments import Segments, measurable, segment
from samescale.analyses.weighted_index import weighted_index
from samescale.present import segment_cards
from samescale.present import segments as present
from samescale.present.section import Section
from samescale.present.weighted_index import top_rows
from samescale.study.study import Study, scaler_options


class SegmentsView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.run(measurable, study.dataset())
        self.columns = [column.name for column in self.dataset.features]
        self.most_k, method = min(checks.MOST_K, len(self.dataset)), study.scaler("segments")
        self.k = min(study.get("segments.k", 3), self.most_k)
        scaling = study.scaling(method, study.get("segments.log", ""))
        self.scaling = replace(scaling, weights=study.weights("segments.weights", self.dataset))
        self.others = ["none", *(name for name in scaler_options("segments") if name != method)]
        self.against = study.scaling(study.one_of("segments.against", self.others, "none"))

    def found(self) -> Segments:
        return self.study.run(segment, self.dataset, self.k, self.scaling)

    def naming(self) -> str:
        """The setting that holds these segments' names. Other segments must not inherit them."""
        return f"segments.names.{self.study.run(_partition, self.found())}"

    def names(self) -> list[str]:
        return present.segment_names(len(self.found().centres), self.study.get(self.naming(), {}))

    def movement(self) -> checks.Movement:
        other = self.study.run(segment, self.dataset, len(self.found().centres), self.against)
        return self.study.run(checks.compare_segments, self.found(), other)

    def axes(self) -> list[str]:
        usual = present.telling_axes(self.movement())
        return self.study.some_of("segments.axes", self.columns, usual) or usual

    def steadiness(self) -> list[float]:
        return self.study.run(checks.stability, self.found(), self.dataset.plan.seed)

    def members(self) -> checks.Members:
        return self.study.run(checks.describe_members, self.dataset, self.found())

    def separations(self) -> pd.Series:
        return self.study.run(checks.separations, self.found(), self.dataset.plan.seed)

    def comparison(self) -> Section:
        results = self.found(), self.movement(), self.steadiness()
        return self.study.run(
            present.comparison, self.dataset, *results, self.scaling, self.against, self.names(), self.axes()
        )

    def cards(self) -> Section:
        results = self.found(), self.members(), self.names()
        return self.study.run(segment_cards.cards, self.dataset, *results, self.scaling)

    def how_many(self) -> Section:
        return self.study.run(present.how_many, self.separations(), len(self.found().centres), self.scaling)

    def top_rows(self) -> Section:
        sizes = self.study.get("segments.index.size", dict[str, float]())
        ways = self.study.get("segments.index.way", dict[str, str]())
        weights = {name: float(sizes.get(name, 1)) * (-1 if ways.get(name) == "down" else 1) for name in self.columns}
        index = self.study.run(weighted_index, self.dataset, self.scaling, weights)
        return self.study.run(top_rows, self.dataset, index, replace(self.scaling, weights={}))


def _partition(found: Segments) -> str:
    return hashlib.sha256(found.labels.to_numpy(dtype="<i8").tobytes()).hexdigest()[:12]
