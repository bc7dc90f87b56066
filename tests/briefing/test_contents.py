import io

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Checks
from samescale.briefing.contents import compose
from samescale.briefing.formats import WRITERS
from samescale.briefing.outline import Slide, as_stored, has_view, with_view_added
from tests.assertions import numbers
from tests.support import houses, random_table, sample, slides, study, through_a_settings_file, with_settings

QUICK = ["spreads", "neighbours", "segments", "cards", "coefficients", "advice"]


def topics(briefing):
    names = {finding.title: name for name, finding in all_findings().items()}
    return [names[page.topic] for page in briefing.findings]


def brief_of(briefing, name):
    return briefing.findings[topics(briefing).index(name)].brief


def test_the_findings_agree_with_an_independent_count_and_fit():
    frame = sample("shop")[["Spend", "Orders", "Spend next year"]].assign(
        Orders=lambda f: f["Orders"] + np.arange(600) / 1e4
    )
    briefing = compose(
        study(
            frame,
            target="Spend next year",
            units={"Spend": "$"},
            neighbours__measure="",
            briefing__slides=slides(*QUICK),
        )
    )
    matrix = frame[["Spend", "Orders"]].to_numpy()
    raw, scaled = (
        NearestNeighbors(n_neighbors=5).fit(m).kneighbors(return_distance=False) for m in (matrix, scale(matrix))
    )
    lost = np.mean([len(set(a) - set(b)) for a, b in zip(raw, scaled, strict=True)])
    assert numbers(brief_of(briefing, "neighbours").verdict.evidence) == [round(100 * lost / 5), 5]
    slope = np.linalg.lstsq(np.column_stack([matrix, np.ones(600)]), frame["Spend next year"])[0][0]
    assert numbers(brief_of(briefing, "coefficients").title) == [100, round(100 * slope, 1)]
    assert briefing.summary.change == "yes"


def test_the_usual_deck_gives_the_answer_and_leaves_out_what_says_nothing():
    chosen = study(houses(), target="Noise", neighbours__measure="")
    briefing = compose(chosen)
    assert f"{briefing.summary.finding}." == Checks(chosen).answer().sentence
    assert topics(briefing) == ["spreads", "neighbours", "segments"] and len(briefing.left_out) == 2
    assert all(len(page.brief.exhibits) == 1 and len(page.title.split()) <= 14 for page in briefing.findings)


def test_an_answer_of_no_has_the_spreads_for_its_evidence():
    briefing = compose(study(pd.DataFrame(scale(np.random.default_rng(0).normal(size=(80, 3))), columns=list("abc"))))
    assert (briefing.summary.change, topics(briefing)) == ("no", ["spreads"])


def test_findings_keep_their_order_and_one_that_cannot_be_made_is_left_out_with_its_reason():
    briefing = compose(study(random_table(0), briefing__slides=slides("advice", "models", "spreads")))
    assert topics(briefing) == ["advice", "spreads"]
    (reason,) = briefing.left_out.values()
    assert reason in " ".join(briefing.notes)


def added(chosen, finding):
    return with_settings(chosen, **with_view_added(chosen, finding))


def test_two_views_of_one_page_keep_their_settings_through_a_file_and_take_new_words():
    first = added(study(houses(), coefficients__focus="Area"), "coefficients")
    assert has_view(first, "coefficients")
    second = with_settings(first, coefficients__focus="Year built")
    assert not has_view(second, "coefficients")
    last = with_settings(added(second, "coefficients"), target="Noise", names={"Area": "Floor space"})
    area, year = compose(through_a_settings_file(last)[0]).findings
    assert "Floor space" in area.title and "Year built" in year.title and "Price" in year.title


def test_an_edited_title_is_flagged_once_its_numbers_change():
    chosen = study(houses())
    brief = all_findings()["coefficients"].work_out(chosen)
    slides = [Slide("coefficients").retitled(title, brief) for title in ("100 more is worth 4,900", "Space costs")]
    edited = with_settings(chosen, **as_stored(slides))
    assert [(page.title, page.stale) for page in compose(edited).findings] == [(own.title, False) for own in slides]
    assert [page.stale for page in compose(with_settings(edited, coefficients__step__Area=50.0)).findings] == [
        True,
        False,
    ]


@pytest.mark.parametrize("allowed", [False, True])
def test_rows_and_identifiers_stay_out_unless_allowed(allowed):
    frame = random_table(0).assign(customer=[f"Zed-{n}" for n in range(60)], bell=[*range(59), 987_654])
    frame["visits"] = frame["visits"].astype(object).mask(frame.index == 3, "ask Zed-3")
    findings = [*QUICK, "row", "ranking", "ranking-units", "influence"]
    briefing = compose(study(frame, briefing__slides=slides(*findings), briefing__rows=allowed))
    assert ("Zed-" in WRITERS[".html"](briefing).decode()) is allowed
    drawn = pd.concat(brief_of(briefing, "cards").exhibits[0].frames.values())
    assert (987_654 in set(drawn["value"])) is allowed


def test_a_likely_stand_in_for_missing_leads_the_cautions():
    frame = pd.DataFrame({"ozone": [*range(20, 70), *[-1] * 10], "wind": np.arange(60) % 7 + 0.5})
    assert -1 in numbers(compose(study(frame, briefing__slides=slides(*QUICK))).summary.cautions[0])


def test_movement_that_another_seed_also_gives_is_unclear_and_not_no_difference():
    draw = np.random.default_rng(4)
    frame = pd.DataFrame({name: draw.normal(50, sd, 400) for name, sd in {"age": 10, "visits": 13, "stay": 8}.items()})
    assert all_findings()["segments"].work_out(study(frame)).verdict.change == "unclear"


@pytest.mark.parametrize("ending", WRITERS)
def test_a_control_character_in_a_name_is_drawn_as_a_space(ending):
    frame = random_table(0).rename(columns={"tail": "net\x01sales"})
    findings = ["spreads", "extreme", "drift"]
    briefing = compose(study(frame, units={"bell": "g\x02"}, recipe__training=True, briefing__slides=slides(*findings)))
    assert len(briefing.findings) == 3 and len(WRITERS[ending](briefing)) > 10_000


def test_the_deck_lists_its_notes_master():
    deck = Presentation(
        io.BytesIO(WRITERS[".pptx"](compose(study(random_table(0), briefing__slides=slides("spreads")))))
    )
    (link,) = deck.element.xpath("p:sldMasterIdLst/following-sibling::*[1]/p:notesMasterId/@r:id")
    assert deck.part.related_part(link) is deck.part.notes_master_part


def test_the_findings_that_links_and_files_name_are_all_there():
    released = "spreads neighbours segments cards models coefficients audit drift advice column extreme prediction"
    assert {*released.split(), "equation", "k", "row"} <= set(all_findings())
