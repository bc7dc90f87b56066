"""Each engine, as a way to hand it a table and to get one back. PostgreSQL and Spark need `make test-engines`."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import duckdb
import polars
import pyarrow as pa
import pytest

from samescale.recipe.engines import sampling
from tests.servers import postgresql, spark_session

SAMPLE = 150


@dataclass
class Engine:
    """`load` takes an Arrow table. Called, it takes a DataFrame too."""

    load: Callable
    collect: Callable

    def __call__(self, table):
        return self.load(table if isinstance(table, pa.Table) else pa.Table.from_pandas(table, preserve_index=False))


@pytest.fixture(scope="session")
def duck():
    return Engine(duckdb.connect().from_arrow, lambda table: table.df())


@pytest.fixture(scope="session")
def lazy_frame():
    return Engine(lambda table: polars.from_arrow(table).lazy(), lambda table: table.collect().to_pandas())


@pytest.fixture(scope="session")
def postgres():
    import ibis

    names = (f"table_{number}" for number in itertools.count())
    with postgresql() as port:
        database = ibis.postgres.connect(host="127.0.0.1", port=port, user="postgres")

        def load(table):
            """Row by row, since Ibis would load NaN as null."""
            made = database.create_table(name := next(names), schema=ibis.Schema.from_pyarrow(table.schema))
            with database.con.cursor() as cursor, cursor.copy(f"COPY {name} FROM STDIN") as copy:
                for row in table.to_pylist():
                    copy.write_row(list(row.values()))
            return made

        yield Engine(load, lambda table: table.to_pyarrow().to_pandas())


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield Engine(session.createDataFrame, lambda table: table.toArrow().to_pandas())


@pytest.fixture(
    params=["duck", "lazy_frame", *(pytest.param(name, marks=pytest.mark.engines) for name in ("postgres", "spark"))]
)
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    """So that a few hundred rows take the path of a large table."""
    monkeypatch.setattr(sampling, "MOST_ROWS", SAMPLE)
