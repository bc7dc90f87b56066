"""All that a briefing says, in either format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from samescale.briefing.all_findings import all_findings
from samescale.briefing.settings import CHOSEN_FINDINGS, REMARK, TITLE
from samescale.briefing.summary import FirstPage, summarise
from samescale.display import wording
from samescale.display.brief import Brief
from samescale.display.numbers import capitalised
from samescale.display.section import Grid
from samescale.display.step_sentences import outcome_sentence
from samescale.notes import InputError, counted, listed
from samescale.preparing.steps.keep import Keep
from samescale.recipe.parts import Contents
from samescale.recipe.sections import fitted_on
from samescale.recipe.view import RecipeView
from samescale.study.memory import release_memory
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

DEFAULT_TITLE = "Do the units of our columns change our answer?"
_MOST_FORMULAS = 60


@dataclass(frozen=True, eq=False)
class Briefing:
    """`findings` and `left_out`, which has the reasons, are keyed by title. The rest is the appendix."""

    title: str
    source: str
    remark: str
    summary: FirstPage
    findings: Mapping[str, Brief]
    left_out: Mapping[str, str]
    method: Sequence[tuple[str, str]]
    formulas: Grid


def compose(study: Study, progress: Callable[[float, str], object] = lambda done, title: None) -> Briefing:
    """Work out each chosen finding. One that this table cannot give is left out, with the reason."""
    has_quantities = bool(study.dataset().quantities)
    names = study[CHOSEN_FINDINGS]
    findings = {}
    left_out = {}
    for done, finding in enumerate(all_findings()[name] for name in names):
        progress(done / len(names), finding.title)
        try:
            findings[finding.title] = finding.work_out(study)
        except InputError as error:
            left_out[finding.title] = error.note.message
        release_memory()
    source = study.source
    recipe = RecipeView(study).fitted(extras=False)[0] if has_quantities else None
    return Briefing(
        study[TITLE].strip() or DEFAULT_TITLE,
        f"{source.title}: {study.rows_in_use()}. {source.credit}".strip(),
        study[REMARK].strip(),
        summarise(list(findings.values()), study.table()),
        findings,
        left_out,
        _method(study, recipe, findings, left_out),
        _formulas(recipe),
    )


def _method(
    study: Study, recipe: Contents | None, findings: Mapping[str, Brief], left_out: Mapping[str, str]
) -> list[tuple[str, str]]:
    """The appendix's facts by label. A label with nothing to say is left out."""
    dataset = study.dataset()
    table = study.source.table
    plan = study.plan()
    notes = [*dataset.notes, *(note for brief in findings.values() for note in brief.caveats)]
    dropped = [
        note.message
        for note in notes
        if note.code
        in ("duplicates-dropped", "rows-dropped", "target-gaps", "target-mostly-missing", "undated-rows", "filled")
    ]
    dropped[:0] = [note.message for note in study.shaped().notes if note.code in ("blank-dropped", "zero-divisor")]
    if aside := len(table.reading.set_aside):
        dropped.insert(
            0, f"{counted(aside, 'line')} of the file set aside as not being data, such as titles and totals."
        )
    sampled = [
        f"{title}: {note.message}"
        for title, brief in findings.items()
        for note in brief.caveats
        if note.code in ("sampled", "columns-sampled")
    ]
    columns = f"{listed((column.name for column in dataset.features), 12)}."
    other = "other " if any(isinstance(step, Keep) for step in study.shaped().steps) else ""
    lines = {
        "Columns": columns + (f" The target is {plan.target}." if plan.target else " There is no target."),
        "Steps": " ".join(f"{outcome_sentence(outcome)}." for outcome in study.shaped().outcomes),
        "Rows fitted on": f"The formulas are the recipe's, fitted on {fitted_on(recipe)}. "
        "Where a model is scored, they are fitted afresh on each split's training rows alone."
        if recipe
        else "",
        "Dropped or filled": " ".join(dict.fromkeys(dropped)) or f"No {other}row was dropped and no value was filled.",
        "Sampled": " ".join(dict.fromkeys(sampled)) or "No finding rests on a sample of the rows.",
        "Conventions": wording.conventions(plan.scaling.ddof),
        "Seed": f"{plan.seed}, for every random split, sample and start.",
        "Left out": " ".join(f"{title}: {reason}" for title, reason in left_out.items()),
        "Individual rows": "Included by choice." if study[BRIEFING_SHOWS_ROWS] else "None is shown.",
    }
    return [(label, text) for label, text in lines.items() if text]


def _formulas(recipe: Contents | None) -> Grid:
    """From the stored recipe, so that they are the ones that its downloads use."""
    rulers = [ruler for ruler in recipe.ruler.columns if ruler.treatment.changes_values] if recipe else []
    rows = [
        (ruler.column, capitalised(ruler.treatment.label), wording.weighted_formula(ruler), wording.parameters(ruler))
        for ruler in rulers[:_MOST_FORMULAS]
    ]
    title = "How the recipe scales each value x" + (
        f": the first {len(rows)} of {len(rulers):,} columns" if len(rows) < len(rulers) else ""
    )
    return Grid(title, ("Column", "Scaler", "Formula", "Parameters"), rows, text_columns=4)
