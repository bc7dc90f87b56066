import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from samescale.briefing.all_findings import all_findings
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from tests.assertions import assert_states, numbers
from tests.support import random_table, sample, study

QUICK = ["spreads", "neighbours", "segments", "cards", "coefficients", "advice"]


def test_the_summary_agrees_with_an_independent_count_and_fit():
    frame = sample("shop")[["Spend", "Orders", "Spend next year"]].assign(
        Orders=lambda f: f["Orders"] + np.arange(600) / 1e4
    )
    chosen = study(
        frame, target="Spend next year", units={"Spend": "$", "Spend next year": "$"}, briefing__findings=QUICK
    )
    summary, matrix = compose(chosen).summary, frame[["Spend", "Orders"]].to_numpy()
    raw, scaled = (
        NearestNeighbors(n_neighbors=5).fit(m).kneighbors(return_distance=False) for m in (matrix, scale(matrix))
    )
    lost = np.mean([len(set(a) - set(b)) for a, b in zip(raw, scaled, strict=True)])
    assert numbers(summary.answers[0][1]) == [round(lost, 1), 5]
    slope = np.linalg.lstsq(np.column_stack([matrix, np.ones(600)]), frame["Spend next year"])[0][0]
    assert numbers(summary.figures[-1].value) == [round(100 * slope, 1)]
    assert_states(summary.figures[-1].label, "Spend next year", 100)
    assert summary.change == "yes"


def test_columns_already_on_one_scale_get_no_detectable_difference():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(scale(draw.normal(size=(80, 3))), columns=["a", "b", "c"])
    chosen = study(frame.assign(y=frame["a"] + draw.normal(size=80)), briefing__findings=[*QUICK, "models"])
    briefing = compose(chosen)
    assert (briefing.summary.change, len(briefing.summary.answers)) == ("no", 4)
    assert {code for finding in briefing.findings.values() for code in finding.advice} == {"scaler-by-column"}


def test_findings_keep_their_order_and_one_that_cannot_be_made_is_left_out_with_its_reason():
    briefing = compose(study(random_table(0), briefing__findings=["advice", "models", "spreads"]))
    assert list(briefing.findings) == [title("advice"), title("spreads")]
    assert list(briefing.left_out) == [title("models")]
    assert briefing.left_out[title("models")] in " ".join(text for _, text in briefing.method)
    first, *rest = (finding.headline for finding in briefing.findings.values())
    assert (briefing.summary.change, briefing.summary.verdict) == (None, first)
    assert [text for _, text in briefing.summary.answers] == rest


@pytest.mark.parametrize("allowed", [False, True])
def test_rows_and_identifiers_stay_out_unless_allowed(allowed):
    frame = random_table(0).assign(customer=[f"Zed-{n}" for n in range(60)], bell=[*range(59), 987_654])
    frame["visits"] = frame["visits"].astype(object).mask(frame.index == 3, "ask Zed-3")
    chosen = study(frame, briefing__findings=[*QUICK, "row", "ranking"], briefing__rows=allowed)
    briefing = compose(chosen)
    assert ("Zed-" in WRITERS[".html"](briefing).decode()) is allowed
    assert ("987,654" in briefing.findings[title("cards")].exhibits[0].rows[-1]) is allowed
    assert (briefing.findings[title("segments")].exhibits[0].office_chart.kind == "points") is allowed


def test_a_likely_stand_in_for_missing_leads_the_cautions():
    frame = pd.DataFrame({"ozone": [*range(20, 70), *[-200] * 10], "wind": np.arange(60) % 7 + 0.5})
    assert -200 in numbers(compose(study(frame, briefing__findings=QUICK)).summary.cautions[0])


def test_movement_that_another_seed_also_gives_is_unclear_and_not_no_difference():
    draw = np.random.default_rng(4)
    frame = pd.DataFrame({name: draw.normal(50, sd, 400) for name, sd in {"age": 10, "visits": 13, "stay": 8}.items()})
    summary = compose(study(frame, briefing__findings=["segments"])).summary
    assert summary.change == "unclear"
    assert summary.advice == []


@pytest.mark.parametrize("ending", WRITERS)
def test_a_control_character_in_a_name_is_drawn_as_a_space(ending):
    frame = random_table(0).rename(columns={"tail": "net\x01sales"})
    findings = ["spreads", "extreme", "drift"]
    briefing = compose(study(frame, units={"bell": "g\x02"}, recipe__training=True, briefing__findings=findings))
    assert len(briefing.findings) == 3 and len(WRITERS[ending](briefing)) > 10_000


def title(name):
    return all_findings()[name].title


def test_the_findings_that_links_and_files_name_are_all_there_in_their_order():
    released = "spreads neighbours segments cards models coefficients audit drift advice column extreme prediction"
    released = [*released.split(), "equation", "k", "row"]
    assert [name for name in all_findings() if name in released] == released
