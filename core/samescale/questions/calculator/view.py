"""The Calculator's results, for what was typed into it."""

import math
from dataclasses import dataclass, replace
from typing import TypeVar

from samescale.display.section import Section
from samescale.notes import InputError
from samescale.questions.calculator import analysis, score_comparison, sections
from samescale.questions.calculator.analysis import StoredParameters
from samescale.questions.calculator.examples import Example, example_in_use
from samescale.questions.calculator.settings import (
    FROM_A_LIST,
    LIST_DDOF,
    MEASURES,
    NUMBER_LIST,
    PARAMETERS,
    POINTS,
    POINTS_ARE_SCALED,
    PUBLISHED_TERMS,
    SCALED_VALUE,
    SCORES,
    TARGET_MEAN,
    TARGET_SD,
    TASK,
    VALUE,
)
from samescale.reading.typed import pasted_numbers
from samescale.study.setting import Setting
from samescale.study.study import Study

T = TypeVar("T")


@dataclass(frozen=True)
class Typed:
    """The analyst's numbers or the example's, and never some of each."""

    study: Study
    example: Example

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self.example.get(setting, self.study[setting])
        return value


def one_value(typed: Typed) -> Section:
    if typed[FROM_A_LIST]:
        pasted = pasted_numbers(typed[NUMBER_LIST])
        stored = analysis.stored_from(pasted.values, typed[LIST_DDOF])
    else:
        pasted = None
        stored = StoredParameters(*(typed[setting] for setting in PARAMETERS.values()))
    rulers = analysis.stored_rulers(stored)
    if not rulers:
        remedy = "Type a minimum and a maximum, a mean and an SD, or a median and an IQR."
        raise InputError.of("incomplete", "No scaler has both its parameters yet.", remedy)
    return sections.one_value(stored, rulers, typed[VALUE], typed[SCALED_VALUE], pasted, typed[LIST_DDOF])


def published_coefficients(typed: Typed) -> Section:
    sd, mean = (None if math.isnan(typed[setting]) else typed[setting] for setting in (TARGET_SD, TARGET_MEAN))
    restated = analysis.restate_published(typed[PUBLISHED_TERMS], sd, mean)
    return sections.published(restated)


def distances(typed: Typed) -> Section:
    return sections.distances(analysis.compare_points(typed[MEASURES], typed[POINTS], typed[POINTS_ARE_SCALED]))


def two_scores(typed: Typed) -> Section:
    return score_comparison.compared(typed[SCORES])


def chosen_task(study: Study) -> Section:
    typed = Typed(study, example_in_use(study))
    tasks = {"value": one_value, "scores": two_scores, "coefficients": published_coefficients, "distances": distances}
    section = tasks[study[TASK]](typed)
    return replace(section, headline=f"An example: {section.headline}") if typed.example else section
