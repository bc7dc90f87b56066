"""The settings that follow when the steps are changed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from samescale.notes import InputError
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.documents import MOST_STEPS, step_document, with_column_renamed
from samescale.preparing.steps.leave_out import PageStep
from samescale.preparing.steps.shaped import StepOutcome
from samescale.preparing.steps.spread import Regrouping
from samescale.questions.shape.settings import FOR_OTHER_ROWS
from samescale.study.choice import Choice, Choices
from samescale.study.row_settings import RowLabel, RowPlace, RowPlaces, row_called
from samescale.study.setting import ByColumn
from samescale.study.settings import FEATURES, ROW_NOUN, STEPS, TARGET, WITHIN
from samescale.study.study import Study
from samescale.study.validation import Declared, declaration_of


@dataclass(frozen=True)
class StepChange:
    """All the settings, just before and just after the steps were changed."""

    before: Mapping[str, Any]
    after: Mapping[str, Any]


def with_steps_changed(study: Study, steps: Sequence[PageStep], within: Mapping[str, Any], declared: Declared) -> Study:
    """Choices follow a column that is renamed and a row that moves. Chosen features take in what the steps add."""
    if len(steps) > MOST_STEPS:
        raise InputError.of("too-many-steps", f"A table takes at most {MOST_STEPS} steps.", "Remove one first.")
    renamed = _renamed_columns(study.steps(), steps)
    settings = {name: value for name, value in study.settings.items() if name not in (STEPS.name, WITHIN.name)}
    for was, now in renamed.items():
        settings = _with_column_renamed(settings, was, now, declared)
    settings |= STEPS.set_to(list(map(step_document, steps))) if steps else {}
    settings |= WITHIN.set_to(within) if within else {}
    changed = replace(study, settings=settings)
    changed = replace(study, settings=_with_rows_followed(study, changed, declared))
    if _keys(changed) != _keys(study):
        return replace(study, settings=_for_other_rows(changed, _keys(study), _keys(changed)))
    if study.stored(FEATURES) is None and study.first_choices():
        return changed
    features = _features_after(study, changed, renamed)
    return changed if features == changed[FEATURES] else changed.choosing(FEATURES.set_to(features))


def without_features(study: Study, names: Sequence[str]) -> Study:
    features = [name for name in study[FEATURES] if name not in names] if names else []
    return study.choosing(FEATURES.set_to(features)) if features and features != study[FEATURES] else study


def undone(study: Study, change: StepChange, declared: Declared) -> Study:
    """What the change did to other settings goes back too, but whatever has been chosen since then stays."""
    earlier = replace(study, settings=change.before)
    moved = with_steps_changed(study, earlier.steps(), earlier[WITHIN], declared).settings
    touched = {name for name in {*study.settings, *change.after} if study.settings.get(name) != change.after.get(name)}
    untouched = {name: value for name, value in change.before.items() if name not in touched}
    since = {name: value for name, value in moved.items() if name in touched or name == FOR_OTHER_ROWS.name}
    return replace(study, settings=untouched | since)


def with_step_replaced(study: Study, place: int, made: Sequence[PageStep]) -> tuple[list[PageStep], Mapping[str, Any]]:
    """The steps and the scaling within groups. Those that come later follow a column that is renamed."""
    steps = study.steps()
    later, within = steps[place + 1 :], study[WITHIN]
    for was, now in _renamed_columns(steps[place : place + 1], made[:1]).items():
        later = [with_column_renamed(step, was, now) for step in later]
        if within:
            group, *columns = (now if name == was else name for name in (within["group"], *within["columns"]))
            within = {**within, "group": group, "columns": columns}
    return [*steps[:place], *made, *later], within


def _renamed_columns(old: Sequence[PageStep], new: Sequence[PageStep]) -> dict[str, str]:
    """Where a calculation has another name than the one in its place had, and neither name is otherwise made."""
    made_before, made_after = ({name for step in steps for name in step.outputs} for steps in (old, new))
    renamed: dict[str, str] = {}
    for was, now in zip(old, new, strict=True) if len(old) == len(new) else ():
        if isinstance(was, Calculate | Band) and type(now) is type(was) and len(was.outputs) == len(now.outputs):
            renamed.update(zip(was.outputs, now.outputs, strict=True))
    return {was: now for was, now in renamed.items() if was not in made_after and now not in made_before}


def _with_column_renamed(settings: Mapping[str, Any], was: str, now: str, declared: Declared) -> dict[str, Any]:
    """A column's unit and the like stay under its old name too, by which a slide may know it."""
    changed = dict(settings)
    for name, value in settings.items():
        setting = declaration_of(name, declared)
        if isinstance(setting, ByColumn) and was in value:
            changed[name] = {**value, now: value[was]}
        elif isinstance(setting, Choices) and callable(setting.options):
            changed[name] = list(dict.fromkeys(now if option == was else option for option in value))
        elif isinstance(setting, Choice) and callable(setting.options) and value == was:
            changed[name] = now
        elif setting is FOR_OTHER_ROWS:
            quoted_was, quoted_now = _written(was), _written(now)
            changed[name] = {
                keys.replace(quoted_was, quoted_now): _with_column_renamed(own, was, now, declared)
                for keys, own in value.items()
            }
        elif name == setting.name + was:
            changed[setting.name + now] = value
    return changed


