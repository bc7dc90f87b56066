"""The page's results: reasons, remedies, downloads, the recipe and the former index."""

import io

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.questions.rankings.reasons import reasons_for
from samescale.questions.rankings.view import RankingsView
from samescale.questions.rankings.workbook import workbook
from samescale.recipe.format import to_json
from samescale.recipe.page.view import RecipeView
from samescale.study.study import Study
from tests.assertions import assert_states, codes, note
from tests.questions.rankings.cases import rankings, suppliers
from tests.recipe.step_cases import by_duckdb, by_script
from tests.support import sample, stored_earlier, study, with_settings

CASES = rankings(suppliers())


@pytest.mark.parametrize("name", CASES)
def test_the_parts_add_up_and_each_needed_value_draws_level(name):
    standings = RankingsView(CASES[name]).standings()
    row, rival = standings.order[[20, 4]]
    found = reasons_for(standings, row, rival)
    assert found.parts.sum() == pytest.approx(standings.scores[row] - standings.scores[rival])
    assert found.above == standings.order[19] and np.isfinite(found.needed).sum() >= 3
    for place in np.flatnonzero(np.isfinite(found.needed)):
        values = np.array([[column[row]] for column in standings.columns])
        values[place] = found.needed[place]
        assert standings.card.scores(list(values))[0] == pytest.approx(standings.scores[found.above])


def test_a_flattened_column_is_named_and_either_remedy_mends_it():
    view = RankingsView(study(sample("suppliers"), target=""))
    savings = sample("suppliers")["Savings"]
    assert_states(
        note(view.influence(), "flattened"), "Supplier 17", round(100 * np.ptp(savings.drop(16)) / np.ptp(savings))
    )
    mends = view.mends(view.flattened()[0])
    assert len(mends) == 2
    assert not any(RankingsView(with_settings(view.study, **chosen)).flattened() for chosen in mends.values())


def test_directions_are_asked_for():
    view = RankingsView(study(sample("suppliers"), target=""))
    assert "direction-not-given" in codes(view.leaders())
    assert "direction-not-given" not in codes(
        RankingsView(with_settings(view.study, **view.higher_for_the_rest())).leaders()
    )


def test_the_download_has_every_row_its_rank_in_a_group_and_its_gaps():
    table = RankingsView(with_settings(CASES["robust"], rankings__group="Region")).download()
    assert len(table) == 48 and table["Rank"].dropna().is_monotonic_increasing and table.index[-1] == 3
    pd.testing.assert_series_equal(
        table["Rank in Region"], table.groupby("Region")["Score"].rank(ascending=False), check_names=False
    )
    assert table["Filled with the median"][table["Filled with the median"] != ""].to_dict() == {2: "On time"}


def test_search_and_names_that_repeat():
    frame = suppliers()
    frame.loc[[0, 1], "Supplier"] = "Acme (UK)"
    shown = RankingsView(with_settings(rankings(frame)["robust"], rankings__search="acme (")).on_screen()
    assert sorted(shown["Supplier"]) == ["Acme (UK) (row 1)", "Acme (UK) (row 2)"]


def test_the_workbook_carries_its_results_and_keeps_names_as_text():
    standings = RankingsView(CASES["goalposts"]).standings()
    sheet = pd.read_excel(io.BytesIO(workbook(standings)), "Ranking", engine="calamine")
    np.testing.assert_allclose(sheet["Score"][:47], standings.scores[standings.order])
    assert "=1+1" in set(sheet["Supplier"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("run", [ss.Recipe.apply, by_script, by_duckdb])
@pytest.mark.parametrize("name", CASES)
def test_a_recipe_scores_new_rows_on_the_stored_ruler(name, run):
    recipe = ss.Recipe.load(to_json(RecipeView(CASES[name]).fitted()[0]).encode())
    scored = run(recipe, suppliers().iloc[:8])["Score"]
    np.testing.assert_allclose(scored.astype(float), RankingsView(CASES[name]).standings().scores[:8])


def test_the_former_index_opens_as_the_same_ranking_and_leaves_the_segments_log_behind():
    names = ["Spend", "Days since last order"]
    stored = {"features": names, "segments.log": "log", "briefing.findings": ["index"]}
    stored |= {"segments.index.size": {names[1]: 20}, "segments.index.way": {names[1]: "down"}}
    source = study(sample("shop")).source
    earlier = stored_earlier(Study(source), 1, stored)
    settings, notes = earlier.study.settings, earlier.notes
    logs = np.log(sample("shop")[names])
    for opened in (Study(source, settings), Study(source, {**settings, "segments.log": ""})):
        np.testing.assert_allclose(
            RankingsView(opened).standings().scores, (logs - logs.mean()) / logs.std() @ [1, -20] / 21
        )
    assert not notes and settings["briefing.slides"] == [{"finding": "ranking"}]


TOWNS = pd.DataFrame({"Town": [f"Town {n}" for n in range(30)], "Rent": 700.0 + 20 * np.arange(30)}).assign(
    Parks=np.arange(30) * 7 % 5 + 0.5, Noise=np.arange(30) * 11 % 30 + 0.5
)
BY_RENT = {
    "target": "",
    "units": {"Rent": "€"},
    "rankings__columns": ["Rent", "Parks"],
    "rankings__weights": {"Rent": 100},
    "rankings__directions": {"Rent": "down", "Parks": "up"},
    "rankings__row": "Town 13",
}


def test_only_ticked_columns_count_and_a_reason_is_in_real_units():
    view = RankingsView(study(TOWNS, **BY_RENT))
    assert view.standings().names == ["Rent", "Parks"] and "Noise" in view.study.plan().features
    assert view.reasons().headline.startswith("Town 13 is 14th, behind mainly on Rent: €960 against €790 for the top")


def test_the_slide_is_the_league_table_with_the_chosen_row_and_a_search_keeps_that_row():
    view = RankingsView(study(TOWNS, **BY_RENT, rankings__search="zebra"))
    names = [cell for row in view.league().rows for cell in row if cell.startswith("Town")]
    assert names == [f"Town {n}" for n in (*range(10), 13)] and "Noise" not in " ".join(view.league().header)
    assert view.whole_table().headline.startswith("No row has") and len(view.on_screen()) == 1
