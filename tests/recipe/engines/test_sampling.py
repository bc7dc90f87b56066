"""The sample is fair whatever the values are like, and the optional engines stay optional."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars
import pytest
from scipy.stats import ks_2samp

import samescale as ss
from samescale.recipe.engines import sampling
from samescale.recipe.engines.lazy_table import LazyTable

DRAW = np.random.default_rng(0)
ROWS = 40_000
COLUMNS = {
    "counting": np.arange(ROWS),
    "sorted": np.sort(DRAW.normal(size=ROWS)),
    "nanoseconds": 1.7e18 + np.arange(ROWS) * 1e9,
    "few values": DRAW.poisson(3, ROWS),
    "mostly gaps": np.where(DRAW.random(ROWS) < 0.9, np.nan, DRAW.random(ROWS)),
    **{f"times 1e{power}": DRAW.lognormal(size=ROWS) * 10.0**power for power in (-19, -14, -12, -9, 9, 13)},
}


@pytest.mark.parametrize("name", COLUMNS)
def test_the_sample_is_like_the_whole(duck, monkeypatch, name):
    monkeypatch.setattr(sampling, "MOST_ROWS", 2_000)
    whole = pd.DataFrame({"x": COLUMNS[name]})
    drawn = sampling.sampled(LazyTable.of(duck(whole))).rows
    assert 1_900 <= len(drawn) <= 2_000
    assert ks_2samp(drawn["x"].fillna(-1), whole["x"].fillna(-1)).pvalue > 0.001


def test_no_optional_engine_is_imported():
    work = "import duckdb, samescale as ss; rows = duckdb.sql('FROM range(9)'); ss.Recipe.fit(rows).apply(rows).df()"
    blocked = "import sys; sys.modules.update(polars=None, pyspark=None, ibis=None)"
    assert subprocess.run([sys.executable, "-c", f"{blocked}; {work}"], check=False).returncode == 0


@pytest.mark.parametrize("table", [[1, 2], polars.DataFrame({"x": [1, 2]})])
def test_anything_else_is_refused(table):
    with pytest.raises(ss.InputError) as refusal:
        ss.Recipe.fit(table)
    assert refusal.value.note.code == "not-a-frame"


@pytest.mark.engines
def test_a_database_without_quantiles_gives_estimates_and_says_so():
    import ibis

    frame = pd.DataFrame({"x": np.random.default_rng(1).normal(100, 10, 5_000)})
    recipe = ss.Recipe.fit(ibis.sqlite.connect().create_table("rows", frame), None, "robust")
    assert "approximate-quantiles" in {note.code for note in recipe.notes}
    assert recipe.parameters["centre"]["x"] == pytest.approx(frame["x"].median(), abs=0.05)
