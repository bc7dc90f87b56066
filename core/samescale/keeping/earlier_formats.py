"""Bring what an earlier release stored up to date. No other module knows what those formats meant.

Settings go by their names here, since they are the names of that time. A value may be anything that JSON can hold,
and is validated afterwards.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from samescale.arrays import Positions
from samescale.briefing.all_findings import all_findings
from samescale.briefing.outline import short_fingerprint
from samescale.briefing.settings import SLIDES
from samescale.briefing.view_settings import VIEW_SETTINGS
from samescale.notes import InputError, Note, listed
from samescale.numerics.clustering import k_means
from samescale.preparing.fits.segments import around_members, sample_of, sample_size
from samescale.questions.calculator import examples
from samescale.questions.leakage.settings import CODING_FITTED_ON
from samescale.questions.rankings.settings import RULERS
from samescale.questions.scalers.extremes import suggested_values
from samescale.questions.scalers.view import ScalersView
from samescale.questions.segments import names
from samescale.questions.segments.segment_count import MOST_K
from samescale.questions.segments.settings import NAMES
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import PER_COLUMN
from samescale.study.equation import StudyEquation
from samescale.study.equation_settings import CATEGORIES, KEPT
from samescale.study.settings import FEATURES
from samescale.study.study import Study
from samescale.study.validation import to_hand_on, validate

SETTINGS_VERSION = 3
PROJECT_VERSION = 2
SETTINGS_IN_A_PROJECT = {1: 2, 2: 3}
# A link that states no format. It holds only what was chosen, where a file also wrote down the guessed features.
UNMARKED_LINK = 0

_INDEX = ("segments.index.size", "segments.index.way")
# What only started the work, and names that any page could use.
_UNREAD = ("models.started", "audit.started", "briefing.started", "neighbours.whole", "page.")

Stored = dict[str, Any]


@dataclass(frozen=True)
class OtherReading:
    """The `note` says what a file was taken to mean. The `label` offers its other meaning, with these `categories`.

    `slides` has the requests of those that were saved with the same doubt.
    """

    note: Note
    label: str
    categories: list[str]
    slides: tuple[Mapping[str, Any], ...] = ()

    def settings_for(self, study: Study) -> Stored:
        chosen = CATEGORIES.set_to(self.categories)
        if not self.slides or (slides := study[SLIDES]) is None:
            return chosen
        return chosen | SLIDES.set_to(
            [
                {**slide, "settings": slide["settings"] | chosen} if slide.get("settings") in self.slides else slide
                for slide in slides
            ]
        )


def brought_up_to_date(plain: Study, stored: Mapping[str, Any], version: int) -> tuple[Stored, OtherReading | None]:
    if version >= SETTINGS_VERSION:
        return dict(stored), None
    settings = _view(plain, stored, version)
    settings = _with_names_found(plain, settings)
    if isinstance(findings := settings.pop("briefing.findings", None), list):
        listed_slides = [{"finding": "ranking" if name == "index" else name} for name in findings]
        settings.setdefault("briefing.slides", listed_slides)
    other_reading = _other_reading(plain, stored, settings) if version == 2 else None
    if isinstance(slides := settings.get("briefing.slides"), list):
        views = [slide for slide in slides if isinstance(slide, dict) and isinstance(slide.get("settings"), dict)]
        settings["briefing.slides"] = [_slide(plain, slide) if slide in views else slide for slide in slides]
        if any(name in all_findings() and all_findings()[name].personal for name in map(_finding_of, views)):
            settings.setdefault("briefing.rows", True)  # adding such a view was consent to it
        if other_reading:
            alike = [slide in views and _is_as_doubtful(slide["settings"], stored) for slide in slides]
            requests = (slide["settings"] for slide in compress(settings["briefing.slides"], alike))
            other_reading = replace(other_reading, slides=tuple(requests))
    return settings, other_reading


def _is_as_doubtful(slide: Mapping[str, Any], stored: Mapping[str, Any]) -> bool:
    return CATEGORIES.name not in slide and all(slide.get(name) == stored.get(name) for name in ("features", "target"))


def page_for(stored: Mapping[str, Any]) -> str | None:
    """The page that now has what a link was about, if that has moved."""
    return "rankings" if any(name in stored for name in _INDEX) else None


def _view(plain: Study, stored: Mapping[str, Any], version: int) -> Stored:
    """The settings of the pages, or of one slide."""
    settings = {name: value for name, value in stored.items() if not name.startswith(_UNREAD)}
    if version == 1:
        settings = _with_codes_as_quantities(plain, settings)
    if version == 2:
        settings = _with_measured_labels(plain, settings)
    settings = _with_examples_typed(settings)
    study = _study(plain, settings)
    if settings.get("scaler") in RULERS:  # a ranking took the shared scaler, once that was chosen
        settings.setdefault("rankings.scaler", settings["scaler"])
    settings = _with_index_as_ranking(study, settings)
    settings = _without_target_in_ranking(study, settings)
    settings = _with_slider_as_typed(study, settings)
    if FEATURES.name in study.settings and not (version == 2 and _has_guessed_features(study)):
        settings.setdefault(CATEGORIES.name, [])  # features that were chosen were the whole equation
    if "leakage.mine.selection" in stored:  # the pipeline had no step that codes a category
        settings[CODING_FITTED_ON.name] = "off"
    if CATEGORIES.name in stored:
        settings[KEPT.name] = stored[CATEGORIES.name]  # no chosen category was ever left out
    return settings


def _study(plain: Study, settings: Mapping[str, Any]) -> Study:
    return replace(plain, settings=validate(plain, settings, VIEW_SETTINGS)[0])


def _has_guessed_features(study: Study) -> bool:
    """By today's guess. Where that has since changed, they pass for chosen, and the other reading is on offer."""
    return study[FEATURES] == [name for name in FEATURES.default_in(study) if name in study.possible_features()]


