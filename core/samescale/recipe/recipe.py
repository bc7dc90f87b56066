"""The recipe: fitted once, then applied unchanged."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Self, TypeVar, cast

import numpy as np
import pandas as pd

from samescale.files import write_whole
from samescale.notes import Note
from samescale.preparing.plan import Missing
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.within import Within
from samescale.reading.read import file_bytes
from samescale.reading.table import Role, Table
from samescale.recipe.applying import apply_contents
from samescale.recipe.batch_file import read_batch
from samescale.recipe.drift.checking import Drift, check_contents
from samescale.recipe.drift.raw_or_scaled import ROWS_LOOKED_AT, require_state
from samescale.recipe.engines.applying import apply_at_source
from samescale.recipe.engines.checking import check_at_source
from samescale.recipe.engines.fitting import fit_at_source
from samescale.recipe.engines.inputs import require_safely_loaded
from samescale.recipe.engines.inverting import invert_at_source
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.parts import Contents
from samescale.recipe.replay import replay
from samescale.recipe.request import Request, fit_in_memory
from samescale.results import narrowed
from samescale.scaling.ruler import Ruler
from samescale.scaling.treatment import ScalerChoice

# A pandas DataFrame, a DuckDB relation, a Polars LazyFrame, a Spark DataFrame or an Ibis table.
Frame = TypeVar("Frame")


@dataclass(frozen=True, repr=False)
class Recipe:
    """Everything fitted, and no data rows. It applies and inverts; it cannot refit."""

    contents: Contents  # not part of the public API
    notes: tuple[Note, ...] = field(default=(), compare=False)

    @classmethod
    def fit(
        cls,
        frame: object,
        features: Sequence[str] | None = None,
        scaler: ScalerChoice = "standard",
        *,
        weights: Mapping[str, float] | None = None,
        ddof: int = 1,
        feature_range: tuple[float, float] = (0.0, 1.0),
        roles: Mapping[str, Role] | None = None,
        missing: Missing = "keep",
        segments: int | Sequence[str] | None = None,
        target: str | None = None,
        model: str | None = None,
        seed: int = 0,
        steps: Sequence[Step] = (),
        within: str | Within | None = None,
    ) -> Self:
        """`scaler="auto"` takes the advice for each column. `segments` is their number or names; a `target` adds
        its equation. Given a table from `read_table`, it keeps the reading rules and leaves out a named target.

        A gap stays a gap, unless `missing` is "fill", which stores the median; "drop" fits on whole rows.

        The `steps` are taken first, here and on every batch. With `within`, a column of groups, each quantity gets
        its linear scaler fitted for each group.

        Here and in `apply`, `invert` and `check`, the frame may also be a DuckDB relation, a Polars LazyFrame, a Spark
        DataFrame or an Ibis table. Its engine then does the work.
        """
        request = Request(
            None if features is None else _names(features),
            scaler,
            weights={} if weights is None else {str(name): _plain(weight) for name, weight in weights.items()},
            ddof=_plain(ddof),
            feature_range=tuple(map(_plain, feature_range)),
            roles={str(name): role for name, role in (roles or {}).items()},
            missing=missing,
            segments=_names(segments) if isinstance(segments, Iterable) else _plain(segments),
            target=None if target is None else str(target),
            model=model,
            seed=_plain(seed),
            steps=steps,
            within=within if within is None or isinstance(within, Within) else str(within),
        )
        if isinstance(frame, pd.DataFrame | Table):
            fitted = fit_in_memory(frame, request)
        else:
            fitted = fit_at_source(LazyTable.of(frame), request)
        return cls(fitted.contents, fitted.notes)

    @classmethod
    def load(cls, source: str | PathLike[str] | bytes) -> Self:
        return cls(from_json(file_bytes(source)))

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(path, to_json(self.contents).encode())

    @property
    def parameters(self) -> pd.DataFrame:
        """A row for each column: its method, centre, spread, fill value and weight. Within groups, the pooled ones."""
        columns = self.contents.columns
        grouped = self.contents.groups.rulers if self.contents.groups else {}
        rulers = (replace(grouped[c.name].pooled, column=c.name) if c.name in grouped else c.ruler for c in columns)
        table = Ruler(tuple(rulers)).parameters
        table["fill"] = np.array([column.fill for column in columns], dtype=float)
        table["weight"] = [column.ruler.treatment.weight for column in columns]
        return table

    def read(self, source: str | PathLike[str] | bytes, *, strict: bool = True, **overrides: Any) -> Table:
        """As `read_table`, by this recipe's rules. If `strict`, it refuses a file that would lose a row or a value."""
        return read_batch(self.contents, source, strict=strict, whole=True, **overrides).table

    def apply(self, frame: Frame, *, mark: bool = False, strict: bool = True) -> Frame:
        """A copy with any steps taken and the recipe's columns scaled, plus a segment and a prediction if it has them.

        `mark` adds a column naming each row's values outside the training range, which are never clipped. Whatever
        was filled is always named in another. If `strict`, it refuses a table that is already scaled. An engine's table
        comes back as the same kind, uncollected.
        """
        if strict:
            require_state(self.contents, _first_rows(frame), "raw")
        if isinstance(frame, pd.DataFrame):
            rows, notes = replay(self.contents, frame)
            applied = apply_contents(self.contents, rows, mark=mark)
            result, notes = applied.frame, [*notes, *applied.notes]
        else:
            if strict:
                require_safely_loaded(self.contents, LazyTable.of(frame))
            table, notes = apply_at_source(self.contents, LazyTable.of(frame), mark=mark)
            result = table.native()
        for note in notes:
            if note.severity == "warning":
                warnings.warn(str(note), UserWarning, stacklevel=2)
        return cast(Frame, result)

    def invert(self, frame: Frame, *, strict: bool = True) -> Frame:
        """It gives the columns as the steps left them. If `strict`, it refuses a table that is not scaled."""
        if strict:
            require_state(self.contents, _first_rows(frame), "scaled")
        if isinstance(frame, pd.DataFrame):
            return cast(Frame, invert_contents(self.contents, frame).frame)
        return cast(Frame, invert_at_source(self.contents, LazyTable.of(frame)).native())

    def check(self, frame: object) -> Drift:
        if not isinstance(frame, pd.DataFrame):
            return narrowed(check_at_source(self.contents, LazyTable.of(frame)), Drift)
        rows, notes = replay(self.contents, frame)
        found = check_contents(self.contents, rows, as_it_came=frame)
        return narrowed(replace(found, notes=(*found.notes, *notes)), Drift)

    def __repr__(self) -> str:
        return f"<Recipe for {len(self.contents.columns)} columns, fitted on {self.contents.origin.count} rows>"


def _first_rows(frame: object) -> pd.DataFrame:
    return frame if isinstance(frame, pd.DataFrame) else LazyTable.of(frame).rows(ROWS_LOOKED_AT)


def _names(given: Iterable[object]) -> list[str]:
    """One name or several. A DataFrame's columns can be named by numbers, but a recipe names them by text."""
    return [given] if isinstance(given, str) else list(map(str, given))


def _plain(number: Any) -> Any:
    """NumPy's numbers cannot be written into JSON or a formula."""
    return number.item() if isinstance(number, np.generic) else number
