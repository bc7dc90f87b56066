"""All that a briefing says, in either format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import work_out
from samescale.briefing.outline import Slide, follows_the_answer, planned_slides
from samescale.briefing.settings import REMARK, TITLE
from samescale.briefing.summary import DEFAULT_TITLE, FirstPage, is_about_the_table, summarise
from samescale.display import wording
from samescale.display.brief import Brief
from samescale.display.display_names import renamed
from samescale.display.numbers import capitalised
from samescale.display.section import Grid
from samescale.display.step_sentences import outcome_sentence
from samescale.notes import InputError, Note, counted, listed
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import LeaveOut
from samescale.recipe.page.sections import fitted_on
from samescale.recipe.page.view import RecipeView
from samescale.recipe.parts import Contents
from samescale.study.settings import BRIEFING_SHOWS_ROWS
from samescale.study.study import Study

_MOST_FORMULAS = 60
# The codes of the notes that the appendix repeats.
_LOST_IN_A_STEP = ("blank-dropped", "zero-divisor")
_DROPPED_OR_FILLED = (
    "duplicates-dropped",
    "rows-dropped",
    "target-gaps",
    "target-mostly-missing",
    "undated-rows",
    "filled",
)
_SAMPLED = ("sampled", "columns-sampled")


@dataclass(frozen=True, eq=False)
class Shown:
    """A slide that is worked out. It has a `brief`, or else a reason that it is `left_out`."""

    slide: Slide
    brief: Brief | None
    left_out: str = ""

    @property
    def title(self) -> str:
        return self.slide.title or (self.brief.short_title if self.brief else self.slide.topic)

    @property
    def topic(self) -> str:
        return " · ".join(filter(None, [self.slide.topic, self.brief.files if self.brief else ""]))

    @property
    def stale(self) -> bool:
        return self.brief is not None and self.slide.is_stale(self.brief)


@dataclass(frozen=True, eq=False)
class FindingPage:
    topic: str
    title: str
    brief: Brief
    remark: str
    stale: bool


@dataclass(frozen=True, eq=False)
class Briefing:
    """`left_out` has the reasons, by topic. `method` and `formulas` are the appendix."""

    title: str
    source: str
    remark: str
    summary: FirstPage
    findings: Sequence[FindingPage]
    left_out: Mapping[str, str]
    method: Sequence[tuple[str, str]]
    formulas: Grid


def worked_out(slide: Slide, study: Study) -> Shown:
    """One that this table cannot give is left out, and so is one that nobody chose and that says nothing."""
    naming = study[BRIEFING_SHOWS_ROWS]
    if slide.personal and not naming:
        return Shown(slide, None, "It names individual rows, which this briefing does not allow.")
    try:
        own = slide.study_for(study)
        brief = work_out(all_findings()[slide.finding], own)
    except InputError as error:
        return Shown(slide, None, error.note.message)
    if brief.withheld:
        return Shown(slide, None, brief.withheld)
    if brief.about_the_table and own.rows_in_use() != study.rows_in_use():
        brief = replace(brief, support=[f"This is about {own.rows_in_use(naming=naming)}.", *brief.support])
    if brief.says_nothing and follows_the_answer(study):
        return Shown(slide, brief, brief.verdict.evidence if brief.verdict else brief.headline)
    return Shown(slide, brief)


def with_evidence(shown: Sequence[Shown], study: Study) -> list[Shown]:
    """An answer of no needs its evidence too: how alike the columns' spreads are, if there are two to compare."""
    advised = any(own.brief and own.brief.advice for own in shown if not own.left_out)
    if follows_the_answer(study) and not advised and len(study.dataset().quantities) > 1:
        return [worked_out(Slide("spreads"), study), *shown]
    return list(shown)