def _with_rows_followed(old: Study, new: Study, declared: Declared) -> dict[str, Any]:
    """A row that was chosen by its place keeps being that row, or is let go if the steps no longer leave it."""
    settings = dict(new.settings)
    before, after = old.shaped(), new.shaped()
    for name, value in new.settings.items():
        setting = declaration_of(name, declared)
        if isinstance(setting, RowPlaces) and not before.frame.index.equals(after.frame.index):
            del settings[name]
        if not isinstance(setting, RowPlace | RowLabel):
            continue
        place = setting.place_in(old, value) if isinstance(setting, RowLabel) else value
        del settings[name]
        if place is not None and place < len(before.frame) and before.rolled_by == after.rolled_by:
            place = int(after.frame.index.get_indexer(before.frame.index[[place]])[0])
            if place >= 0:
                settings[name] = row_called(place) if isinstance(setting, RowLabel) else place
    return settings


def _keys(study: Study) -> str:
    rolled = study.shaped().rolled_by
    return _written(rolled[-1].keys if rolled and isinstance(rolled[-1], Regrouping) else ())


def _written(keys: Sequence[str]) -> str:
    return json.dumps(keys, ensure_ascii=False)


def noun_chosen_for(rows_of: Study, study: Study) -> dict[str, Any]:
    """What `study` calls the rows of the other, which may be rolled up in another way."""
    keys = _keys(rows_of)
    chosen = study.settings if keys == _keys(study) else study[FOR_OTHER_ROWS].get(keys, {})
    return {name: value for name, value in chosen.items() if name == ROW_NOUN.name}


def _for_other_rows(study: Study, old_keys: str, new_keys: str) -> dict[str, Any]:
    """Rolled-up rows have a target, features and a name of their own. The old rows keep theirs for later."""
    about_the_rows = (FEATURES.name, TARGET.name, ROW_NOUN.name)
    kept = {**study[FOR_OTHER_ROWS], old_keys: {n: v for n, v in study.settings.items() if n in about_the_rows}}
    returning = kept.pop(new_keys, {})
    settings = {n: v for n, v in study.settings.items() if n not in (*about_the_rows, FOR_OTHER_ROWS.name)}
    kept = {keys: chosen for keys, chosen in kept.items() if chosen}
    return {**settings, **returning, **(FOR_OTHER_ROWS.set_to(kept) if kept else {})}


def _features_after(old: Study, new: Study, renamed: Mapping[str, str]) -> list[str]:
    before, after = old.shaped(), new.shaped()
    chosen = [renamed.get(name, name) for name in old.wanted(FEATURES)]
    measures = new.columns_with("quantity", "flag")
    gone = [name for name in chosen if name not in after.roles]
    restored = [name for name in before.replaced if any(name in before.made_from.get(own, ()) for own in gone)]
    added = [name for name in measures if name not in before.roles and name not in renamed.values()]
    unwanted = {new.target(), *after.made_from_column(new.target()), *(after.replaced - before.replaced), *gone}
    wanted = [*chosen, *(name for name in measures if name in restored), *added]
    return [name for name in dict.fromkeys(wanted) if name not in unwanted]


def require_sound(outcomes: Sequence[StepOutcome]) -> None:
    """Refuse new or edited steps if one could not be taken."""
    if fault := next((outcome.fault for outcome in outcomes if outcome.fault), None):
        raise InputError(replace(fault, remedy="", severity="error"))
