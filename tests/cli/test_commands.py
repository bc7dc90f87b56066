import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import samescale as ss
from samescale.cli import main
from samescale.keeping import settings_file
from samescale.keeping.opening import open_path
from samescale.recipe.exports.sql import sql_export
from samescale.recipe.page.view import RecipeView
from tests.assertions import refused
from tests.questions.rankings.cases import rankings, suppliers
from tests.support import ROOT, sample, workbook


@pytest.fixture(autouse=True)
def hotel(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "data/hotel.csv", "old.csv")
    shutil.copy(ROOT / "data/hotel_next_month.csv", "new.csv")
    assert main(["fit", "old.csv", "--features", "Lead time, Nights,Nightly rate", "-o", "r.json"]) == 0
    capsys.readouterr()


def test_apply_scales_in_place_and_converts_back():
    assert main(["apply", "r.json", "new.csv", "-o", "scaled.csv"]) == 0
    assert main(["apply", "r.json", "scaled.csv", "--inverse", "-o", "back.csv"]) == 0
    old, new, scaled = sample("hotel")["Lead time"], sample("hotel_next_month"), pd.read_csv("scaled.csv")
    assert list(scaled) == list(new)
    assert scaled["Lead time"].tolist() == pytest.approx(((new["Lead time"] - old.mean()) / old.std()).tolist())
    assert pd.read_csv("back.csv")["Lead time"].tolist() == new["Lead time"].tolist()


def test_a_small_batch_can_be_written_as_parquet():
    assert main(["apply", "r.json", "new.csv", "-o", "scaled.PARQUET"]) == 0
    old, new = sample("hotel")["Nights"], sample("hotel_next_month")["Nights"]
    assert pd.read_parquet("scaled.PARQUET")["Nights"].tolist() == pytest.approx(
        ((new - old.mean()) / old.std()).tolist()
    )


WRITTEN = {
    "phone": ["+447911123456", "+447911123457", "+447911123458"],
    "spaced": ["+44 7911 123456", "+44 (0)20 7946 0958", " padded "],
    "when": ["2025-03-01T09:00:00+01:00", "2025-03-02T09:00:00-05:00", "2025-03-03T09:00:00Z"],
    "day": ["02/03/2025", "25/03/2025", "26/03/2025"],
    "version": ["1.10", "1.1", "2.00"],
    "part": ["10E3", "11E2", "12E1"],
    "rate": ["3.9%", "-4.0%", "NA"],
    "price": ["$1,200.50", "-$3.00", ""],
    "level": ["<5", "7", "9"],
}


def written(path, sep=","):
    return pd.read_csv(path, sep=sep, dtype=str, keep_default_na=False).to_dict("list")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_other_columns_are_written_as_they_came(kind, tmp_path, capsys):
    new = sample("hotel_next_month").head(3)[["Lead time", "Nights", "Nightly rate"]]
    new = new.assign(**WRITTEN, card=[447911123456, 2, 3], note=["=1+1", "+A1", "-2+3"])
    if kind == "xlsx":
        (tmp_path / "in.xlsx").write_bytes(workbook(rows=[list(new), *new.replace("=1+1", "@x").to_numpy().tolist()]))
    else:
        getattr(new, f"to_{kind}")(f"in.{kind}", index=False)
    assert main(["apply", "r.json", f"in.{kind}", "-o", "scaled.csv"]) == 0
    assert main(["apply", "r.json", "scaled.csv", "--inverse", "-o", "back.csv"]) == 0
    for found in map(written, ("scaled.csv", "back.csv")):
        assert {name: found[name] for name in WRITTEN} == WRITTEN
        assert found["card"] == ["447911123456", "2", "3"]
        assert [note[0] for note in found["note"]] == ["'"] * 3
    assert "warning:" not in capsys.readouterr().err


def test_decimal_commas_that_pass_through_stay_on_their_rows_and_do_not_mislead_the_way_back(tmp_path):
    (tmp_path / "a.csv").write_text("x\n0\n8\n4\n")
    (tmp_path / "b.csv").write_text("Report\n\nwho;x;y\na;9;1,50\n\nb;11;2,25\nc;13;1,25\nTotal;33;5,00\n")
    assert main(["fit", "a.csv", "--scaler", "minmax", "-o", "r.json"]) == 0
    assert main(["apply", "r.json", "b.csv", "--no-strict", "-o", "scaled.csv"]) == 0
    assert written("scaled.csv", sep=";")["x"] == ["1,125", "1,375", "1,625"]
    assert main(["apply", "r.json", "scaled.csv", "--inverse", "--no-strict", "-o", "back.csv"]) == 0
    assert written("back.csv", sep=";") == {
        "who": ["a", "b", "c"],
        "x": ["9", "11", "13"],
        "y": ["1,50", "2,25", "1,25"],
    }


def test_the_workbook_keeps_identifiers_as_written(tmp_path):
    (tmp_path / "a.csv").write_text("id,phone,x\n7,+447911123456,1.5\n8,+447911123457,2.5\n")
    assert main(["fit", "a.csv", "-o", "r.json"]) == 0
    assert main(["export", "r.json", "--to", "excel", "--data", "a.csv", "-o", "r.xlsx"]) == 0
    assert CalamineWorkbook.from_path("r.xlsx").get_sheet_by_name("Data").to_python()[1] == [7, "+447911123456", 1.5]


def test_check_exits_by_its_verdict(capsys):
    assert main(["check", "r.json", "new.csv", "--json"]) == 1
    columns = json.loads(capsys.readouterr().out)["columns"]
    assert [column["column"] for column in columns if column["verdict"] != "steady"] == ["Nightly rate"]
    assert main(["check", "r.json", "old.csv"]) == 0
    assert "Nightly rate: steady" in capsys.readouterr().out