def compose(study: Study) -> Briefing:
    shown = with_evidence([worked_out(slide, study) for slide in planned_slides(study)], study)
    findings = [
        FindingPage(own.topic, own.title, own.brief, own.slide.remark.strip(), own.stale)
        for own in shown
        if own.brief and not own.left_out
    ]
    left_out = {own.slide.topic: own.left_out for own in shown if own.left_out}
    passed_over = [own.brief for own in shown if own.brief and own.left_out]
    summary = summarise([(page.title, page.brief) for page in findings], passed_over, study)
    title, remark = study[TITLE].strip(), study[REMARK].strip()
    if not is_about_the_table([page.brief for page in findings]):
        files = "; ".join(dict.fromkeys(page.brief.files for page in findings))
        method = [("Left out", _reasons(left_out))] if left_out else []
        return Briefing(
            title or "What we found", f"{files}.", remark, summary, findings, left_out, method, _formulas(None)
        )
    source = study.source
    rows = renamed(study.rows_in_use(naming=study[BRIEFING_SHOWS_ROWS]), study.display_names())
    recipe = RecipeView(study).fitted(extras=False)[0] if study.dataset().quantities else None
    return Briefing(
        title or DEFAULT_TITLE,
        f"{source.title}: {rows}. {source.credit}".strip(),
        remark,
        summary,
        findings,
        left_out,
        _method(study, recipe, findings, left_out),
        _formulas(recipe),
    )


def _reasons(left_out: Mapping[str, str]) -> str:
    return " ".join(f"{topic}: {reason}" for topic, reason in left_out.items())


def _method(
    study: Study, recipe: Contents | None, findings: Sequence[FindingPage], left_out: Mapping[str, str]
) -> list[tuple[str, str]]:
    """The appendix's facts by label. A label with nothing to say is left out."""
    dataset = study.dataset()
    plan = study.plan()
    naming = study[BRIEFING_SHOWS_ROWS]
    names = study.display_names()  # the findings' notes have these already, and no note is to be given twice
    notes = [*renamed(dataset.notes, names), *(note for page in findings for note in page.brief.caveats)]
    columns = f"{listed((column.name for column in dataset.features), 12)}."
    target = f"The target of any model is {plan.target}." if plan.target else "There is no target."
    lines = {
        "Columns": renamed(" ".join([columns, target, *(note.message for note in study.left_out())]), names),
        "Steps": " ".join(f"{outcome_sentence(outcome, naming=naming)}." for outcome in study.shaped().outcomes),
        "Rows fitted on": f"The formulas are the recipe's, fitted on {fitted_on(recipe)}. "
        "Where a model is scored, they are fitted afresh on each split's training rows alone."
        if recipe
        else "",
        "Dropped or filled": _dropped_or_filled(study, notes),
        "Sampled": _sampled(study, findings),
        "Conventions": wording.conventions(plan.scaling.ddof),
        "Seed": f"{plan.seed}, for every random split, sample and start.",
        "Left out": _reasons(left_out),
        "Individual rows": "Allowed by choice." if naming else "None is shown.",
    }
    return [(label, text) for label, text in lines.items() if text]


def _dropped_or_filled(study: Study, notes: Sequence[Note]) -> str:
    """In reading the file, by the steps, and then for the findings."""
    shaped = study.shaped()
    lines = []
    if aside := len(study.source.table.reading.set_aside):
        lines.append(f"{counted(aside, 'line')} of the file set aside as not being data, such as titles and totals.")
    lines += [note.message for note in shaped.notes if note.code in _LOST_IN_A_STEP]
    lines += [note.message for note in notes if note.code in _DROPPED_OR_FILLED]
    other = "other " if any(isinstance(step, Keep | LeaveOut) for step in shaped.taken) else ""
    return " ".join(dict.fromkeys(lines)) or f"No {other}row was dropped and no value was filled."


def _sampled(study: Study, findings: Sequence[FindingPage]) -> str:
    lines = []
    if whole := study.source.drawn_from:
        rows = len(study.source.table.frame)
        lines.append(f"Every finding rests on a random sample of {rows:,} of the {whole.rows:,} rows.")
    for page in findings:
        lines += [f"{page.topic}: {note.message}" for note in page.brief.caveats if note.code in _SAMPLED]
    return " ".join(dict.fromkeys(lines)) or "No finding rests on a sample of the rows."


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
