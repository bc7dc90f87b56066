"""The Calculator's results, for what was typed into it."""

import math

from samescale.display.section import Section
from samescale.questions.calculator import analysis, score_comparison, sections
from samescale.questions.calculator.analysis import StoredParameters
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
from samescale.study.study import Study


def one_value(study: Study) -> Section:
    if study[FROM_A_LIST]:
        pasted = pasted_numbers(study[NUMBER_LIST])
        stored = analysis.stored_from(pasted.values, study[LIST_DDOF])
    else:
        pasted = None
        stored = StoredParameters(*(study[setting] for setting in PARAMETERS.values()))
    rulers = analysis.stored_rulers(stored)
    return sections.one_value(stored, rulers, study[VALUE], study[SCALED_VALUE], pasted, study[LIST_DDOF])


def published_coefficients(study: Study) -> Section:
    sd, mean = (None if math.isnan(study[setting]) else study[setting] for setting in (TARGET_SD, TARGET_MEAN))
    restated = analysis.restate_published(study[PUBLISHED_TERMS], sd, mean)
    return sections.published(restated)


def distances(study: Study) -> Section:
    return sections.distances(analysis.compare_points(study[MEASURES], study[POINTS], study[POINTS_ARE_SCALED]))


def two_scores(study: Study) -> Section:
    return score_comparison.compared(study[SCORES])


def chosen_task(study: Study) -> Section:
    tasks = {"value": one_value, "scores": two_scores, "coefficients": published_coefficients, "distances": distances}
    return tasks[study[TASK]](study)