def test_export_prints_or_writes(capsys, tmp_path):
    assert main(["export", "r.json", "--to", "sql", "--dialect", "spark", "--table", "db.stays"]) == 0
    assert "FROM `db`.`stays`" in capsys.readouterr().out
    assert main(["export", "r.json", "--to", "excel", "--data", "new.csv", "-o", "r.xlsx"]) == 0
    assert len(pd.read_excel(tmp_path / "r.xlsx", "Data", engine="calamine")) == 150


def test_auto_takes_the_advice(tmp_path):
    assert main(["fit", str(ROOT / "data/shop.csv"), "--scaler", "auto", "-o", "r.json"]) == 0
    columns = {column["name"]: column for column in json.loads((tmp_path / "r.json").read_text())["columns"]}
    assert columns["Spend"]["log"] == "log"


@pytest.mark.parametrize(
    "command",
    [
        "fit old.csv -o ./old.csv",
        "fit old.csv --scaler best -o x.json",
        "fit old.csv --features Nope -o x.json",
        "fit old.csv --segments 1 -o x.json",
        "fit old.csv --segments 0 -o x.json",
        "fit old.csv -o no/such/folder.json",
        "apply r.json new.csv -o new.csv",
        "apply r.json new.csv -o r.json",
        "apply r.json new.csv",
        "apply r.json new.csv -o out.xlsx",
        "apply r.json new.csv -o out.JSON",
        "fit old.csv -o x.csv",
        "export r.json --to excel -o out.csv",
        "export r.json --to sql -o out.xlsx",
        "export r.json --to excel --keep Nights -o out.xlsx",
        "export r.json --to sql --data new.csv",
        "check old.csv new.csv",
        "check r.json absent.csv",
        "export r.json --to excel",
        "export r.json --to sql --dialect oracle",
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(command, capsys, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(command.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["app", "profile", "fit", "apply", "check", "export"])
def test_help_has_an_example(name, capsys):
    with pytest.raises(SystemExit):
        main([name, "--help"])
    assert f"Example: samescale {name} " in capsys.readouterr().out


def test_fit_with_settings_gives_the_pages_recipe(tmp_path):
    Path("suppliers.csv").write_text(suppliers().to_csv(index=False))
    chosen = rankings(suppliers())["robust"].settings
    study = replace(open_path(Path("suppliers.csv")).study, settings=chosen)
    Path("settings.json").write_text(settings_file.to_json(study))
    expected = RecipeView(study).recipe()[0]
    assert main(["fit", "suppliers.csv", "--settings", "settings.json", "-o", "r.json"]) == 0
    assert expected.scorecard and ss.Recipe.load("r.json").contents == expected
    assert main(["fit", "suppliers.csv", "--settings", "settings.json", "--fill", "-o", "r.json"]) == 0
    assert ss.Recipe.load("r.json").contents.scorecard == expected.scorecard


@pytest.mark.parametrize(("flags", "rows"), [(["--drop-rows", "4"], 4), (["--as-read"], 5)])
def test_fit_refuses_an_open_doubt_and_names_the_flag_that_settles_it(flags, rows, capsys):
    Path("in.csv").write_text("land,x,y\nA,1.5,4\nB,2.5,9\nWorld,2.2,5\nC,3.5,2\nD,0.5,7\n", encoding="utf-8")
    fit = ["fit", "in.csv", "--features", "x,y", "-o", "new.json"]
    assert main(fit) == 2 and "--drop-rows 4" in capsys.readouterr().err and not Path("new.json").exists()
    assert main([*fit, *flags]) == 0 and ss.Recipe.load("new.json").contents.origin.count == rows


def test_a_recipe_keeps_the_corrections_for_next_months_file():
    Path("in.csv").write_text("Town,Ely,Rye,All towns,Bath\nx,1,2,50,3\ny,5,9,70,4\n", encoding="utf-8")
    Path("next.csv").write_text("Town,All towns,Hull,York\nx,80,4,2\ny,90,6,6\n", encoding="utf-8")
    assert main(["fit", "in.csv", "--turn", "--drop-like", "Town=All", "--features", "x", "-o", "new.json"]) == 0
    assert main(["apply", "new.json", "next.csv", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")[["Town", "x"]].to_numpy().tolist() == [["Hull", 2], ["York", 0]]
    with refused("not-expressible", "“Town”"):
        sql_export(ss.Recipe.load("new.json").contents)


def test_a_total_that_does_not_quite_add_up_stops_a_batch(capsys):
    Path("in.csv").write_text("k,x,y\nA,50,20\nB,61,27\nC,44,31\nD,70,18\n", encoding="utf-8")
    Path("next.csv").write_text("k,x,y\nTotal,260,110\nA,52,21\nB,66,25\nC,41,30\nD,75,19\n", encoding="utf-8")
    assert main(["fit", "in.csv", "--features", "x,y", "-o", "new.json"]) == 0
    assert main(["apply", "new.json", "next.csv", "-o", "out.csv"]) == 2 and "“Total”" in capsys.readouterr().err


@pytest.mark.parametrize("written", ["0.5%", "50%"])
def test_small_percentages_are_taken_as_their_size_shows(written):
    Path("in.csv").write_text("k,Rate (%)\nA,0.4\nB,0.5\nC,0.6\n", encoding="utf-8")
    Path("next.csv").write_text(f"k,Rate (%)\nA,{written}\n", encoding="utf-8")
    assert main(["fit", "in.csv", "--features", "Rate (%)", "-o", "new.json"]) == 0
    assert main(["apply", "new.json", "next.csv", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["Rate (%)"][0] == pytest.approx(0, abs=1e-9)
