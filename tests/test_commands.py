import json
import shutil

import pandas as pd
import pytest

from samescale.cli import main
from tests.support import ROOT, sample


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
    assert pd.read_csv("back.csv")["Lead time"].tolist() == pytest.approx(new["Lead time"].tolist())


def test_check_exits_by_its_verdict(capsys):
    assert main(["check", "r.json", "new.csv", "--json"]) == 1
    columns = json.loads(capsys.readouterr().out)["columns"]
    assert [column["column"] for column in columns if column["verdict"] != "steady"] == ["Nightly rate"]
    assert main(["check", "r.json", "old.csv"]) == 0
    assert "no detectable drift" in capsys.readouterr().out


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
