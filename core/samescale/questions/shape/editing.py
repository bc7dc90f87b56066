"""The settings that follow when the steps are changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from samescale.notes import InputError
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.documents import MOST_STEPS, step_document, with_column_renamed
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.shaped import Outcome
from samescale.study.settings import FEATURES, ROW_NOUN, STEPS, TARGET, WITHIN
from samescale.study.study import Study
from samescale.study.validation import Declared, declaration_of


def with_steps_changed(study: Study, steps: Sequence[Step], within: Mapping[str, Any], declared: Declared) -> Study:
    """Features that were chosen follow the columns that the steps add or replace. A roll-up starts afresh."""
    if len(steps) > MOST_STEPS:
        raise InputError.of("too-many-steps", f"A table takes at most {MOST_STEPS} steps.", "Remove one first.")
    settings = {
        name: value
        for name, value in study.settings.items()
        if declaration_of(name, declared).about != "rows" and name not in (STEPS.name, WITHIN.name)
    }
    settings |= STEPS.set_to(list(map(step_document, steps))) if steps else {}
    settings |= WITHIN.set_to(within) if within else {}
    changed = replace(study, settings=settings)
    if _keys(changed) != _keys(study):
        about_the_old_rows = (FEATURES.name, TARGET.name, ROW_NOUN.name)
        return replace(study, settings={name: settings[name] for name in settings if name not in about_the_old_rows})
    if study.first_choices() or (features := _features_after(study, changed)) == list(study.plan().features):
        return changed
    return replace(study, settings=settings | FEATURES.set_to(features))


def with_step_replaced(study: Study, place: int, made: Sequence[Step]) -> tuple[list[Step], Mapping[str, Any]]:
    """The steps and the scaling within groups. Those that come later follow a column that is renamed."""
    steps = study.steps()
    later, within = steps[place + 1 :], study[WITHIN]
    old, new = steps[place : place + 1], made[:1]
    if old and isinstance(old[0], Calculate) and len(old[0].outputs) == len(new[0].outputs):
        for was, now in zip(old[0].outputs, new[0].outputs, strict=True):
            later = [with_column_renamed(step, was, now) for step in later]
            if within:
                group, *columns = (now if name == was else name for name in (within["group"], *within["columns"]))
                within = {**within, "group": group, "columns": columns}
    return [*steps[:place], *made, *later], within


def _keys(study: Study) -> Sequence[str]:
    rolled = study.shaped().rolled_by
    return rolled[-1].keys if rolled and isinstance(rolled[-1], RollUp) else ()


def _features_after(old: Study, new: Study) -> list[str]:
    before, after = old.shaped(), new.shaped()
    chosen = old.plan().features
    measures = new.columns_with("quantity", "flag")
    gone = [name for name in chosen if name not in after.roles]
    restored = [name for name in before.replaced if any(name in before.made_from.get(own, ()) for own in gone)]
    added = [name for name in measures if name not in before.roles]
    unwanted = {new.target(), *after.made_from_column(new.target()), *(after.replaced - before.replaced), *gone}
    wanted = [*chosen, *(name for name in measures if name in restored), *added]
    return [name for name in dict.fromkeys(wanted) if name not in unwanted]


def require_sound(outcomes: Sequence[Outcome]) -> None:
    """Refuse new or edited steps if one could not be taken."""
    if fault := next((outcome.fault for outcome in outcomes if outcome.fault), None):
        raise InputError(replace(fault, remedy="", severity="error"))
