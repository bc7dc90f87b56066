"""What a recipe is asked to do, and the choices that follow once the rows are seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from samescale.equation.model import Model, models_for
from samescale.notes import InputError, Note, require_choice
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import guess_target, make_plan
from samescale.preparing.fits.advice import advised_choices
from samescale.preparing.plan import Missing, Plan, with_text_names
from samescale.preparing.prepare import prepare
from samescale.preparing.steps.leave_out import PageStep, RowLines
from samescale.preparing.steps.running import Step, checked_steps
from samescale.preparing.steps.shaped import Shaped, shape, with_further_steps, with_steps
from samescale.preparing.steps.within import Within
from samescale.reading.columns.quantities import with_quantities
from samescale.reading.columns.roles import guess_roles
from samescale.reading.table import Role, Table
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.parts import Contents
from samescale.scaling.treatment import ScalerChoice, Scaling


@dataclass(frozen=True)
class Request:
    """The arguments of `Recipe.fit`, and what only a settings file asks for.

    That is `drop_duplicates`, the same steps `with_rows_left_out` among them, and the page's `extras`.

    For a table `from_a_file`, default features leave out a named target.
    """

    features: Sequence[str] | None = None
    scaler: ScalerChoice = "standard"
    weights: Mapping[str, float] = field(default_factory=dict)
    ddof: int = 1
    feature_range: tuple[float, float] = (0.0, 1.0)
    roles: Mapping[str, Role] = field(default_factory=dict)
    missing: Missing = "keep"
    segments: int | Sequence[str] | None = None
    target: str | None = None
    model: str | None = None
    seed: int = 0
    steps: Sequence[Step] = ()
    with_rows_left_out: Sequence[PageStep] = ()
    within: str | Within | None = None
    drop_duplicates: bool = False
    from_a_file: bool = False
    extras: Extras = field(default_factory=Extras)

    def __post_init__(self) -> None:
        require_choice(self.missing, ("fill", "drop", "keep"), "missing-value policy")
        if isinstance(self.segments, int) and self.segments < 2:
            raise InputError.of("bad-k", f"The number of segments is {self.segments}.", "Ask for 2 or more.")
        object.__setattr__(self, "steps", checked_steps(self.steps))

    @property
    def segment_names(self) -> Sequence[str]:
        if isinstance(self.segments, int):
            return [f"Segment {number}" for number in range(1, self.segments + 1)]
        return self.segments or ()


@dataclass(frozen=True, eq=False)
class Fitted:
    contents: Contents
    notes: tuple[Note, ...]
    plan: Plan


def fit_in_memory(frame: pd.DataFrame | Table, request: Request) -> Fitted:
    table = frame if isinstance(frame, Table) else None
    if table:
        # A script must go on getting the columns that it got, so a guess that numbers are codes is not acted on.
        table = replace(table, roles={**table.roles, **dict.fromkeys(table.coded, "quantity")})
        quantities = [name for name, role in request.roles.items() if role == "quantity" and name in table.roles]
        frame = table = with_quantities(table, quantities)
        request = replace(request, from_a_file=True)
    rows = with_text_names(frame.frame if isinstance(frame, Table) else frame)
    steps = request.with_rows_left_out or request.steps
    if not steps and request.within is None:
        return fit_rows(rows, table, None, request)
    units, lines = (table.units, RowLines.of(table)) if table else ({}, None)
    shaped = shape(rows, starting_roles(rows, table, request), units, steps, lines=lines)
    return fit_rows(rows, table, shaped, request)


def starting_roles(rows: pd.DataFrame, table: Table | None, request: Request) -> dict[str, Role]:
    guessed = table.roles if table else guess_roles(rows)
    return {name: request.roles.get(name, role) for name, role in guessed.items()}


def fit_rows(rows: pd.DataFrame, table: Table | None, shaped: Shaped | None, request: Request) -> Fitted:
    """`shaped` is what the request's steps leave of the `rows`, if it has any steps or groups."""
    within = request.within
    if shaped and isinstance(within, Within):
        shaped = with_further_steps(shaped, [within], skip_faults=False)
    elif shaped and isinstance(within, str) and shaped.roles.get(within) == "quantity":
        shaped = replace(shaped, roles={**shaped.roles, within: "category"})
    plan = _plan(rows, table, shaped, request)
    rows = shaped.frame if shaped else rows
    dataset = prepare(rows, plan)
    scaling = plan.scaling.using(advised_choices(dataset)) if request.scaler == "auto" else plan.scaling
    scaling = replace(scaling, weights=plan.with_pairs_halved(request.weights))
    if shaped and isinstance(within, str):
        shaped, scaling = _scaled_within(within, shaped, dataset, scaling)
        rows, plan = shaped.frame, with_steps(replace(plan, units=shaped.units), shaped)
        dataset = prepare(rows, plan)
    extras = replace(request.extras, names=request.segment_names or request.extras.names)
    if request.target and not extras.model:
        usual = models_for(prepare(rows, plan, for_model=True).require_target())[0]
        extras = replace(extras, model=Model(request.model or usual))
    contents, notes = fit_contents(dataset, scaling, table, extras, shaped)
    notes = (*(shaped.notes if shaped else ()), *(note for note in notes if note.code != "scaled-within"))
    if plan.target and not request.target:
        message = f"“{plan.target}” looks like the target, so it is not scaled."
        notes += (Note("target-left-out", message, "Name the features to include it.", column=plan.target),)
    return Fitted(contents, notes, plan)


def _plan(rows: pd.DataFrame, table: Table | None, shaped: Shaped | None, request: Request) -> Plan:
    known = {**(shaped.roles if shaped else table.roles if table else {}), **request.roles}
    target = request.target
    if not target and request.from_a_file and request.features is None and not (shaped and shaped.rolled_by):
        target = guess_target(table.roles if table else guess_roles(rows))
    if shaped:
        rows = shaped.frame
        known = {name: role for name, role in known.items() if name in rows or name not in shaped.raw}
    scaler = "standard" if request.scaler == "auto" else request.scaler
    plan = make_plan(
        rows,
        features=request.features,
        target=target or None,
        roles=known,
        missing=request.missing,
        scaling=Scaling(scaler, request.ddof, request.feature_range, request.weights),
        seed=request.seed,
        drop_duplicates=request.drop_duplicates,
        units=shaped.units if shaped else table.units if table else None,
        for_equation=bool(request.from_a_file or request.target),
    )
    return with_steps(plan, shaped) if shaped else plan


def _scaled_within(group: str, shaped: Shaped, dataset: Dataset, scaling: Scaling) -> tuple[Shaped, Scaling]:
    """The quantities are scaled in place by the last step, which leaves only their weights to apply."""
    treatments = {c.name: dataset.treatment(c, scaling) for c in dataset.features if c.role != "category"}
    grouped = [c.name for c in dataset.require_quantities() if c.name != group and treatments[c.name].changes_values]
    step = Within(group, {name: (name, replace(treatments[name], weight=1.0)) for name in grouped})
    names = {name: "none" if name in grouped else own.name for name, own in treatments.items()}
    return with_further_steps(shaped, [step] if grouped else [], skip_faults=False), scaling.using(names)
