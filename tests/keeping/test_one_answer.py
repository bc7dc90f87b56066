"""After any walk through the settings, every way of handing a result on gives the page's numbers and verdict."""

import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pytest

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Checks
from samescale.briefing.contents import compose
from samescale.briefing.outline import planned_slides, with_view_added
from samescale.briefing.view_settings import VIEW_SETTINGS
from samescale.catalogue import SETTINGS
from samescale.display.section import Chart
from samescale.notes import InputError
from samescale.questions.models import view as models_view
from samescale.questions.rankings.view import RankingsView
from samescale.questions.scalers.view import ScalersView
from samescale.questions.segments.view import SegmentsView
from samescale.questions.shape.editing import with_steps_changed
from samescale.recipe.format import to_json
from samescale.recipe.page.view import RecipeView
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Toggle, Weights, WholeNumber
from tests.support import named, study, through_a_project, through_a_settings_file, visits

WALKS = int(os.environ.get("SAMESCALE_WALKS", "4"))
# Noise columns are slow, and the others are about no result.
UNWALKED = ("calculator.", "leakage.noise", "leakage.subject", "presenter", "recipe.source")
WALKED = [
    setting
    for setting in VIEW_SETTINGS
    if isinstance(setting, Choice | Choices | Toggle | WholeNumber | Weights) and not setting.name.startswith(UNWALKED)
]
SHARED = [setting for setting in WALKED if "." not in setting.name]


@pytest.fixture(autouse=True)
def quick_models(monkeypatch):
    monkeypatch.setattr(models_view, "fill_grid", partial(models_view.fill_grid, models=("knn", "ols")))


def another_value(chosen, setting, dice):
    if isinstance(setting, Toggle):
        return not chosen[setting]
    if isinstance(setting, Weights):
        return {dice.choice(chosen.plan().features): dice.choice([0.5, 3.0])}
    if isinstance(setting, WholeNumber):
        return dice.randint(setting.least, min(setting.highest(chosen), setting.least + 30))
    options = list(setting.on_offer(chosen))
    if isinstance(setting, Choices):
        return dice.sample(options, dice.randint(min(len(options), 2), min(len(options), setting.most or 4)))
    return dice.choice(options or [""])


def with_a_step(chosen, dice):
    steps = [ss.Keep("Spend", ">", 20), ss.Calculate("Spend per age", "ratio", ["Spend", "Age"])]
    view = ScalersView(chosen)
    steps += [step for setter in view.setters() for step in view.steps_to_leave_out(setter)]
    fresh = [step for step in steps if step not in chosen.steps()]
    within = dice.choice([{}, {"group": "Plan", "columns": ["Age"], "scaler": "standard"}])
    kept = chosen.steps()[: dice.choice([0, 9, 9])]
    return with_steps_changed(chosen, [*kept, *dice.sample(fresh, min(len(fresh), 1))], within, SETTINGS)


def walked(chosen, dice, steps):
    for _ in range(steps):
        roll = dice.random()
        with suppress(InputError):  # the page would have no such control
            if roll < 0.1:
                chosen = with_a_step(chosen, dice)
            elif roll < 0.15:
                chosen = named(chosen, Core=dice.randint(1, 2))
            elif roll < 0.2:
                chosen = chosen.choosing(RankingsView(chosen).higher_for_the_rest())
            else:
                setting = dice.choice(SHARED if roll < 0.5 else WALKED)
                chosen = chosen.choosing(setting.set_to(another_value(chosen, setting, dice)))
    return chosen


def or_refusal(work, *arguments):
    try:
        return work(*arguments)
    except InputError as error:
        return error.note.code


def finding_of(chosen, name):
    """All that a reader would take from it."""
    brief = all_findings()[name].work_out(chosen)
    drawn = [own.table.to_csv() if isinstance(own, Chart) else getattr(own, "rows", None) for own in brief.exhibits]
    return brief.headline, brief.verdict, drawn, list(brief.support), list(brief.method)


def results(chosen):
    found = {name: or_refusal(finding_of, chosen, name) for name in all_findings()}
    downloads = {
        "recipe": lambda: to_json(RecipeView(chosen).fitted()[0]),
        "scaled table": lambda: RecipeView(chosen).scaled_table().to_csv(),
        "ranking table": lambda: RankingsView(chosen).download().to_csv(),
        "segments table": lambda: SegmentsView(chosen).table().to_csv(),
    }
    return found | {name: or_refusal(make) for name, make in downloads.items()}


def start(seed):
    dice = random.Random(seed)
    return walked(study(visits(seed), briefing__rows=True), dice, 12), dice


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
def test_a_project_and_a_settings_file_give_the_same_results_and_then_follow_the_same_changes(seed):
    chosen, dice = start(seed)
    seen = results(chosen)
    assert sum(isinstance(result, tuple) for result in seen.values()) > 8
    reopened = through_a_project(chosen)
    assert results(reopened) == seen
    loaded, notes = through_a_settings_file(chosen)
    loaded = replace(loaded, run=chosen.run)
    assert not notes and results(loaded) == seen
    # On one release the snapshot agrees with the data, so any difference is a default that it held for too long.
    later = walked(loaded, dice, 3)
    assert results(later) == results(replace(later, snapshot={}))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
def test_writing_every_default_down_changes_nothing_and_so_nor_does_changing_one_and_back(seed):
    chosen, dice = start(seed + 1_000)
    seen = results(chosen)
    defaults = {name: guess.value for name, guess in chosen.guesses().items()}
    assert len(defaults) > 15 and results(chosen.choosing(defaults)) == seen
    some = {name: defaults[name] for name in dice.sample(sorted(defaults), len(defaults) // 2)}
    assert results(chosen.choosing(some)) == seen


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
def test_a_slide_stays_as_its_page_was_and_the_deck_has_the_answers_verdict(seed):
    chosen, dice = start(seed + 2_000)
    expected = []
    # Segments are left out, since the names that are given later are meant to reach their slides.
    findings = [name for name in all_findings() if name not in ("segments", "cards", "new-row", "drift")]
    for name in dice.sample(findings, 8):
        expected.append(or_refusal(finding_of, chosen, name))
        chosen = walked(chosen.choosing(with_view_added(chosen, name)), dice, 2)
    for handed_on in (chosen, through_a_project(chosen)):
        slides = planned_slides(handed_on)
        assert [or_refusal(finding_of, slide.study_for(handed_on), slide.finding) for slide in slides] == expected
    with suppress(InputError):  # with no features, there is no deck
        summary = compose(chosen.choosing({"briefing.slides": None, "job": "scaling", "briefing.title": ""})).summary
        assert f"{summary.finding}." == Checks(chosen).answer().sentence


def test_every_default_that_goes_by_the_data_says_what_it_follows():
    assert [own.name for own in SETTINGS if callable(own.default) and not own.follows] == ["rankings.directions"]
