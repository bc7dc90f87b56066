"""A query as a run of stages, each of which adds columns to the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from samescale.recipe.exports.sql_nodes import Sql


@dataclass
class _Stage:
    """One that is grouped by `keys` passes on nothing but its own columns."""

    columns: dict[str, Sql] = field(default_factory=dict)
    where: Sql | None = None
    keys: Sequence[Sql] = ()


class Stages:
    """Only the first reads the table. The others know its columns by our own aliases."""

    def __init__(self) -> None:
        self._stages = [_Stage()]
        self._places: dict[str, int] = {}
        self._counts: dict[str, int] = {}
        self._rows_from = 0  # the last stage that changed the rows

    def source(self, heading: str) -> Sql:
        return self._put(0, "column", exp.column(heading, quoted=True))

    def add(self, kind: str, value: Sql) -> Sql:
        """A column for the value, in the earliest stage that has its rows and all that it uses."""
        places = (self._places[column.name] for column in value.find_all(exp.Column))
        place = max([self._rows_from, *places]) + 1
        if place == len(self._stages):
            self._stages.append(_Stage())
        return self._put(place, kind, value)

    def keep_rows(self, where: Sql) -> None:
        self._rows_from = len(self._stages)
        self._stages.append(_Stage(where=where))

    def group(self, keys: Sequence[Sql], where: Sql, summaries: Sequence[Sql]) -> list[Sql]:
        """The columns of the keys, and then of the summaries."""
        self.keep_rows(where)
        self._stages[-1].keys = keys
        return [self._put(self._rows_from, "rolled", value) for value in (*keys, *summaries)]

    def _put(self, place: int, kind: str, value: Sql) -> Sql:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        alias = f"{kind}_{self._counts[kind]}"
        self._stages[place].columns[alias] = value
        self._places[alias] = place
        return exp.column(alias)

    def query(self, table: exp.Table, outputs: Sequence[Sql], most_columns: float) -> exp.Select:
        """Each stage passes on all that came before or, if that is over `most_columns`, what is still needed."""
        narrow = len(self._places) > most_columns
        names = [f"step_{number}" for number in range(1, len(self._stages) + 1)]
        query = exp.select(*outputs, copy=False).from_(exp.table_(names[-1]), copy=False)
        needed = _columns_in(query)
        selects: list[exp.Select] = []
        for place, stage in reversed(list(enumerate(self._stages))):
            earlier: list[Sql] = []
            if place and not stage.keys:
                earlier = [exp.column(own) for own in needed if own not in stage.columns] if narrow else [exp.Star()]
            own = (exp.alias_(value, alias, copy=False) for alias, value in stage.columns.items())
            select = exp.select(*earlier, *own, copy=False).from_(
                exp.table_(names[place - 1]) if place else table, copy=False
            )
            select = select.where(stage.where, copy=False).group_by(*stage.keys, copy=False)
            needed = _columns_in(select)
            selects.insert(0, select)
        for name, select in zip(names, selects, strict=True):
            query = query.with_(name, select, copy=False)
        return query


def _columns_in(select: exp.Select) -> list[str]:
    return list(dict.fromkeys(column.name for column in select.find_all(exp.Column)))