def _other_reading(plain: Study, stored: Mapping[str, Any], settings: Stored) -> OtherReading | None:
    """Format 2 wrote the features down whether or not they were chosen, and so lost whether categories were held."""
    if "features" not in stored or CATEGORIES.name in stored:
        return None
    study = _study(plain, settings)
    try:
        usual = CATEGORIES.default_in(study)
        used = StudyEquation(study.choosing(CATEGORIES.set_to(usual))).selection.used
    except InputError:  # there is no equation
        return None
    if not (held := [name for name in usual if name in used]):
        return None
    unrecorded = (
        "An earlier Samescale saved this file, and did not record whether the Coefficients page held "
        f"{listed(held, 4)} constant. That changes its figures."
    )
    later = "To change that later, see “Columns in the equation” on that page."
    if CATEGORIES.name in settings:
        message = f"{unrecorded} Its features seem to have been chosen by hand, so we take it that it did not."
        return OtherReading(Note("categories-assumed", message, later), "Hold them constant", usual)
    message = f"{unrecorded} Its features seem never to have been changed, so we take it that it did."
    return OtherReading(Note("categories-assumed", message, later), "Hold none constant", [])


def _finding_of(slide: Mapping[str, Any]) -> str:
    return str(slide.get("finding"))


def _slide(plain: Study, slide: Mapping[str, Any]) -> Stored:
    """It was written down as a file was, and went by whichever batch and recipe were open."""
    study = replace(_study(plain, _view(plain, slide["settings"], 2)), files=plain.files)
    finding = all_findings().get(_finding_of(slide))
    used = finding.files(study) if finding else ()
    with suppress(InputError):
        study = study.choosing(CATEGORIES.set_to(study[CATEGORIES]))
    files = {name: short_fingerprint(plain.files[name]) for name in used if name in plain.files}
    return {**slide, "settings": to_hand_on(study, VIEW_SETTINGS), **({"files": files} if files else {})}


def _with_codes_as_quantities(plain: Study, settings: Stored) -> Stored:
    """In format 1, a store's number or a rank was a quantity unless the settings said otherwise."""
    described = plain.source.description.get("roles", {})
    coded = {name: "quantity" for name in plain.source.table.coded if name not in described}
    roles = settings.get("roles", {})
    return {**settings, "roles": coded | roles} if coded and isinstance(roles, dict) else settings


def _with_measured_labels(plain: Study, settings: Stored) -> Stored:
    """A feature or a target that is now taken for an identifier stays the quantity that it was."""
    features, roles, table = settings.get("features"), settings.get("roles", {}), plain.source.table
    used = [*(features if isinstance(features, list) else ()), settings.get("target")]
    lost = {name: "quantity" for name in table.coded if name in used and table.roles[name] == "identifier"}
    return {**settings, "roles": lost | roles} if lost and isinstance(roles, dict) else settings


def _with_examples_typed(settings: Stored) -> Stored:
    """The Calculator's examples stood in every box that was left alone, but for the other pairs of parameters."""
    pairs = [
        (f"calculator.{a}", f"calculator.{b}") for a, b in (("Minimum", "Maximum"), ("Mean", "SD"), ("Median", "IQR"))
    ]
    untouched = [pair for pair in pairs if not any(name in settings for name in pair)]
    blank = {name for pair in untouched for name in pair} if len(untouched) < len(pairs) else set()
    in_use: Stored = {}
    for example in (*examples.BY_TASK.values(), examples.FROM_A_LIST):
        if any(setting.name in settings for setting in example):
            values = {setting.name: value for setting, value in example.items() if not _is_blank(value)}
            in_use |= {name: value for name, value in values.items() if name not in blank}
    return in_use | settings


