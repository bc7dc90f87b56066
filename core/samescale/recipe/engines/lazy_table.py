"""A table that stays in its engine. Only `aggregate` and `rows` bring anything back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

import narwhals as nw
import pandas as pd

from samescale.notes import InputError, quoted, shortened
from samescale.recipe.batch import headings_of
from samescale.recipe.engines import values
from samescale.recipe.engines.adapters import Engine, engine_of
from samescale.recipe.engines.values import Field, Kind


@dataclass(frozen=True, eq=False)
class LazyTable:
    """The engine knows each column only by an alias of ours, so that no name of the user's enters an expression.

    `frame` may have further columns, for work in progress. No alias in it has a number as high as `width`.
    """

    frame: nw.LazyFrame[Any]
    fields: Mapping[str, Field]
    engine: Engine
    width: int

    @classmethod
    def of(cls, native: Any) -> Self:
        engine = engine_of(native)
        with failures_explained(engine):
            names = nw.from_native(native).columns
            if repeated := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
                message = f"More than one column is called {quoted(*repeated)}."
                raise InputError.of("repeated-name", message, "Rename one.")
            frame = nw.from_native(engine.select(native, {name: f"c{place}" for place, name in enumerate(names)}))
            types = zip(names, frame.collect_schema().items(), strict=True)
            kept = engine.zone != "lost"
            fields = {name: Field(name, alias, values.kind_of(own, keeps_zones=kept)) for name, (alias, own) in types}
        return cls(frame, fields, engine, len(fields))

    def native(self) -> Any:
        """The engine's own kind of table, not yet run."""
        with failures_explained(self.engine):
            return self.engine.select(self.frame.to_native(), {own.alias: name for name, own in self.fields.items()})

    def __getitem__(self, name: str) -> Field:
        if name not in self.fields:
            message = f"The table has no column called {quoted(name)}."
            raise InputError.of("unknown-column", message, f"Its columns are {quoted(*self.fields)}.")
        return self.fields[name]

    def headings_of(self, wanted: Collection[str]) -> dict[str, str]:
        """What this table calls each of a recipe's columns."""
        return headings_of(self.fields, wanted)

    def renamed(self, names: Mapping[str, str]) -> Self:
        fields = (replace(own, name=names.get(name, name)) for name, own in self.fields.items())
        return replace(self, fields={own.name: own for own in fields})

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, fields={name: self[name] for name in names})

    def words(self, name: str) -> nw.Expr:
        return values.words(self[name], self.engine.padding)

    def with_columns(self, columns: Mapping[str, tuple[nw.Expr, Kind]]) -> Self:
        """A column takes the place of one of the same name."""
        if not columns:
            return self
        table, aliases = self.with_spare([formula for formula, _ in columns.values()])
        made = zip(columns.items(), aliases, strict=True)
        fields = {name: Field(name, alias, kind) for (name, (_, kind)), alias in made}
        return replace(table, fields={**self.fields, **fields})

    def with_spare(self, formulas: Sequence[nw.Expr]) -> tuple[Self, list[str]]:
        """With these worked out for later use, and their aliases."""
        aliases = [f"c{self.width + place}" for place in range(len(formulas))]
        frame = self.frame.with_columns(**dict(zip(aliases, formulas, strict=True))) if formulas else self.frame
        return replace(self, frame=frame, width=self.width + len(formulas)), aliases

    def filter(self, condition: nw.Expr) -> Self:
        return replace(self, frame=self.frame.filter(condition))

    def count(self) -> int:
        return int(self.aggregate({"rows": nw.len()})["rows"])

    def aggregate(self, wanted: Mapping[Any, nw.Expr]) -> dict[Any, float]:
        """All in one pass, where the engine allows that many. An aggregate of no values is NaN."""
        formulas = list(wanted.values())
        found: list[float] = []
        for start in range(0, len(formulas), self.engine.most_results):
            part = formulas[start : start + self.engine.most_results]
            with failures_explained(self.engine):
                row = self.frame.select(**{f"a{place}": own for place, own in enumerate(part)})
            found += self.collected(row).iloc[0].astype(float).tolist()
        return dict(zip(wanted, found, strict=True))

    def rows(self, most: int) -> pd.DataFrame:
        """In the same types from every engine, and without lists or records."""
        fields = [own for own in self.fields.values() if own.kind != "other"]
        columns = {own.alias: values.plain(own) for own in fields}
        if self.engine.zone == "session":  # which Arrow would give in UTC
            columns |= {own.alias: own.column.cast(nw.Datetime) for own in fields if own.kind == "time"}
        chosen = self.frame.select(**columns).head(most)
        return self.collected(chosen).set_axis([own.name for own in fields], axis="columns")

    def collected(self, frame: nw.LazyFrame[Any]) -> pd.DataFrame:
        """For a result that is known to be small."""
        with failures_explained(self.engine):
            table = frame.collect(backend="pyarrow").to_native()
        result: pd.DataFrame = table.to_pandas(date_as_object=False, ignore_metadata=True)
        return result


@contextmanager
def failures_explained(engine: Engine) -> Iterator[None]:
    """The engines share no class of error, so any that comes from one is passed on with its first lines."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if error.args == ("Query interrupted",):  # DuckDB's only sign of Ctrl+C
            raise KeyboardInterrupt from error
        reason = shortened(" ".join(str(error).strip().splitlines()[:3]) or type(error).__name__, 400).rstrip(".")
        raise InputError.of("engine-failed", f"{engine.name} could not run the query: {reason}.") from error
