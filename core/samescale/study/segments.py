"""What the Segments page is set to."""

import hashlib
from dataclasses import replace

import pandas as pd

from samescale.analyses import segment_checks as checks
from samescale.analyses.segments import Segments, draw_sample, measurable, segment
from samescale.analyses.weighted_index import weighted_index
from samescale.present import segment_cards
from samescale.present import segments as present
from samescale.present.section import Section
from samescale.present.weighted_index import top_rows
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling
from samescale.study.study import Study, scaler_options

_NAMES = "segments.names."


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

    def found(self) -> Segments:
        return self.study.run(segment, self.dataset, self.k, self.scaling, self.study.run)

    def naming(self) -> str:
        """The setting that holds these segments' names. Other segments must not inherit them."""
        return f"{_NAMES}{self.study.run(_partition, self.found())}"

    def is_named(self) -> bool:
        return self.naming() in named_settings(self.study)

    def names(self) -> list[str]:
        return present.segment_names(len(self.found().centres), self.study.get(self.naming(), {}))

    def movement(self) -> checks.Movement:
        other = self.study.run(segment, self.dataset, len(self.found().centres), self.against, self.study.run)
        return self.study.run(checks.compare_segments, self.found(), other)

    def axes(self) -> list[str]:
        usual = present.telling_axes(self.movement())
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


def named_settings(study: Study) -> list[str]:
    """The `naming` of each set of segments that was given a name."""
    return [name for name, given in study.settings.items() if name.startswith(_NAMES) and any(given.values())]


def _partition(found: Segments) -> str:
    return hashlib.sha256(found.labels.to_numpy(dtype="<i8").tobytes()).hexdigest()[:12]
