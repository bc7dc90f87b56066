"""What programs, scripts, links and files made with a release rely on. Add to it; never change or drop a case.

The stored files are opened whole by tests/recipe/test_recipe.py, tests/app/test_sharing.py and
tests/keeping. Here they are held to their bytes.
"""

import hashlib
import inspect
import json
import shlex
from operator import attrgetter

import pytest

import samescale as ss
from pages._ui.menu import PAGES
from pages._ui.table import samples
from samescale.catalogue import SETTINGS
from samescale.cli import main
from samescale.keeping.earlier_formats import brought_up_to_date
from samescale.study.study import Study
from tests.support import ROOT

SIGNATURES = json.loads((ROOT / "tests/released-signatures.json").read_bytes())
RELEASED_FILES = {
    "app/settings-version-1.json": "a5af27afd390dc74",
    "app/settings-version-2.json": "f3db10100e6f3148",
    "recipe/version-1.json": "0db5267ac3fe3426",
    "recipe/version-2.json": "b2ded070367fb0fe",
    "recipe/version-2-steps.json": "1a68b5a841af4ea0",
    "study/project-version-1.samescale": "3fd5f6f080e17c90",
}
# Each has its upgrade step in the changelog.
CHANGED_DEFAULTS = {"explain_coefficients": ["missing"], "find_neighbours": ["missing"], "Recipe.fit": ["missing"]}
FEATURES = ["Bill depth", "Flipper length", "Body mass"]


def arguments_of(name):
    found = inspect.signature(attrgetter(name)(ss)).parameters.values()
    return [[one.name, one.kind.name, None if one.default is one.empty else repr(one.default)] for one in found]


@pytest.mark.parametrize("name", SIGNATURES)
def test_each_function_takes_the_same_arguments_with_the_same_defaults(name):
    released, current = SIGNATURES[name], arguments_of(name)
    by_position = [argument for argument in released if argument[1] == "POSITIONAL_OR_KEYWORD"]
    assert current[: len(by_position)] == by_position
    assert [argument[0] for argument in released if argument not in current] == CHANGED_DEFAULTS.get(name, [])
    assert [argument for argument in current if argument not in released and argument[2] is None] == []


def test_a_users_program(tmp_path):
    table = ss.read_table(ROOT / "data/penguins.csv")
    frame = table.frame.dropna()
    assert (table.roles["Species"], dict(table.units), len(table.fingerprint)) == ("category", {"Year": "year"}, 64)
    scaler = ss.Scaler("robust").fit(frame[FEATURES])
    assert scaler.parameters_["centre"].tolist() == frame[FEATURES].median().tolist() and scaler.notes_ == ()
    recipe = ss.Recipe.fit(frame, FEATURES, segments=3)
    recipe.save(tmp_path / "recipe.json")
    recipe = ss.Recipe.load(tmp_path / "recipe.json")
    assert recipe.invert(recipe.apply(frame))[FEATURES].equals(frame[FEATURES].astype(float))
    assert len(recipe.read(ROOT / "data/penguins.csv").frame) == 344

    results = [
        (ss.compare_scalers(frame, FEATURES), "table scaled", "column method centre spread median mean sd skew"),
        (ss.find_neighbours(frame, 0, FEATURES), "raw scaled replaced shares", "distance change tied"),
        (
            ss.measure_leakage(frame, "Sex", FEATURES),
            "table metric guess giveaways",
            "honest leaky gap low high verdict",
        ),
        (
            ss.explain_coefficients(frame, "Sex", FEATURES, model="logistic"),
            "table intercept scaled_intercept model penalty metric fit_score disagreement rows",
            "scaled per_unit std_error low high per_doubling vif scaled_rank per_unit_rank odds_ratio",
        ),
        (
            ss.compare_models(frame, "Sex", FEATURES, models="tree"),
            "table metric guess",
            "model scaler score low high change change_low change_high converged group",
        ),
        (ss.find_segments(frame, FEATURES), "centres labels sizes", ""),
        (recipe.check(frame), "table drifted rows", "verdict shift outside outside_by_chance factor"),
        (recipe, "parameters", "method centre spread fill weight"),
    ]
    for result, names, columns in results:
        main_table, *_ = (getattr(result, name) for name in [*names.split(), "notes"])
        assert set(columns.split()) <= set(main_table.columns)
    with pytest.raises(ValueError) as raised:
        ss.find_segments(frame, ["Wingspan"])
    assert isinstance(raised.value, ss.InputError)
    assert (raised.value.note.code, raised.value.note.severity) == ("unknown-column", "error")


def test_each_command_with_its_flags(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tmp_path / "settings.json").write_bytes((ROOT / "tests/app/settings-version-1.json").read_bytes())
    monkeypatch.chdir(tmp_path)
    reading = "--encoding utf-8 --separator comma --header-row 1 --decimal point --date-order day-first --missing -999"
    statuses = {
        f"profile data/hotel.csv --json {reading}": 0,
        "fit data/hotel.csv --features 'Nightly rate' --scaler auto --segments 2 --target Cancelled -o r.json": 0,
        "apply r.json data/hotel_next_month.csv --mark --output scaled.csv": 0,
        "apply r.json scaled.csv --inverse -o back.csv": 0,
        "check r.json data/hotel.csv": 0,
        "check r.json data/hotel_next_month.csv --json": 1,
        "export r.json --to python -o scale.py": 0,
        "export r.json --to sql --dialect postgres --table bookings --keep Guest": 0,
        "export r.json --to excel --data data/hotel_next_month.csv -o scale.xlsx": 0,
        "report data/hotel.csv --target Cancelled --settings settings.json -o briefing.pptx": 0,
        "app absent.csv --port 8501": 2,
    }
    assert {command: main(shlex.split(command)) for command in statuses} == statuses


def test_each_page_keeps_its_address():
    addresses = "data scalers neighbours leakage coefficients models segments recipe briefing calculator guide"
    assert set(addresses.split()) <= set(PAGES)


def test_each_setting_keeps_its_name_or_is_brought_up_to_date():
    stored = json.loads((ROOT / "tests/app/settings-version-1.json").read_bytes())["settings"]
    settings, _ = brought_up_to_date(Study(samples.sample("hotel")), stored, 1)
    assert [name for name in settings if not any(setting.covers(name) for setting in SETTINGS)] == []


@pytest.mark.parametrize(("file", "sha256"), RELEASED_FILES.items())
def test_a_released_file_is_never_edited(file, sha256):
    path = ROOT / "tests" / file
    written = path.read_text(encoding="utf-8").encode() if path.suffix == ".json" else path.read_bytes()
    assert hashlib.sha256(written).hexdigest().startswith(sha256)
