"""The recipe: fitted once, then applied unchanged."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd

from samescale.files import write_whole
from samescale.notes import InputError, Note, require_choice
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import guess_target, make_plan
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.preparing.steps.running import Step, checked_steps
from samescale.preparing.steps.shaped import Shaped, shape, with_further_steps, with_steps
from samescale.preparing.steps.within import Within
from samescale.questions.coefficients.forms import models_for
from samescale.questions.coefficients.model import Model
from samescale.questions.scalers.advice import advised_choices
from samescale.reading.quantities import with_quantities
from samescale.reading.read import file_bytes
from samescale.reading.roles import guess_roles
from samescale.reading.table import Role, Table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch
from samescale.recipe.drift import Drift, check_contents
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.parts import Contents
from samescale.recipe.replay import replay
from samescale.results import narrowed
from samescale.scaling.ruler import Ruler
from samescale.scaling.treatment import ScalerChoice, Scaling


@dataclass(frozen=True, repr=False)
class Recipe:
    """Everything fitted, and no data rows. It applies and inverts; it cannot refit."""

    _contents: Contents
    notes: tuple[Note, ...] = field(default=(), compare=False)

    @classmethod
    def fit(
        cls,
        frame: pd.DataFrame | Table,
        features: Sequence[str] | None = None,
        scaler: ScalerChoice = "standard",
        *,
        weights: Mapping[str, float] | None = None,
        ddof: int = 1,
        feature_range: tuple[float, float] = (0.0, 1.0),
        roles: Mapping[str, Role] | None = None,
        missing: Missing = "fill",
        segments: int | Sequence[str] | None = None,
        target: str | None = None,
        model: str | None = None,
        seed: int = 0,
        steps: Sequence[Step] = (),
        within: str | Within | None = None,
    ) -> Self:
        """`scaler="auto"` takes the advice for each column. `segments` is their number or names; a `target` adds
        its equation. Given a table from `read_table`, it keeps the reading rules and leaves out a named target.

        The `steps` are taken first, here and on every batch. With `within`, a column of groups, each quantity gets
        its linear scaler fitted for each group.
        """
        table = frame if isinstance(frame, Table) else None
        if table:
            # A script must go on getting the columns that it got, so a guess that numbers are codes is not acted on.
            table = replace(table, roles={**table.roles, **dict.fromkeys(table.coded, "quantity")})
            quantities = [name for name, role in (roles or {}).items() if role == "quantity" and name in table.roles]
            frame = table = with_quantities(table, quantities)
        rows = with_text_names(frame.frame if isinstance(frame, Table) else frame)
        require_choice(missing, ("fill", "drop", "keep"), "missing-value policy")
        weights = {str(name): weight for name, weight in (weights or {}).items()}
        scaling = Scaling("standard" if scaler == "auto" else scaler, ddof, feature_range, weights)
        given = {str(name): role for name, role in (roles or {}).items()}
        shaped = _shaped(rows, table, given, steps, within)
        known = {**(shaped.roles if shaped else table.roles if table else {}), **given}
        if shaped:
            rows = shaped.frame
            known = {name: role for name, role in known.items() if name in rows or name not in shaped.raw}
        guesses = table and features is None and not (shaped and shaped.rolled_by)
        plan = make_plan(
            rows,
            features=features,
            target=target or (guess_target(table.roles) if table and guesses else None),
            roles=known,
            missing=missing,
            scaling=scaling,
            seed=seed,
            units=shaped.units if shaped else table.units if table else None,
            for_equation=bool(table or target),
        )
        plan = with_steps(plan, shaped) if shaped else plan
        dataset = prepare(rows, plan)
        scaling = scaling.using(advised_choices(dataset)) if scaler == "auto" else scaling
        scaling = replace(scaling, weights=plan.with_pairs_halved(weights))
        if shaped and isinstance(within, str):
            shaped, scaling = _scaled_within(within, shaped, dataset, scaling)
            rows, plan = shaped.frame, with_steps(replace(plan, units=shaped.units), shaped)
            dataset = prepare(rows, plan)
        if isinstance(segments, int) and segments < 2:
            raise InputError.of("bad-k", f"The number of segments is {segments}.", "Ask for 2 or more.")
        names = [f"Segment {n}" for n in range(1, segments + 1)] if isinstance(segments, int) else segments or ()
        usual = models_for(prepare(rows, plan, for_model=True).require_target())[0] if target else None
        extras = Extras(names, Model(model or usual) if usual else None)
        contents, notes = fit_contents(dataset, scaling, table, extras, shaped)
        notes = (*(shaped.notes if shaped else ()), *(note for note in notes if note.code != "scaled-within"))
        if plan.target and not target:
            message = f"“{plan.target}” looks like the target, so it is not scaled."
            notes += (Note("target-left-out", message, "Name the features to include it.", column=plan.target),)
        return cls(contents, notes)

    @classmethod
    def load(cls, source: str | PathLike[str] | bytes) -> Self:
        return cls(from_json(file_bytes(source)))

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(path, to_json(self._contents).encode())

    @property
    def parameters(self) -> pd.DataFrame:
        """A row for each column: its method, centre, spread, fill value and weight. Within groups, the pooled ones."""
        columns = self._contents.columns
        grouped = self._contents.groups.rulers if self._contents.groups else {}
        rulers = (replace(grouped[c.name].pooled, column=c.name) if c.name in grouped else c.ruler for c in columns)
        table = Ruler(tuple(rulers)).parameters
        table["fill"] = np.array([column.fill for column in columns], dtype=float)
        table["weight"] = [column.ruler.treatment.weight for column in columns]
        return table

    def read(self, source: str | PathLike[str] | bytes, **overrides: Any) -> Table:
        """As `read_table`, with this recipe's rules wherever the file is ambiguous."""
        return read_batch(self._contents, source, **overrides).table

    def apply(self, frame: pd.DataFrame, *, mark: bool = False) -> pd.DataFrame:
        """A copy with any steps taken and the recipe's columns scaled, plus a segment and a prediction if it has them.

        `mark` adds a column naming each row's values outside the training range, which are never clipped, and
        another naming any gaps that were filled.
        """
        rows, notes = replay(self._contents, frame)
        applied = apply_contents(self._contents, rows, mark=mark)
        for note in (*notes, *applied.notes):
            if note.severity == "warning":
                warnings.warn(str(note), UserWarning, stacklevel=2)
        return applied.frame

    def invert(self, frame: pd.DataFrame) -> pd.DataFrame:
        """It gives the columns as the steps left them. The steps themselves are not undone."""
        return invert_contents(self._contents, frame).frame

    def check(self, frame: pd.DataFrame) -> Drift:
        rows, notes = replay(self._contents, frame)
        found = check_contents(self._contents, rows)
        return narrowed(replace(found, notes=(*found.notes, *notes)), Drift)

    def __repr__(self) -> str:
        return f"<Recipe for {len(self._contents.columns)} columns, fitted on {self._contents.origin.count} rows>"