def _is_blank(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _with_index_as_ranking(study: Study, settings: Stored) -> Stored:
    """Format 1 had a weighted index under Segments, with their scaler and log. Higher was better unless it said."""
    findings = settings.get("briefing.findings")
    if not page_for(settings) and not (isinstance(findings, list) and "index" in findings):
        return settings
    weights, ways = (settings.pop(name, None) for name in _INDEX)
    scaler = study.scaler("segments")
    directions = dict.fromkeys(study.numeric_features(), "up") | (ways if isinstance(ways, dict) else {})
    ranking: Stored = {"rankings.scaler": scaler, "rankings.directions": directions}
    if weights is not None:
        ranking["rankings.weights"] = weights
    if (log := settings.get("segments.log")) and scaler != PER_COLUMN:
        ranking["rankings.logs"] = {name: log for name in study.plan().features if study.roles()[name] == "quantity"}
    return ranking | settings


def _without_target_in_ranking(study: Study, settings: Stored) -> Stored:
    """The target never counted, even with a direction or a weight from before it became the target."""
    for name in ("rankings.directions", "rankings.weights"):
        if isinstance(by_column := settings.get(name), dict):
            settings[name] = {column: value for column, value in by_column.items() if column != study.target()}
    return settings


def _with_slider_as_typed(study: Study, settings: Stored) -> Stored:
    """Format 1 kept one extreme value for all columns, which counted where it was one of the column's round ones."""
    slid_to = settings.pop("whatif.value", None)
    with suppress(InputError):
        if slid_to is not None and slid_to in suggested_values((view := ScalersView(study)).summary):
            settings.setdefault(view.extreme_setting().name, slid_to)
    return settings


def _with_names_found(plain: Study, settings: Stored) -> Stored:
    """Format 2 kept the settings of the last set of segments that was named, and format 1 those of none."""
    last = settings.pop("segments.named_under", None)
    unplaced = {name: given for name, given in settings.items() if NAMES.covers(name) and isinstance(given, dict)}
    if not unplaced:
        return settings
    study = _study(plain, settings)
    candidates = [study]
    if isinstance(last, dict) and isinstance(last.get("settings"), dict):
        candidates.append(_study(plain, last["settings"]))
    candidates += [study.choosing({"segments.k": k}) for k in range(2, MOST_K + 1)]
    for candidate in candidates:
        with suppress(InputError):
            if unplaced:
                settings |= _placed(SegmentsView(candidate), unplaced, settings)
    return settings


def _placed(view: SegmentsView, unplaced: Stored, settings: Stored) -> Stored:
    """The settings for any of the `unplaced` names that were given to these segments, which then leave that list."""
    today = NAMES.of(view.fingerprint()).name
    given = unplaced.pop(today, None)
    if given is None and today not in settings:
        fingerprint, labels = _first_release_segments(view)
        if (earlier := unplaced.pop(NAMES.of(fingerprint).name, None)) is not None:
            del settings[NAMES.of(fingerprint).name]
            given = names.carried_over(earlier, labels, view.table_labels()).given
    return {name: value for name, value in view.named(given).items() if name != "segments.k"} if given else {}


def _first_release_segments(view: SegmentsView) -> tuple[str, Positions]:
    """They were scaled with gaps filled, and found and fingerprinted in the file's own order."""
    dataset = replace(view.dataset, features=tuple(replace(column, unfilled=None) for column in view.dataset.features))
    rows = np.arange(len(dataset))
    if len(rows) > sample_size(dataset):
        rows = np.sort(np.random.default_rng(dataset.plan.seed).choice(rows, sample_size(dataset), replace=False))
    sample = sample_of(dataset, view.scaling, rows)
    found = around_members(dataset, sample, k_means(sample.scaled, view.k, dataset.plan.seed, decimals=None))
    return names.digest(found.labels.to_numpy()), names.table_labels(dataset, found)


def rows_of_the_whole(version: int, title: str) -> int | None:
    """A project in format 1 says only in its table's title that it is a sample."""
    found = re.search(r" \(a sample of [\d,]+ of its (\d[\d,]{0,20}) rows\)$", title)
    return int(found[1].replace(",", "")) if found and version == 1 else None
