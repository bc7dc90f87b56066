"""A deck's last slide: the data and the method that it used."""

from collections.abc import Sequence
from itertools import takewhile

import pandas as pd

from samescale.display import wording
from samescale.display.brief import Brief
from samescale.display.display_names import renamed
from samescale.display.numbers import day
from samescale.display.step_sentences import outcome_sentence
from samescale.notes import counted
from samescale.preparing.steps.spread import Regrouping
from samescale.recipe.page.sections import fitted_on
from samescale.recipe.page.view import RecipeView
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_FORMULAS = 60
# The codes of the notes that the slide repeats.
_DROPPED_OR_FILLED = (
    "blank-dropped",
    "zero-divisor",
    "duplicates-dropped",
    "rows-dropped",
    "target-gaps",
    "target-mostly-missing",
    "undated-rows",
    "filled",
)
_SAMPLED = ("sampled", "columns-sampled", "some-rows")


def method_facts(study: Study, findings: Sequence[tuple[str, Brief]]) -> list[tuple[str, str]]:
    """By label, from the `findings` with their topics. A label with nothing to say is left out."""
    used: dict[str, list[str]] = {}
    for topic, brief in findings:
        for label, text in (brief.used or dict.fromkeys([topic], " ".join(brief.method[:1]))).items():
            used.setdefault(label, []).append(text)
    lines = {label: " Also: ".join(dict.fromkeys(filter(None, texts))) for label, texts in used.items()}
    if any(brief.about_the_table for _, brief in findings) or not findings:
        naming, names = study[BRIEFING_SHOWS_ROWS], study.display_names()
        steps = " ".join(f"{outcome_sentence(outcome, naming=naming)}." for outcome in study.shaped().outcomes)
        data = {"Data": source_line(study), "Steps": renamed(steps, names)}
        lines = (
            data
            | lines
            | {
                "Columns left out": renamed(" ".join(note.message for note in study.left_out()), names),
                "Dropped or filled": _dropped_or_filled(study, [brief for _, brief in findings]),
                "Sampled": _sampled(study, findings),
            }
        )
    return [(label, text) for label, text in lines.items() if text]


def source_line(study: Study) -> str:
    """The file, its rows and the period that they cover."""
    rows = ", ".join(filter(None, [study.rows_in_use(naming=study[BRIEFING_SHOWS_ROWS]), _period(study)]))
    return f"{study.source.title}: {renamed(rows, study.display_names())}. {study.source.credit}".strip()


def _period(study: Study) -> str:
    """By the first column of dates. After a roll-up, it is that of the rows which were rolled up."""
    frame, roles = study.rows(), study.roles()
    if study.shaped().rolled_by:
        before = study.shaped_by(list(takewhile(lambda step: not isinstance(step, Regrouping), study.steps())))
        frame, roles = before.frame, dict(before.roles)
    for name, role in roles.items():
        if role == "date" and pd.api.types.is_datetime64_any_dtype(frame[name]) and frame[name].notna().any():
            first, last = day(frame[name].min()), day(frame[name].max())
            return f"with {name} on {first}" if first == last else f"with {name} from {first} to {last}"
    return ""


def _dropped_or_filled(study: Study, briefs: Sequence[Brief]) -> str:
    """In reading the file, by the steps, and then for the findings, whose notes have the analyst's names already."""
    lines = []
    if aside := len(study.source.table.reading.set_aside):
        lines.append(f"{counted(aside, 'line')} of the file set aside as not being data, such as titles and totals.")
    notes = [*study.shaped().notes, *(note for note in study.dataset().notes if note.code != "filled")]
    notes = [*renamed(notes, study.display_names()), *(note for brief in briefs for note in brief.caveats)]
    return " ".join(dict.fromkeys([*lines, *(note.message for note in notes if note.code in _DROPPED_OR_FILLED)]))


def _sampled(study: Study, findings: Sequence[tuple[str, Brief]]) -> str:
    lines = []
    if whole := study.source.drawn_from:
        rows = len(study.source.table.frame)
        lines.append(f"Every finding rests on a random sample of {rows:,} of the {whole.rows:,} rows.")
    for topic, brief in findings:
        lines += [f"{topic}: {note.message}" for note in brief.caveats if note.code in _SAMPLED]
    return " ".join(dict.fromkeys(lines))


def method_notes(study: Study, *, with_formulas: bool) -> list[str]:
    """For the speaker. The formulas are the stored recipe's, so that they are the ones that its downloads use."""
    plan = study.plan()
    lines = [wording.conventions(plan.scaling.ddof), f"The seed is {plan.seed}, for every split, sample and start."]
    if not (with_formulas and study.dataset().quantities):
        return lines
    recipe = RecipeView(study).fitted(extras=False)[0]
    rulers = [ruler for ruler in recipe.ruler.columns if ruler.treatment.changes_values]
    some = f", for the first {_MOST_FORMULAS} of {len(rulers):,} columns" if len(rulers) > _MOST_FORMULAS else ""
    lines.append(f"How the recipe scales each value x{some}. It is fitted on {fitted_on(recipe)}.")
    return lines + [
        f"{ruler.column}: {ruler.treatment.label}, {wording.weighted_formula(ruler)}"
        for ruler in rulers[:_MOST_FORMULAS]
    ]