def _shaped(
    rows: pd.DataFrame,
    table: Table | None,
    given: Mapping[str, Role],
    steps: Sequence[Step],
    within: str | Within | None,
) -> Shaped | None:
    """None if there is nothing to do before scaling."""
    taken: list[Step | Within] = [*checked_steps(steps), *([within] if isinstance(within, Within) else [])]
    if not taken and within is None:
        return None
    roles = {name: given.get(name, role) for name, role in (table.roles if table else guess_roles(rows)).items()}
    shaped = shape(rows, roles, table.units if table else {}, taken)
    if isinstance(within, str) and shaped.roles.get(within) == "quantity":
        return replace(shaped, roles={**shaped.roles, within: "category"})
    return shaped


def _scaled_within(group: str, shaped: Shaped, dataset: Dataset, scaling: Scaling) -> tuple[Shaped, Scaling]:
    """The quantities are scaled in place by the last step, which leaves only their weights to apply."""
    treatments = {c.name: dataset.treatment(c, scaling) for c in dataset.features if c.role != "category"}
    grouped = [c.name for c in dataset.require_quantities() if c.name != group and treatments[c.name].changes_values]
    step = Within(group, {name: (name, replace(treatments[name], weight=1.0)) for name in grouped})
    names = {name: "none" if name in grouped else own.name for name, own in treatments.items()}
    return with_further_steps(shaped, [step] if grouped else [], skip_faults=False), scaling.using(names)


def contents_of(recipe: Recipe) -> Contents:
    """For Samescale's own use: the parts of a recipe are not public."""
    return recipe._contents  # noqa: SLF001
