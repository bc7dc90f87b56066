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
from samescale.preparing.defaults import guess_target, make_plan
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.coefficients.forms import models_for
from samescale.questions.coefficients.model import Model
from samescale.questions.scalers.advice import advised_choices
from samescale.reading.quantities import with_quantities
from samescale.reading.read import file_bytes
from samescale.reading.table import Role, Table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch
from samescale.recipe.drift import Drift, check_contents
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.parts import Contents
from samescale.results import narrowed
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
    ) -> Self:
        """`scaler="auto"` takes the advice for each column. `segments` is their number or names; a `target` adds
        its equation. Given a table from `read_table`, it keeps the reading rules and leaves out a named target."""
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
        plan = make_plan(
            rows,
            features=features,
            target=target or (guess_target(table.roles) if table and features is None else None),
            roles={**(table.roles if table else {}), **(roles or {})},
            missing=missing,
            scaling=scaling,
            seed=seed,
            units=table.units if table else None,
            for_equation=bool(table or target),
        )
        dataset = prepare(rows, plan)
        scaling = scaling.using(advised_choices(dataset)) if scaler == "auto" else scaling
        if isinstance(segments, int) and segments < 2:
            raise InputError.of("bad-k", f"The number of segments is {segments}.", "Ask for 2 or more.")
        names = [f"Segment {n}" for n in range(1, segments + 1)] if isinstance(segments, int) else segments or ()
        usual = models_for(prepare(rows, plan, for_model=True).require_target())[0] if target else None
        contents, notes = fit_contents(dataset, scaling, table, Extras(names, Model(model or usual) if usual else None))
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
        """A row for each column: its method, centre, spread, fill value and weight."""
        columns = self._contents.columns
        table = self._contents.ruler.parameters
        table["fill"] = np.array([column.fill for column in columns], dtype=float)
        table["weight"] = [column.ruler.treatment.weight for column in columns]
        return table

    def read(self, source: str | PathLike[str] | bytes, **overrides: Any) -> Table:
        """As `read_table`, with this recipe's rules wherever the file is ambiguous."""
        return read_batch(self._contents, source, **overrides).table

    def apply(self, frame: pd.DataFrame, *, mark: bool = False) -> pd.DataFrame:
        """A copy with the recipe's columns scaled, plus a segment and a prediction if it has them.

        `mark` adds a column naming each row's values outside the training range, which are never clipped, and
        another naming any gaps that were filled.
        """
        applied = apply_contents(self._contents, frame, mark=mark)
        for note in applied.notes:
            if note.severity == "warning":
                warnings.warn(str(note), UserWarning, stacklevel=2)
        return applied.frame

    def invert(self, frame: pd.DataFrame) -> pd.DataFrame:
        return invert_contents(self._contents, frame).frame

    def check(self, frame: pd.DataFrame) -> Drift:
        return narrowed(check_contents(self._contents, frame), Drift)

    def __repr__(self) -> str:
        return f"<Recipe for {len(self._contents.columns)} columns, fitted on {self._contents.origin.count} rows>"


def contents_of(recipe: Recipe) -> Contents:
    """For Samescale's own use: the parts of a recipe are not public."""
    return recipe._contents  # noqa: SLF001
