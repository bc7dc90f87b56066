"""The commands past the size limit, which is lowered to 1 MB."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.briefing.contents import compose
from samescale.cli import main, progress
from samescale.cli.app import OPENING_FILE
from samescale.keeping import project, settings_file
from samescale.keeping.earlier_formats import rows_of_the_whole
from samescale.keeping.opening import open_path
from samescale.preparing.steps.documents import step_document
from samescale.recipe.engines import sampling
from samescale.recipe.page.view import RecipeView
from samescale.study.source import WholeTable
from tests.app.driver import App
from tests.support import slides, with_settings

ROWS = 24_000


@pytest.fixture(scope="module")
def sales():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "order_id": [f"{number:07}" for number in draw.permutation(ROWS)],
            "spend": draw.lognormal(4, 1, ROWS),
            "weight": 1e9 + draw.normal(size=ROWS),
            "distance": draw.random(ROWS) * 500,
            "shop": draw.choice(["Ely", "NA", "=Rye()"], ROWS),
            "churn": draw.integers(0, 2, ROWS),
            "remark": [draw.bytes(12).hex() for _ in range(ROWS)],
        }
    )
    frame.loc[::100, "spend"] = np.nan
    return frame


@pytest.fixture(autouse=True)
def limited(tmp_path, monkeypatch, sales):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAMESCALE_MAX_MB", "1")
    monkeypatch.setattr(sampling, "MOST_ROWS", 1_000)
    sales.to_parquet("sales [1].parquet")
    Path("parts/year=2025").mkdir(parents=True)
    Path("parts/_SUCCESS").touch()
    for part in range(2):
        sales[part::2].to_parquet(f"parts/year=2025/{part}.parquet", index=False)


def assert_fitted_on(frame, names=("spend", "weight", "distance")):
    found = ss.Recipe.load("r.json").parameters
    expected = frame[list(names)].agg(["mean", "std"]).T
    assert list(found.index) == list(names)
    np.testing.assert_allclose(found[["centre", "spread"]], expected, rtol=1e-9)


@pytest.mark.parametrize("source", ["sales [1].parquet", "parts", "parts/*/*.parquet"])
def test_parquet_is_fitted_applied_and_checked(sales, source, capsys):
    assert main(["fit", source, "--fill", "-o", "r.json"]) == 0
    assert_fitted_on(sales)
    assert ss.Recipe.load("r.json").parameters["fill"]["spend"] == pytest.approx(sales["spend"].median(), 1e-9)
    assert main(["apply", "r.json", source, "--mark", "-o", "out.parquet"]) == 0
    assert f"{ROWS // 100} gaps" in capsys.readouterr().err
    assert main(["apply", "r.json", "out.parquet", "--inverse", "-o", "back.parquet"]) == 0
    found, back = (
        pd.read_parquet(f"{name}.parquet").set_index("order_id").loc[sales["order_id"]] for name in ("out", "back")
    )
    np.testing.assert_allclose(
        found["distance"], (sales["distance"] - sales["distance"].mean()) / sales["distance"].std()
    )
    np.testing.assert_allclose(back["spend"], sales["spend"])
    assert found["churn"].dtype == "int64"
    assert main(["check", "r.json", source, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == ROWS


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"}])
def test_a_clean_csv_keeps_its_order_and_its_other_cells(sales, style, capsys):
    sales.to_csv("sales.csv", index=False, na_rep="?", **style)
    marks = {key: style[key] for key in style.keys() & {"sep", "decimal"}}
    assert main(["fit", "sales.csv", "-o", "r.json"]) == 0
    assert_fitted_on(sales)
    assert main(["apply", "r.json", "sales.csv", "-o", "out.csv"]) == 0
    found = pd.read_csv("out.csv", dtype={"order_id": str}, keep_default_na=False, na_values="", **marks)
    expected = ss.Recipe.load("r.json").apply(sales).replace("=Rye()", "'=Rye()")
    pd.testing.assert_frame_equal(found, expected, rtol=1e-9)
    assert f"{(sales['shop'] == '=Rye()').sum():,} cells" in capsys.readouterr().err
    sales.assign(distance=sales["distance"] * 1_000).to_csv("metres.csv", index=False, **style)
    assert main(["check", "r.json", "metres.csv"]) == 1


def test_a_number_that_means_missing_is_left_out_and_stored(sales):
    sales.fillna(-999).to_parquet("coded.parquet")
    assert main(["fit", "coded.parquet", "--missing=-999", "--features", "spend", "-o", "r.json"]) == 0
    assert_fitted_on(sales, ["spend"])
    recipe = ss.Recipe.load("r.json")
    assert recipe.apply(sales.fillna(-999)).equals(recipe.apply(sales))


@pytest.mark.parametrize("bad", ["$1,200", "1,5", "soon"])
def test_a_late_bad_cell_is_named_and_the_old_output_stays(sales, bad, capsys):
    assert main(["fit", "parts", "-o", "r.json"]) == 0
    sales.astype({"spend": object}).assign(spend=lambda rows: rows["spend"].mask(rows.index == 15_001, bad)).to_csv(
        "bad.csv", index=False
    )
    Path("out.csv").write_text("old")
    before = set(Path().iterdir())
    assert main(["apply", "r.json", "bad.csv", "-o", "out.csv"]) == 2
    assert bad in capsys.readouterr().err
    assert Path("out.csv").read_text() == "old" and set(Path().iterdir()) == before


def test_what_is_not_a_clean_source_is_refused(sales, capsys):
    text = sales.to_csv(index=False)
    Path("titled.csv").write_text(f"Sales in 2025\n\n{text}")
    Path("totalled.csv").write_text(f"{text}Total,1,2,3,,,\n")
    Path("empty").mkdir()
    assert main(["fit", "totalled.csv", "-o", "r.json"]) == 0 and "warning" in capsys.readouterr().err
    for source in ("titled.csv", "empty", "nothing/*.parquet", "."):
        assert main(["fit", source, "-o", "r.json"]) == 2
    assert main(["fit", "parts", "--last-row", "9", "-o", "r.json"]) == 2
    assert main(["fit", "parts", "-o", "r.json"]) == 0
    assert main(["apply", "r.json", "parts", "-o", "parts/year=2025/0.parquet"]) == 2


def test_folders_above_the_source_and_hidden_ones_in_it_play_no_part(sales):
    Path("distance=5").mkdir()
    Path("parts").rename("distance=5/parts")
    Path("distance=5/parts/_temporary").mkdir()
    sales[:99].to_parquet("distance=5/parts/_temporary/0.parquet")
    assert main(["fit", "distance=5/parts/**/*.parquet", "-o", "r.json"]) == 0
    assert_fitted_on(sales)


def test_a_large_csv_is_taken_as_a_small_one_would_be(sales, capsys):
    frame = sales.assign(ticked=sales["churn"].replace(0, np.nan), distance=sales["distance"].fillna(0))
    frame.loc[::20, "distance"] = -999
    frame.loc[12_000, "spend"] = np.inf
    frame.to_csv("indexed.csv")
    assert main(["fit", "indexed.csv", "--features", "spend,distance,ticked", "-o", "r.json"]) == 0
    assert "-999" in capsys.readouterr().err
    assert ss.Recipe.load("r.json").parameters.loc["ticked"].tolist()[:3] == ["none", 0, 1]
    assert main(["apply", "r.json", "indexed.csv", "--no-strict", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["ticked"].tolist() == sales["churn"].tolist()
    assert main(["apply", "r.json", "indexed.csv", "-o", "out.csv"]) == 2


def test_a_late_thousands_mark_is_not_taken_for_a_decimal_point(sales, capsys):
    counts = pd.Series(np.arange(ROWS) % 900, dtype=str).mask(sales.index == 15_001, "1.200")
    sales.assign(count=counts).to_csv("german.csv", index=False, sep=";", decimal=",")
    assert main(["fit", "german.csv", "-o", "r.json"]) == 2
    assert "1.200" in capsys.readouterr().err


def test_files_that_disagree_on_a_type_are_pointed_out(sales, capsys):
    sales[:9].astype({"distance": str}).to_parquet("parts/year=2025/2.parquet", index=False)
    assert main(["fit", "parts", "-o", "r.json"]) == 0
    assert "“distance”" in capsys.readouterr().err


def test_progress_is_shown(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_IN_A_LOG", 0.001)
    assert main(["fit", "parts", "-o", "r.json"]) == 0
    assert "%" in capsys.readouterr().err


def test_the_dashboard_opens_a_sample_and_fits_on_every_row(sales):
    study = open_path(Path("parts")).study
    assert (len(study.table().frame), study.source.drawn_from.rows) == (1_000, ROWS)
    steps = [ss.Keep("distance", ">", 100), ss.Calculate("each", "ratio", ["spend", "distance"])]
    study = with_settings(study, steps=list(map(step_document, steps)), features=["each", "weight"], recipe__fill=True)
    contents, _ = RecipeView(study).recipe()
    kept = sales[sales["distance"] > 100]
    each = kept["spend"] / kept["distance"]
    own = contents.columns[0]
    assert (own.ruler.centre, own.ruler.spread, own.fill) == pytest.approx(
        (each.mean(), each.std(), each.median()), 1e-9
    )
    assert contents.origin.count == len(kept)
    Path("settings.json").write_text(settings_file.to_json(study))
    assert main(["fit", "parts", "--settings", "settings.json", "-o", "r.json"]) == 0
    assert_fitted_on(kept.assign(each=each), ["each", "weight"])
    rolled = with_settings(study, steps=[step_document(ss.RollUp("shop", {"total": ("spend", "sum")}))])
    assert [fault.code for fault in rolled.shaped().faults] == ["roll-up-of-a-sample"]
    # Nothing that a visitor can upload names a path.
    saved = project.from_bytes(project.to_bytes(study))
    assert saved.open({}).study.source.drawn_from == WholeTable(None, ROWS) and "1,000" in saved.table.name
    assert "sample-alone" in {note.code for note in RecipeView(saved.open({}).study).recipe()[1]}
    reopened = project.from_bytes(project.to_bytes(rolled)).open({}).study
    assert [fault.code for fault in reopened.shaped().faults] == ["roll-up-of-a-sample"]
    assert rows_of_the_whole(1, saved.table.name) == ROWS


def test_every_page_says_that_it_is_a_sample(monkeypatch):
    monkeypatch.setenv(OPENING_FILE, str(Path("parts").resolve()))
    app = App()
    for page in ("data", "shape", "scalers", "recipe"):
        assert f"{ROWS:,}" in app.open(page).at.get_by_key("sample-line").children[0].value


@pytest.mark.parametrize("rows", [500, ROWS])
def test_fit_takes_the_log_and_drops_the_duplicates_that_the_settings_do(sales, rows):
    once = sales[:rows]
    pd.concat([once, once.nlargest(rows // 4, "distance")]).to_parquet("twice.parquet", index=False)
    study = open_path(Path("twice.parquet")).study
    assert bool(study.source.drawn_from) == (rows == ROWS)
    study = with_settings(study, features=["distance"], scalers__log="log", drop_duplicates=True)
    Path("settings.json").write_text(settings_file.to_json(study))
    assert main(["fit", "twice.parquet", "--settings", "settings.json", "-o", "r.json"]) == 0
    logs = np.log(once["distance"])
    found = ss.Recipe.load("r.json").parameters.loc["distance"]
    assert (found["centre"], found["spread"]) == pytest.approx((logs.mean(), logs.std()), 1e-9)


def test_a_briefing_says_that_its_findings_rest_on_the_sample():
    study = open_path(Path("parts")).study
    briefing = compose(with_settings(study, briefing__slides=slides("spreads")))
    assert f"1,000 of the {ROWS:,}" in dict(briefing.method)["Sampled"]


@pytest.mark.parametrize("flags", ["", "--within shop"])
def test_a_row_that_sums_the_rest_is_refused_under_any_label(sales, flags, capsys):
    total = sales[["spend", "distance"]].sum().round(2).to_frame().T.assign(order_id="Gesamtwert", shop="Ely")
    pd.concat([sales, total]).to_csv("summed.csv", index=False)
    assert main(f"fit summed.csv --features spend,distance {flags} -o r.json".split()) == 2
    assert "total" in capsys.readouterr().err


def test_a_code_is_found_among_32_bit_floats(sales):
    sales.fillna(-99.9).astype({"spend": "float32"}).to_parquet("coded.parquet")
    assert main(["fit", "coded.parquet", "--missing=-99.9", "--features", "spend", "-o", "r.json"]) == 0
    assert ss.Recipe.load("r.json").parameters["centre"]["spend"] == pytest.approx(sales["spend"].mean(), 1e-6)


@pytest.mark.parametrize("log", ["_delta_log/0.json", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("source", ["parts", "parts/year=2025", "parts/*/*.parquet"])
def test_a_table_whose_log_says_which_files_count_is_refused(log, source, capsys):
    Path("parts", log).parent.mkdir()
    Path("parts", log).write_text("{}")
    assert main(["fit", source, "-o", "r.json"]) == 2
    assert "deleted" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "output", "status"),
    [
        ("parts", "parts/out.parquet", 2),
        ("parts/**/*.parquet", "parts/out.parquet", 2),
        ("parts/*/*.parquet", "parts/year=2025/out.parquet", 2),
        ("parts/*/*.parquet", "parts/out.parquet", 0),
    ],
)
def test_the_output_is_never_a_part_of_its_own_source(source, output, status):
    assert main(["fit", source, "-o", "r.json"]) == 0
    assert main(["apply", "r.json", source, "-o", output]) == status
    assert Path(output).exists() == (status == 0)
